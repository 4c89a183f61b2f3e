//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the rest of the backend sees of the MC layer: the numbers of registers,
// instructions and features, and the choice of CPU.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_MCTARGETDESC_BPFMCTARGETDESC_H
#define LLVM_LIB_TARGET_BPF_MCTARGETDESC_BPFMCTARGETDESC_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <memory>

namespace llvm {
class MCAsmBackend;
class MCCodeEmitter;
class MCContext;
class MCInstrInfo;
class MCObjectTargetWriter;
class MCRegisterInfo;
class MCSubtargetInfo;
class MCTargetOptions;
class Target;

namespace bpf {
/// Returns the CPU that \p Requested stands for: the default if it is empty,
/// and the running kernel's if it is `probe`.
StringRef resolveCPU(StringRef Requested);
/// The fewest bits that a jump can compare.
unsigned getJumpWidth(const MCSubtargetInfo &CPU);

MCCodeEmitter *createCodeEmitter(const MCInstrInfo &MII, MCContext &Ctx);
MCAsmBackend *createAsmBackend(const Target &T, const MCSubtargetInfo &STI,
                               const MCRegisterInfo &MRI,
                               const MCTargetOptions &Options);
std::unique_ptr<MCObjectTargetWriter> createELFObjectWriter();
} // namespace bpf
} // namespace llvm

#define GET_REGINFO_ENUM
#include "BPFGenRegisterInfo.inc"

#define GET_INSTRINFO_ENUM
#define GET_INSTRINFO_MC_HELPER_DECLS
#include "BPFGenInstrInfo.inc"

#define GET_SUBTARGETINFO_ENUM
#include "BPFGenSubtargetInfo.inc"

#endif // LLVM_LIB_TARGET_BPF_MCTARGETDESC_BPFMCTARGETDESC_H
