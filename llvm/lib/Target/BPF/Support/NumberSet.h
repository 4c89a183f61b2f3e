//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A set for the numbers that a program chooses.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_SUPPORT_NUMBERSET_H
#define LLVM_LIB_TARGET_BPF_SUPPORT_NUMBERSET_H

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallSet.h"

namespace llvm::bpf {

/// Keeps the order of insertion. A SmallSetVector will not do: its DenseSet
/// reserves two numbers, such as -1, for itself.
template <typename T>
using NumberSetVector = SetVector<T, SmallVector<T, 8>, SmallSet<T, 8>>;

} // namespace llvm::bpf

#endif
