//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The assembler and the disassembler as functions of strings, for the fuzzers.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TOOLS_BPF_FUZZ_MCLAYER_H
#define LLVM_TOOLS_BPF_FUZZ_MCLAYER_H

#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include <optional>
#include <string>

namespace llvm {
class Target;

namespace bpf {

class MCLayer {
public:
  static const MCLayer &get(bool BigEndian);

  enum class Output { Object, Assembly };
  /// Returns nothing if the assembler reports an error.
  std::optional<std::string> assemble(StringRef Source, Output Kind) const;

  struct Decoded {
    uint64_t Size;
    /// Empty if the bytes are no instruction.
    std::string Text;
  };
  Decoded disassemble(ArrayRef<uint8_t> Bytes) const;

private:
  explicit MCLayer(StringRef TripleName);

  Triple TT;
  const Target *TheTarget;
  MCTargetOptions Options;
  std::unique_ptr<MCRegisterInfo> MRI;
  std::unique_ptr<MCAsmInfo> MAI;
  std::unique_ptr<MCInstrInfo> MII;
  std::unique_ptr<MCSubtargetInfo> STI;
};

/// Ends the process, so that libFuzzer keeps the input, unless \p Holds.
void require(bool Holds, const Twine &Failure);

} // namespace bpf
} // namespace llvm

#endif // LLVM_TOOLS_BPF_FUZZ_MCLAYER_H
