//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The optimizer turns `c ? a[i] : b` into a load through a choice of pointers.
// Such an access has no one object to be checked against.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_RECOVER_UNMERGE_H
#define LLVM_LIB_TARGET_BPF_RECOVER_UNMERGE_H

namespace llvm {
class Function;

namespace bpf {

/// Gives each choice an access of its own, or else makes it a branch.
void unmergeAccesses(Function &F);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_RECOVER_UNMERGE_H
