//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The contexts of networking programs: structures of the kernel's API, whose
// fields the verifier translates.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_KERNEL_CONTEXTS_H
#define LLVM_LIB_TARGET_BPF_KERNEL_CONTEXTS_H

#include "Kernel/ProgramTypes.h"
#include <optional>

namespace llvm::bpf {

struct NetworkContext {
  /// The name of the structure.
  StringLiteral Name;
  /// The offset of a pointer to the packet's start, if it is declared as a
  /// pointer. The one to the end follows it.
  std::optional<int64_t> DataOffset = std::nullopt;

  bool hasPacketPointerAt(int64_t Offset) const {
    return DataOffset && (Offset == *DataOffset || Offset == *DataOffset + 8);
  }
};

/// Each returns null if there is no such context.
const NetworkContext *findContextByName(StringRef Name);
const NetworkContext *findContextBySection(StringRef Section);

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

/// The structure that a global function's parameter must point to, to receive
/// the context. Empty where the context is a function's arguments.
StringRef getContextName(ProgramType Type);

/// Each returns nothing if the verifier refuses the access. The contexts of
/// tracing, LSM and struct_ops programs follow from the kernel's types instead.
std::optional<ContextField> accessContext(const ProgramKind &Kind,
                                          FieldAccess Access,
                                          KernelVersion Kernel);
std::optional<ContextField> accessSocket(SocketKind View, FieldAccess Access,
                                         KernelVersion Kernel);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_KERNEL_CONTEXTS_H
