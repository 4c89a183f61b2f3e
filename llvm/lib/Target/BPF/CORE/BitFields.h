//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Direct reads and writes of relocatable bit-fields. Clang loads the field's
// storage unit and shifts and masks it for the local layout, but the loader
// relocates the address to a window of its own choice, in another layout.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_CORE_BITFIELDS_H
#define LLVM_LIB_TARGET_BPF_CORE_BITFIELDS_H

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Support/Error.h"

namespace llvm {
class DIType;

namespace bpf {
class AccessCall;
class FieldPath;
class RelocationWriter;

/// Serves one function. Each \p Step is the last of a \p Path to a bit-field.
class BitFieldLowering {
public:
  explicit BitFieldLowering(RelocationWriter &Writer) : Writer(Writer) {}

  /// Must see every step, dominators first, before any is lowered.
  void plan(AccessCall &Step, const FieldPath &Path);

  /// Rewrites the loads and stores through \p Step to use the relocated shifts
  /// and \p Window, the relocated address.
  Error lower(AccessCall &Step, const FieldPath &Path, Value *Window);

private:
  void guardWindowSize(AccessCall &Step, const FieldPath &Path);

  RelocationWriter &Writer;
  std::optional<DominatorTree> Dominators;
  /// For each path, the last step that gets a guard of each strictness.
  DenseMap<DIType *, StringMap<std::array<AccessCall *, 2>>> LastGuarded;
  SmallPtrSet<AccessCall *, 8> Guarded;
  BasicBlock *Refusal = nullptr;
};

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_CORE_BITFIELDS_H
