//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Sets of programs, in which the tables of this folder say who may do what.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_KERNEL_PROGRAMSETS_H
#define LLVM_LIB_TARGET_BPF_KERNEL_PROGRAMSETS_H

#include "Kernel/ProgramTypes.h"

namespace llvm::bpf {

/// All programs of some types, and all with some attach types.
class ProgramSet {
  template <typename Enum> static constexpr uint64_t bit(Enum Value) {
    return uint64_t(1) << static_cast<unsigned>(Value);
  }

public:
  constexpr ProgramSet() = default;
  constexpr ProgramSet(ProgramType Type) : Types(bit(Type)) {}
  constexpr ProgramSet(AttachType Attach) : Attachments(bit(Attach)) {}

  constexpr ProgramSet operator|(ProgramSet Other) const {
    return {Types | Other.Types, Attachments | Other.Attachments};
  }

  bool contains(const ProgramKind &Kind) const {
    return Types & bit(Kind.Type) || Attachments & bit(Kind.Attach);
  }

  static constexpr ProgramSet all() { return {~uint64_t(0), 0}; }

private:
  constexpr ProgramSet(uint64_t Types, uint64_t Attachments)
      : Types(Types), Attachments(Attachments) {}

  uint64_t Types = 0, Attachments = 0;
};

namespace programs {

inline constexpr ProgramSet Nobody, Everyone = ProgramSet::all();

#define TYPE(Name) inline constexpr ProgramSet Name = ProgramType::Name;
#define ATTACH(Name) inline constexpr ProgramSet Name = AttachType::Name;
// clang-format off
TYPE(SocketFilter) TYPE(Kprobe) TYPE(SchedCls) TYPE(SchedAct) TYPE(Tracepoint)
TYPE(Xdp) TYPE(PerfEvent) TYPE(CgroupSkb) TYPE(CgroupSock) TYPE(LwtIn)
TYPE(LwtOut) TYPE(LwtXmit) TYPE(SockOps) TYPE(SkSkb) TYPE(CgroupDevice)
TYPE(SkMsg) TYPE(RawTracepoint) TYPE(CgroupSockAddr) TYPE(LwtSeg6Local)
TYPE(LircMode2) TYPE(SkReuseport) TYPE(FlowDissector) TYPE(CgroupSysctl)
TYPE(RawTracepointWritable) TYPE(CgroupSockopt) TYPE(Tracing) TYPE(StructOps)
TYPE(Extension) TYPE(Lsm) TYPE(SkLookup) TYPE(Syscall) TYPE(Netfilter)

ATTACH(TraceRawTp) ATTACH(TraceFentry) ATTACH(TraceFexit) ATTACH(ModifyReturn)
ATTACH(TraceIter) ATTACH(LsmMac) ATTACH(LsmCgroup) ATTACH(TraceSession)
ATTACH(KprobeSession) ATTACH(UprobeSession) ATTACH(XdpDevMap)
ATTACH(CgroupEgress)
ATTACH(SockCreate) ATTACH(SockRelease) ATTACH(PostBind4) ATTACH(PostBind6)
ATTACH(Bind4) ATTACH(Bind6) ATTACH(Connect4) ATTACH(Connect6)
ATTACH(ConnectUnix) ATTACH(SendMsg4) ATTACH(SendMsg6) ATTACH(SendMsgUnix)
ATTACH(ReportAddress4) ATTACH(ReportAddress6) ATTACH(RecvMsgUnix)
ATTACH(GetNameUnix) ATTACH(GetSockopt) ATTACH(SetSockopt)
// clang-format on
#undef TYPE
#undef ATTACH

                                                inline constexpr ProgramSet
    Tc = SchedCls | SchedAct,
    Lwt = LwtIn | LwtOut | LwtXmit | LwtSeg6Local,
    RawTracepoints = RawTracepoint | RawTracepointWritable,
    Connect = Connect4 | Connect6 | ConnectUnix,
    ReportAddress = ReportAddress4 | ReportAddress6 | RecvMsgUnix | GetNameUnix;

} // namespace programs
} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_KERNEL_PROGRAMSETS_H
