//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The kernel's helpers, which are called by number.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_KERNEL_HELPERS_H
#define LLVM_LIB_TARGET_BPF_KERNEL_HELPERS_H

#include "llvm/ADT/SmallVector.h"
#include <optional>

namespace llvm {
class CallBase;
class Module;

namespace bpf {

enum Helper : unsigned {
#define HELPER(Number, Enumerator, ...) Enumerator = Number,
#include "Kernel/Helpers.def"
};

/// Whether the numbers in \p M are Linux's. Only Linux asks for a licence, and
/// other runtimes have helpers of their own.
bool hasLinuxHelpers(const Module &M);

std::optional<unsigned> getHelperNumber(const CallBase &Call);

/// Whether the helper is a function of the kernel's that returns an `int`,
/// which the kernel extends. Before Linux 6.4 it does not for operations on
/// maps.
bool extendsResult(unsigned Helper);

/// Whether the helper tells something of the current task that stays the same
/// while a program runs.
bool describesTask(unsigned Helper);

/// Whether the helper changes nothing but a buffer that it is given, and takes
/// no time to speak of.
bool onlyLooks(unsigned Helper);

/// Whether \p Call is a tail call, or assembly that may make one.
bool mayBeTailCall(const CallBase &Call);

/// An argument that gives the size of the buffer in the argument before it.
struct SizeArgument {
  unsigned Index;
  bool MayBeZero;
};

SmallVector<SizeArgument, 2> getSizeArguments(unsigned Helper);
/// The same for a call, if its arguments have the types that they should.
SmallVector<SizeArgument, 2> getSizeArguments(const CallBase &Call);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_KERNEL_HELPERS_H
