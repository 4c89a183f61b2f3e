//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The tables of helpers and kernel functions know what the tested kernels do.
// This derives the answer for any kernel.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_KERNEL_AVAILABILITY_H
#define LLVM_LIB_TARGET_BPF_KERNEL_AVAILABILITY_H

#include "Kernel/Prototypes.h"
#include "llvm/ADT/STLExtras.h"

namespace llvm::bpf {

inline constexpr KernelVersion Linux5v10 = TestedKernels[0],
                               Linux6v1 = TestedKernels[1],
                               Linux6v12 = TestedKernels[2],
                               Linux7v3 = TestedKernels[3];

/// \p AskTested answers Yes, Perhaps or NotForThisKind for a tested kernel.
inline Availability
interpolateAvailability(KernelVersion Kernel,
                        function_ref<Availability(KernelVersion)> AskTested) {
  Kernel = std::clamp(Kernel, OldestKernel, NewestKernel);
  const KernelVersion *Next = lower_bound(TestedKernels, Kernel);
  Availability Answer = AskTested(*Next);
  if (Kernel < *Next && AskTested(Next[-1]) != Answer)
    return Availability::Perhaps;
  if (Answer == Availability::NotForThisKind &&
      std::any_of(Next + 1, std::end(TestedKernels), [&](KernelVersion Later) {
        return AskTested(Later) != Answer;
      }))
    return Availability::NotYet;
  return Answer;
}

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_KERNEL_AVAILABILITY_H
