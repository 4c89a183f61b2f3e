//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads one instruction.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_ASMPARSER_INSTRUCTIONPARSER_H
#define LLVM_LIB_TARGET_BPF_ASMPARSER_INSTRUCTIONPARSER_H

#include "llvm/MC/MCInst.h"
#include <optional>

namespace llvm {
class AsmToken;
class MCAsmParser;
class MCInstrInfo;

namespace bpf {
/// Reads the rest of the statement that began with \p First. Reports an error
/// and returns nothing if it is not an instruction.
std::optional<MCInst> readInstruction(MCAsmParser &Parser,
                                      const MCInstrInfo &MII,
                                      const AsmToken &First);
} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_ASMPARSER_INSTRUCTIONPARSER_H
