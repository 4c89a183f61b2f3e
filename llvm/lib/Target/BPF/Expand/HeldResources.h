//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Follows the records, references and locks that a function holds, so that it
// can give them back when it stops.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_EXPAND_HELDRESOURCES_H
#define LLVM_LIB_TARGET_BPF_EXPAND_HELDRESOURCES_H

#include "Kernel/Resources.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm::bpf {

class HeldResources {
public:
  explicit HeldResources(Function &F);

  /// Whether the function releases all that it acquires, and nothing else.
  bool isBalanced() const { return IsBalanced; }

  /// Adds the variables that say what is held. They are meant to be promoted,
  /// after which most are constant.
  void track();
  /// Releases whatever is held where \p B stands, at the end of a block.
  void emitReleases(IRBuilderBase &B) const;

private:
  /// A call that acquires something.
  struct Holding {
    CallInst *Call;
    Acquisition What;
    /// What its release adds to the handle, as container_of() does.
    int64_t Offset = 0;
    SmallVector<CallInst *, 2> Releases = {};
    /// Whether it may be held, and whether the handle is known not to be null.
    AllocaInst *IsHeld = nullptr, *IsTested = nullptr, *Handle = nullptr;
  };

  void addReference(CallInst &Releaser, const Release &How);
  void match(CallInst &Releaser, const Release &How);
  void trackNullTests(const Holding &Held);

  Function &F;
  /// In the order in which they are taken.
  SmallVector<Holding> Holdings;
  bool IsBalanced = true;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_EXPAND_HELDRESOURCES_H
