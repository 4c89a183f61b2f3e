//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What a program may hold, and must give back before the verifier lets it exit.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_KERNEL_RESOURCES_H
#define LLVM_LIB_TARGET_BPF_KERNEL_RESOURCES_H

#include "llvm/ADT/StringRef.h"
#include <optional>

namespace llvm::bpf {

/// A helper, which has a number, or a kfunc, which has a name.
struct KernelFunction {
  unsigned Number = 0;
  std::string Name = {};
};

enum class Resource {
  RingbufRecord,
  RingbufDynptr,
  Socket,
  /// A counted reference to a kernel object, or an allocated object.
  Reference,
  Iterator,
  SpinLock,
  RcuLock,
  Preemption,
  Interrupts,
};

/// Where a call has the pointer that stands for a resource: the index of an
/// argument, or one of these.
constexpr int InResult = -1, NoHandle = -2;

struct Acquisition {
  Resource Kind;
  /// A result may be null, and then nothing is held.
  int Handle;
  /// What gives the resource back without publishing it. That takes the handle,
  /// if there is one, and then \c NumZeros zeros.
  KernelFunction Undo;
  unsigned NumZeros = 0;
};

struct Release {
  Resource Kind;
  int Handle;
  /// Whether the resource gets a new owner, such as a map or a list.
  bool IsTransfer = false;
};

/// Does not list the many kfuncs that return a Reference. They are known by
/// the release of their result.
std::optional<Acquisition> getAcquisition(const KernelFunction &Callee);
std::optional<Release> getRelease(const KernelFunction &Callee);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_KERNEL_RESOURCES_H
