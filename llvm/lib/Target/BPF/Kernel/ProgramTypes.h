//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The types of programs, which loaders tell from the names of their sections.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_KERNEL_PROGRAMTYPES_H
#define LLVM_LIB_TARGET_BPF_KERNEL_PROGRAMTYPES_H

#include "Kernel/Capabilities.h"

namespace llvm::bpf {

/// The kernel's `enum bpf_prog_type`.
enum class ProgramType : uint8_t {
  SocketFilter = 1,
  Kprobe,
  SchedCls,
  SchedAct,
  Tracepoint,
  Xdp,
  PerfEvent,
  CgroupSkb,
  CgroupSock,
  LwtIn,
  LwtOut,
  LwtXmit,
  SockOps,
  SkSkb,
  CgroupDevice,
  SkMsg,
  RawTracepoint,
  CgroupSockAddr,
  LwtSeg6Local,
  LircMode2,
  SkReuseport,
  FlowDissector,
  CgroupSysctl,
  RawTracepointWritable,
  CgroupSockopt,
  Tracing,
  StructOps,
  Extension,
  Lsm,
  SkLookup,
  Syscall,
  Netfilter,
};

/// The kernel's `enum bpf_attach_type`, as far as the verifier asks for it.
enum class AttachType : uint8_t {
  Other,
  TraceRawTp,
  TraceFentry,
  TraceFexit,
  ModifyReturn,
  TraceIter,
  LsmMac,
  LsmCgroup,
  TraceSession,
  KprobeSession,
  UprobeSession,
  XdpDevMap,
  CgroupEgress,
  SockCreate,
  SockRelease,
  PostBind4,
  PostBind6,
  Bind4,
  Bind6,
  Connect4,
  Connect6,
  ConnectUnix,
  SendMsg4,
  SendMsg6,
  SendMsgUnix,
  /// Receiving a message, or asking for the name of a socket or its peer.
  ReportAddress4,
  ReportAddress6,
  RecvMsgUnix,
  GetNameUnix,
  GetSockopt,
  SetSockopt,
};

/// What a section's name tells the kernel about a program.
struct ProgramKind {
  ProgramType Type = ProgramType::SocketFilter;
  AttachType Attach = AttachType::Other;
  bool IsSleepable = false;
  /// The function, tracepoint, iterator or hook that follows the slash.
  std::string Target = {};
  /// The first kernel that has the attach type, if the program type is older.
  KernelVersion Since = {};
};

/// Follows libbpf.
std::optional<ProgramKind> getProgramKind(StringRef Section);
/// Whether a user without privileges may load a program in \p Section.
bool mayBeUnprivileged(StringRef Section);
/// For a section that libbpf does not know: goes by the start of its name, and
/// by the structure that the program's parameter points to.
std::optional<ProgramKind> guessProgramKind(StringRef Section,
                                            StringRef ContextName = "");
/// A name from which libbpf tells \p Kind, without a target. Empty if none
/// does.
StringRef getUsualSection(const ProgramKind &Kind);
/// For messages: "XDP", "tc", "kprobe".
StringRef getName(ProgramType Type);
KernelVersion getFirstKernel(const ProgramKind &Kind);

struct ReturnRange {
  int64_t Min, Max;
  /// Whether only the lower half of r0 counts, as a signed number.
  bool Is32Bit = false;
};

/// Returns nothing if the program may return any number. Takes a security hook
/// to have a result: only the kernel's types tell which have none.
std::optional<ReturnRange> getReturnRange(const ProgramKind &Kind,
                                          KernelVersion Kernel);

enum class PacketAccess : uint8_t { None, Read, ReadAndWrite };
PacketAccess getPacketAccess(ProgramType Type);
/// Whether the context may have null for the packet's start and end.
bool mayLackPacket(ProgramType Type);

/// Whether a global function in \p Section is a program, not a subprogram.
bool isProgramSection(StringRef Section);
/// Whether it also has a context. An extension takes the parameters of the
/// function that it replaces.
bool receivesContext(StringRef Section);

/// What a program returns to refuse the packet or operation that it was run
/// for, or to do nothing if it has no say.
struct Refusal {
  int Value = 0;
  /// What a program returns that only watches. The name of a security hook
  /// does not tell whether the kernel lets it refuse.
  std::optional<int> OfObserver = std::nullopt;
};

Refusal getRefusal(StringRef Section);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_KERNEL_PROGRAMTYPES_H
