//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Most attempts at a program differ only in what follows the proof. So a module
// carries the proofs that were found for it, and the next attempt inherits
// them.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_RECOVER_MEMO_H
#define LLVM_LIB_TARGET_BPF_RECOVER_MEMO_H

#include "Prove/Prover.h"
#include "llvm/ADT/StringMap.h"

namespace llvm {
class Module;

namespace bpf {

/// \p Name is that of \p F, or of the function that it is a copy of.
prove::Proofs proveOnce(Function &F, StringRef Name,
                        const prove::Claims &Wanted);

/// Outlives the modules, and their contexts.
class ProofMemo {
public:
  void takeFrom(const Module &M);
  void giveTo(Module &M) const;

private:
  StringMap<std::string> Proofs;
};

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_RECOVER_MEMO_H
