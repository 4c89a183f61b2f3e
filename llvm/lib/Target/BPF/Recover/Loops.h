//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lets the verifier see the end of each loop that is proved to have one.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_RECOVER_LOOPS_H
#define LLVM_LIB_TARGET_BPF_RECOVER_LOOPS_H

#include "Prove/Prover.h"
#include "Support/Remedies.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm::bpf {

/// Makes callbacks of the outermost long loops, or if \p Means say so, of all.
void makeCallbacks(Function &F, const prove::Proofs &Known, Remedy Means,
                   SmallVectorImpl<Function *> &Made);

/// Does as much without callbacks, from Linux 6.9 on. The loops that it treats
/// get 0 rounds in \p Known, since a counter would tell their rounds apart.
void addMayGotos(Function &F, prove::Proofs &Known);

/// Stops the program in the round after a loop's last.
void countRounds(Function &F, const prove::Proofs &Known);

/// Divides by multiplying, which keeps the bounds in kernels before 7.0. A loop
/// over a number's digits ends by them.
void boundQuotients(Function &F);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_RECOVER_LOOPS_H
