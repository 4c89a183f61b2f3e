//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Before Linux 6.3, every byte that an access to the stack may reach must have
// been written at a constant offset, even if a helper only writes to it.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_RECOVER_ARRAYS_H
#define LLVM_LIB_TARGET_BPF_RECOVER_ARRAYS_H

namespace llvm {
class Function;

namespace bpf {

/// Fills with zeros each variable that is reached at an offset or with a size
/// that varies. Any other variable that is not set stays the user's bug.
void clearArrays(Function &F);

/// Clears the first byte of each variable that a helper gets with a size that
/// varies. Some releases of Linux 6.1 allow unset bytes, but only above the
/// lowest that has been written.
void touchBuffers(Function &F);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_RECOVER_ARRAYS_H
