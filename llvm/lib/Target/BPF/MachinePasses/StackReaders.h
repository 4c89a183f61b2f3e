//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds stores to the stack whose value the verifier will never be asked for:
// only helpers read them, and it forgets what a helper was shown.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_MACHINEPASSES_STACKREADERS_H
#define LLVM_LIB_TARGET_BPF_MACHINEPASSES_STACKREADERS_H

#include "llvm/CodeGen/MachineFunction.h"

namespace llvm::bpf {

class StackReaders {
public:
  /// \p MF is in SSA form.
  explicit StackReaders(MachineFunction &MF);

  /// \p Store has a frame index as its base.
  bool mayReadBack(const MachineInstr &Store) const;

private:
  struct Object {
    /// Its address goes somewhere other than to a helper.
    bool Escapes = false;
    SmallVector<const MachineInstr *, 2> Loads;
  };
  SmallVector<Object> Objects;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_MACHINEPASSES_STACKREADERS_H
