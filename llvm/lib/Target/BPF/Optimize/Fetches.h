//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What BPF_CORE_READ leaves of each step: a probe read of a field into a
// temporary, and a load of that. The load stands for the field's value.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_FETCHES_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_FETCHES_H

#include "Analysis/PointerKind.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ValueHandle.h"

namespace llvm::bpf {

class Fetches {
public:
  /// \p Leaks keeps an answer for the other functions of the module.
  Fetches(Function &F, std::optional<bool> &Leaks);

  /// The read that \p V is the result of, if any.
  CallInst *getRead(const Value *V) const { return ReadOf.lookup(V); }

  /// Whether the program itself cannot write to \p Address.
  bool isKernelMemory(const Value *Address, PointerKinds &Kinds);

  /// Removes the reads whose results are not used. This must come last.
  bool removeUnused();

private:
  void noteIfTemporary(AllocaInst &Variable);
  void remove(CallInst &Read);
  bool leaksOwnAddresses();

  Function &F;
  /// Each read, with its load while it has one.
  SmallVector<std::pair<CallInst *, WeakVH>> Results;
  DenseMap<const Value *, CallInst *> ReadOf;
  std::optional<bool> &Leaks;
};

/// Whether \p V serves only to find what other probe reads read.
bool isLink(const Value &V);

/// Whether the program may compare what \p Read gets with what it reads at
/// another time, as one does to check a sequence count.
bool mayWatchForChange(const CallInst &Read);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_FETCHES_H
