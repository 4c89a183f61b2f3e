//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Contexts and sockets: structures of the kernel's API, whose fields the
// verifier translates.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_KERNEL_CONTEXTS_H
#define LLVM_LIB_TARGET_BPF_KERNEL_CONTEXTS_H

#include "Kernel/ProgramTypes.h"
#include <optional>

namespace llvm::bpf {

/// For the compiler, which knows a context by its name or by a section, and not
/// the kernel. Each answers only for a networking program, and with the same
/// type for all that share a structure.
std::optional<ProgramType> findNetworkContextByName(StringRef Name);
std::optional<ProgramType> findNetworkContextBySection(StringRef Section);
/// Whether the context declares a pointer into the packet at \p Offset.
bool hasPacketPointerAt(ProgramType Type, int64_t Offset, unsigned Size);

/// The views of a socket that the kernel's API has.
enum class SocketKind : uint8_t { Common, Full, Tcp, Xdp };

/// What a load from a context or a socket gives.
struct ContextField {
  enum Kind : uint8_t {
    Number,
    Packet,
    PacketMeta,
    PacketEnd,
    FlowKeys,
    Socket,
    /// To the kernel's structure \c TypeName.
    KernelPointer,
    /// The buffer of a writable raw tracepoint.
    TracepointBuffer,
  };
  Kind Holds = Number;
  SocketKind View = SocketKind::Full;
  bool MayBeNull = false;
  StringRef TypeName = {};
};

struct FieldAccess {
  int64_t Offset;
  unsigned Size;
  bool IsWrite;
};

/// Whether any networking program's context gives \p Wanted there. The packet's
/// start, end and metadata have no place in common.
bool isInSomeContext(ContextField::Kind Wanted, FieldAccess Access);

/// Whether \p Access is a read of registers on some architecture. The other
/// queries answer for x86-64.
bool mayReadRegisters(ProgramType Type, FieldAccess Access);

/// Whether the context called \p Context is known to have \p Field elsewhere
/// than at \p Offset.
bool hasFieldElsewhere(StringRef Context, StringRef Field, uint64_t Offset);

/// The structure that a global function's parameter must point to, to receive
/// the context. Empty where the context is a function's arguments.
StringRef getContextName(ProgramType Type);
/// The kernel's own structure behind that. Empty if the tables lack it.
StringRef getKernelContextName(ProgramType Type);

/// Each returns nothing if the verifier refuses the access. The contexts of
/// tracing, LSM and struct_ops programs follow from the kernel's types instead.
std::optional<ContextField> accessContext(const ProgramKind &Kind,
                                          FieldAccess Access,
                                          KernelVersion Kernel);
std::optional<ContextField> accessSocket(SocketKind View, FieldAccess Access,
                                         KernelVersion Kernel);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_KERNEL_CONTEXTS_H
