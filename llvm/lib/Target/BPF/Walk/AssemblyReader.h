//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads inline assembly as machine instructions. Programs use it to check
// bounds, so it often decides what the verifier knows. The code that is emitted
// never relies on this reading.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_WALK_ASSEMBLYREADER_H
#define LLVM_LIB_TARGET_BPF_WALK_ASSEMBLYREADER_H

#include "llvm/ADT/StringMap.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace llvm::bpf {

struct AssemblyLine {
  /// It is in no block.
  MachineInstr *MI;
  /// For a jump, the index of a later line, or the number of lines.
  std::optional<unsigned> JumpsTo = std::nullopt;
};

class AssemblyReader {
public:
  explicit AssemblyReader(MachineFunction &MF) : MF(MF) {}
  AssemblyReader(const AssemblyReader &) = delete;
  AssemblyReader &operator=(const AssemblyReader &) = delete;
  ~AssemblyReader();

  /// Returns no lines if \p Assembly has a directive, loops, or does not always
  /// go on to what follows it.
  ArrayRef<AssemblyLine> read(const MachineInstr &Assembly);

private:
  MachineFunction &MF;
  /// By the text with its operands.
  StringMap<SmallVector<AssemblyLine, 0>> Known;
  SmallVector<MachineInstr *, 0> Created;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_WALK_ASSEMBLYREADER_H
