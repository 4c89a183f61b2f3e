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

namespace bpf {

enum Helper : unsigned {
#define HELPER(Number, Enumerator, ...) Enumerator = Number,
#include "Kernel/Helpers.def"
};

std::optional<unsigned> getHelperNumber(const CallBase &Call);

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
