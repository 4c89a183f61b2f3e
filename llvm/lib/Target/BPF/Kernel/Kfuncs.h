//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the verifier knows of a kernel function beyond its type, which is in the
// kernel's BTF.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_KERNEL_KFUNCS_H
#define LLVM_LIB_TARGET_BPF_KERNEL_KFUNCS_H

#include "Kernel/Prototypes.h"

namespace llvm::bpf {

struct KfuncTraits {
  enum Flag : uint16_t {
    Acquires = 1,
    Releases = 2,
    MayReturnNull = 4,
    /// Its pointers to the kernel's objects must be trusted, without an offset.
    TrustedArguments = 8,
    /// They may also be ones that RCU protects.
    RcuArguments = 16,
    MaySleep = 32,
    IteratorNew = 64,
    IteratorNext = 128,
    IteratorDestroy = 256,
    /// It may be called only under the RCU read lock.
    NeedsRcuLock = 512,
    MovesPacket = 1024,
    /// The kernel supplies the last parameters of its type.
    ImplicitArguments = 2048,
    MayRunUnderSpinLock = 4096,
    /// The kernel inlines it, and drops the spills around the call.
    Fastcall = 8192,
  };
  uint16_t Flags = 0;

  bool has(Flag Wanted) const { return Flags & Wanted; }
};

/// Returns nothing for a function that the table lacks, such as a module's.
/// For one that only other kernels have, it answers for the nearest.
std::optional<KfuncTraits> getKfuncTraits(StringRef Name, KernelVersion Kernel);

/// For a function that the table lacks, the answer is Perhaps. Takes the kernel
/// to be built with the function's subsystem: its types tell if it is. Leaves
/// it to the caller to check that a function that MaySleep can sleep.
Availability getAvailability(StringRef Kfunc, const ProgramKind &Kind,
                             KernelVersion Kernel);

/// How far the verifier trusts a pointer that is loaded from a field of a
/// trusted structure, beyond what the field's type tags say.
enum class FieldTrust : uint8_t {
  None,
  Rcu,
  RcuOrNull,
  Trusted,
  TrustedOrNull
};
FieldTrust getFieldTrust(StringRef Struct, StringRef Field,
                         KernelVersion Kernel);

/// Whether a structure that a map holds is freed only after an RCU grace
/// period.
bool isRcuProtected(StringRef Struct);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_KERNEL_KFUNCS_H
