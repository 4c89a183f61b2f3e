//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A position that advances by amounts from the data has other bounds on each
// path through a loop. The verifier needs them for an access, so it takes no
// path for another, and its work grows with a power of the rounds. Where masks
// and checks bound every access anyway, it is made to forget the position.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_FORGET_CURSORS_H
#define LLVM_LIB_TARGET_BPF_FORGET_CURSORS_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace llvm::bpf {

struct ForgetCursorsPass : PassInfoMixin<ForgetCursorsPass> {
  explicit ForgetCursorsPass(const TargetMachine &TM);
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM);

private:
  unsigned JumpWidth;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_FORGET_CURSORS_H
