//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the verifier demands of a helper's arguments, and makes of its result.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_KERNEL_PROTOTYPES_H
#define LLVM_LIB_TARGET_BPF_KERNEL_PROTOTYPES_H

#include "Kernel/Contexts.h"
#include "Kernel/Limits.h"
#include "llvm/ADT/ArrayRef.h"

namespace llvm::bpf {

struct HelperArgument {
  enum Kind : uint8_t {
    /// Not read: the register need not be set.
    Unused,
    /// Any number or pointer.
    Anything,
    Context,
    Map,
    /// These point to as many bytes as the map before them has in each.
    MapKey,
    MapValue,
    /// Points to \c Size bytes, or if that is zero, to as many as the next
    /// argument says.
    Memory,
    MemorySize,
    /// A constant: the size of the memory that is returned.
    AllocationSize,
    /// A socket of the kernel's API, in any view.
    AnySocket,
    FullSocket,
    /// The same as AnySocket, or a pointer to the kernel's `sock_common`.
    AnySocketOrKernelPointer,
    /// To the kernel's structure \c TypeName.
    KernelPointer,
    PerCpuPointer,
    /// These point to such a field of a map's value.
    SpinLock,
    Timer,
    KernelPointerField,
    Callback,
    /// A pointer to the stack, for a callback.
    StackPointer,
    /// A string with its end, in a read-only map.
    ConstantString,
    RingbufRecord,
    Dynptr,
  };
  enum Flag : uint8_t {
    /// For a MemorySize: may be zero.
    MayBeNull = 1,
    Reads = 2,
    /// Without Reads, the memory or dynptr need not be initialised.
    Writes = 4,
    /// The helper takes over the reference.
    Releases = 8,
    /// Fixed-size memory must be aligned to its size.
    Aligned = 16,
  };
  Kind Takes = Unused;
  uint8_t Flags = 0;
  uint16_t Size = 0;
  StringLiteral TypeName = "";

  bool has(Flag Wanted) const { return Flags & Wanted; }
};

struct HelperResult {
  enum Kind : uint8_t {
    Number,
    Nothing,
    MapValue,
    Socket,
    /// Of the size that the AllocationSize argument gave.
    RingbufRecord,
    DynptrData,
    /// To the kernel's structure \c TypeName; if that is empty, to what the
    /// KernelPointerField argument holds.
    KernelPointer,
    /// To this CPU's copy of the PerCpuPointer argument.
    PerCpuVariable,
  };
  Kind Gives = Number;
  bool MayBeNull = false;
  SocketKind View = SocketKind::Full;
  StringLiteral TypeName = "";
};

struct HelperPrototype {
  enum Flag : uint16_t {
    GPLOnly = 1,
    /// Its Memory, MapKey and MapValue arguments may point into the packet.
    TakesPacket = 2,
    /// Pointers into the packet are void afterwards. The newest kernels let
    /// them outlive a tail call that fails.
    MovesPacket = 4,
    MaySleep = 8,
    /// The result is a reference that must be released.
    Acquires = 16,
    /// The result is another view of the first argument, and shares its
    /// reference.
    Casts = 32,
    /// The result is an error or at most the last MemorySize, and the verifier
    /// knows that.
    ResultBoundedBySize = 64,
    /// Kernel functions accept the result as trusted.
    TrustedResult = 128,
    /// The kernel inlines it, and drops the spills around the call.
    Fastcall = 256,
  };
  /// With its "bpf_".
  StringLiteral Name;
  HelperResult Result;
  HelperArgument Arguments[NumArgumentRegisters];
  uint16_t Flags = 0;

  bool has(Flag Wanted) const { return Flags & Wanted; }
};

/// Returns null if no kernel has \p Helper. A few helpers differ between kinds
/// of program and between kernels.
const HelperPrototype *getPrototype(unsigned Helper, const ProgramKind &Kind,
                                    KernelVersion Kernel);

/// For the compiler, which knows neither: the one of a classifier on the oldest
/// kernel, where each helper takes what uapi/linux/bpf.h declares.
const HelperPrototype *getPrototype(unsigned Helper);

/// Whether a program of \p Type may pass its packet. For most, the flag says.
bool takesPacket(const HelperPrototype &Helper, ProgramType Type);

enum class Availability : uint8_t {
  Yes,
  /// A later kernel lets this kind of program call it.
  NotYet,
  /// No kernel from this one on does.
  NotForThisKind,
  /// It depends on the attach target or the kernel's configuration, or the
  /// kernel lies between two tested ones that differ.
  Perhaps,
};

/// Whether a kernel has \p Helper only if it was built with an option.
bool isOptional(unsigned Helper);

/// Leaves it to the caller to check that a helper that MaySleep can sleep.
Availability getAvailability(unsigned Helper, const ProgramKind &Kind,
                             KernelVersion Kernel);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_KERNEL_PROTOTYPES_H
