//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What kernels have learnt over time. The backend asks for an ability by name;
// only the table behind this file knows version numbers.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_KERNEL_CAPABILITIES_H
#define LLVM_LIB_TARGET_BPF_KERNEL_CAPABILITIES_H

#include "llvm/ADT/StringRef.h"

namespace llvm::bpf {

enum class Capability {
  /// A check of a register also bounds its copies, which share its scalar id.
  LinkedCopies,
  /// The result of XOR with a constant has bounds.
  BoundedXor,
  /// `x != 0`, and a comparison of two unknown numbers, bound their operands.
  RangeComparisons,
  /// An immediate may be stored to the context, and is tracked on the stack.
  TrackedImmediateStores,
  /// A check of a register also bounds the slot that it was spilled to.
  LinkedSpills,
  /// The results of OR, XOR and MUL with an unknown number have bounds.
  BoundedVariableOperands,
  /// The kernel function `__bpf_trap`.
  Trap,
  /// Indirect jumps through a map of instructions.
  JumpTables,
};

/// Whether every kernel that must load the program has \p Wanted. The oldest is
/// the one that -bpf-min-kernel names, or the first to run code for \p CPU.
bool kernelHas(Capability Wanted, StringRef CPU = "");

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_KERNEL_CAPABILITIES_H
