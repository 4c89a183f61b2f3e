//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A small struct is passed and returned in 64-bit words, and its fields stay in
// those after inlining: a pointer as a number, a length beside its padding.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_RECOVER_TYPES_H
#define LLVM_LIB_TARGET_BPF_RECOVER_TYPES_H

namespace llvm {
class Function;

namespace bpf {

/// Has loads and choices yield the field itself in place of its word.
void restoreTypes(Function &F);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_RECOVER_TYPES_H
