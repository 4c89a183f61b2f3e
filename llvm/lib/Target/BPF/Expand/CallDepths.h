//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Old kernels can crash while they verify a function that is called at two
// depths. So the compiler makes no such call of its own.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_EXPAND_CALLDEPTHS_H
#define LLVM_LIB_TARGET_BPF_EXPAND_CALLDEPTHS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Function.h"

namespace llvm::bpf {

/// The depths of each function, as of the first time that they are asked for.
class CallDepths {
public:
  explicit CallDepths(StringRef CPU);

  /// Has bit N set if a chain of N calls leads to \p F. For a kernel that does
  /// not mind, all functions are at one depth.
  uint64_t get(Function &F);
  bool isAtOneDepth(Function &F) { return has_single_bit(get(F)); }

  /// Returns \p F and new copies of it, one for the callers of each depth.
  SmallVector<Function *> split(Function &F);

private:
  const bool Matter;
  DenseMap<Function *, uint64_t> Known;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_EXPAND_CALLDEPTHS_H
