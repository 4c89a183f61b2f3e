//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Makes the body of a loop a callback of bpf_loop(), which the verifier walks a
// few times, however many rounds there are.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_RECOVER_CALLBACKS_H
#define LLVM_LIB_TARGET_BPF_RECOVER_CALLBACKS_H

#include "Support/Remedies.h"

namespace llvm {
class DominatorTree;
class Function;
class Loop;
class LoopInfo;

namespace bpf {

/// Returns the callback, or null if \p L cannot become one. The analyses are
/// stale afterwards. With ForgetAtJoins among the \p Means, the verifier
/// walks it alike for all the paths that lead to it.
Function *makeCallback(Loop &L, DominatorTree &Dominators, LoopInfo &Loops,
                       Remedy Means);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_RECOVER_CALLBACKS_H
