//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A lookup in an array cannot fail if its key is a constant below the number of
// entries. Only the newest kernels know that.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_RECOVER_LOOKUPS_H
#define LLVM_LIB_TARGET_BPF_RECOVER_LOOKUPS_H

namespace llvm {
class AAResults;
class Function;

namespace bpf {

/// Tests the result of each such lookup that the program does not.
void guardSureLookups(Function &F, AAResults &Aliases);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_RECOVER_LOOKUPS_H
