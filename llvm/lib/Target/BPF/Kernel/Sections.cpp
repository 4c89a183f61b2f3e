//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the name of a section says about the programs in it. The names are
// libbpf's.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Contexts.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace llvm::bpf;

namespace {
using T = ProgramType;
using A = AttachType;

struct Section {
  /// If it ends in a slash, a target may follow, or the slash may be left out.
  StringLiteral Name;
  ProgramType Type;
  AttachType Attach = A::Other;
  KernelVersion Since = {};
  /// The first kernel in which the name may end in ".s", for a program that can
  /// sleep.
  std::optional<KernelVersion> SleepsSince = std::nullopt;
};
} // namespace

static constexpr StringLiteral ExtensionPrefix = "freplace/";

/// The first row of a type is its usual one.
static constexpr Section Sections[] = {
    {"socket", T::SocketFilter},
    {"tc", T::SchedCls},
    {"classifier", T::SchedCls},
    // Older kernels ignore the attach type of these.
    {"tc/ingress", T::SchedCls},
    {"tc/egress", T::SchedCls},
    {"tcx/ingress", T::SchedCls},
    {"tcx/egress", T::SchedCls},
    {"netkit/primary", T::SchedCls},
    {"netkit/peer", T::SchedCls},
    {"action", T::SchedAct},
    {"xdp", T::Xdp},
    {"xdp/cpumap", T::Xdp},
    {"xdp/devmap", T::Xdp, A::XdpDevMap},
    {"xdp.frags", T::Xdp, A::Other, {5, 18}},
    {"xdp.frags/cpumap", T::Xdp, A::Other, {5, 18}},
    {"xdp.frags/devmap", T::Xdp, A::XdpDevMap, {5, 18}},
    {"lwt_in", T::LwtIn},
    {"lwt_out", T::LwtOut},
    {"lwt_xmit", T::LwtXmit},
    {"lwt_seg6local", T::LwtSeg6Local},
    {"flow_dissector", T::FlowDissector},
    {"netfilter", T::Netfilter},

    {"sockops", T::SockOps},
    {"sk_skb", T::SkSkb},
    {"sk_skb/stream_parser", T::SkSkb},
    {"sk_skb/stream_verdict", T::SkSkb},
    {"sk_skb/verdict", T::SkSkb},
    {"sk_msg", T::SkMsg},
    {"sk_lookup", T::SkLookup},
    {"sk_reuseport", T::SkReuseport},
    {"sk_reuseport/migrate", T::SkReuseport},

    {"cgroup/skb", T::CgroupSkb},
    {"cgroup_skb/ingress", T::CgroupSkb},
    {"cgroup_skb/egress", T::CgroupSkb, A::CgroupEgress},
    {"cgroup/sock", T::CgroupSock, A::SockCreate},
    {"cgroup/sock_create", T::CgroupSock, A::SockCreate},
    {"cgroup/sock_release", T::CgroupSock, A::SockRelease},
    {"cgroup/post_bind4", T::CgroupSock, A::PostBind4},
    {"cgroup/post_bind6", T::CgroupSock, A::PostBind6},
    {"cgroup/connect4", T::CgroupSockAddr, A::Connect4},
    {"cgroup/connect6", T::CgroupSockAddr, A::Connect6},
    {"cgroup/connect_unix", T::CgroupSockAddr, A::ConnectUnix, {6, 7}},
    {"cgroup/bind4", T::CgroupSockAddr, A::Bind4},
    {"cgroup/bind6", T::CgroupSockAddr, A::Bind6},
    {"cgroup/sendmsg4", T::CgroupSockAddr, A::SendMsg4},
    {"cgroup/sendmsg6", T::CgroupSockAddr, A::SendMsg6},
    {"cgroup/sendmsg_unix", T::CgroupSockAddr, A::SendMsgUnix, {6, 7}},
    {"cgroup/recvmsg4", T::CgroupSockAddr, A::ReportAddress4},
    {"cgroup/recvmsg6", T::CgroupSockAddr, A::ReportAddress6},
    {"cgroup/recvmsg_unix", T::CgroupSockAddr, A::RecvMsgUnix, {6, 7}},
    {"cgroup/getpeername4", T::CgroupSockAddr, A::ReportAddress4},
    {"cgroup/getpeername6", T::CgroupSockAddr, A::ReportAddress6},
    {"cgroup/getpeername_unix", T::CgroupSockAddr, A::GetNameUnix, {6, 7}},
    {"cgroup/getsockname4", T::CgroupSockAddr, A::ReportAddress4},
    {"cgroup/getsockname6", T::CgroupSockAddr, A::ReportAddress6},
    {"cgroup/getsockname_unix", T::CgroupSockAddr, A::GetNameUnix, {6, 7}},
    {"cgroup/getsockopt", T::CgroupSockopt, A::GetSockopt},
    {"cgroup/setsockopt", T::CgroupSockopt, A::SetSockopt},
    {"cgroup/sysctl", T::CgroupSysctl},
    {"cgroup/dev", T::CgroupDevice},

    {"kprobe/", T::Kprobe},
    {"kretprobe/", T::Kprobe},
    {"ksyscall/", T::Kprobe},
    {"kretsyscall/", T::Kprobe},
    {"kprobe.multi/", T::Kprobe},
    {"kretprobe.multi/", T::Kprobe},
    {"kprobe.session/", T::Kprobe, A::KprobeSession},
    {"uprobe/", T::Kprobe, A::Other, {}, {{6, 0}}},
    {"uretprobe/", T::Kprobe, A::Other, {}, {{6, 0}}},
    {"usdt/", T::Kprobe, A::Other, {}, {{6, 0}}},
    {"uprobe.multi/", T::Kprobe, A::Other, {}, {{6, 0}}},
    {"uretprobe.multi/", T::Kprobe, A::Other, {}, {{6, 0}}},
    {"uprobe.session/", T::Kprobe, A::UprobeSession, {}, {{6, 0}}},
    {"tracepoint/", T::Tracepoint, A::Other, {}, {{7, 2}}},
    {"tp/", T::Tracepoint, A::Other, {}, {{7, 2}}},
    {"raw_tracepoint/", T::RawTracepoint, A::Other, {}, {{7, 2}}},
    {"raw_tp/", T::RawTracepoint, A::Other, {}, {{7, 2}}},
    {"raw_tracepoint.w/", T::RawTracepointWritable},
    {"raw_tp.w/", T::RawTracepointWritable},
    {"perf_event", T::PerfEvent},

    {"fentry/", T::Tracing, A::TraceFentry, {}, {{5, 10}}},
    {"fexit/", T::Tracing, A::TraceFexit, {}, {{5, 10}}},
    {"fsession/", T::Tracing, A::TraceSession, {7, 0}, {{7, 0}}},
    {"fentry.multi/", T::Tracing, A::TraceFentry, {7, 2}, {{7, 2}}},
    {"fexit.multi/", T::Tracing, A::TraceFexit, {7, 2}, {{7, 2}}},
    {"fsession.multi/", T::Tracing, A::TraceSession, {7, 2}, {{7, 2}}},
    {"fmod_ret/", T::Tracing, A::ModifyReturn, {}, {{5, 10}}},
    {"tp_btf/", T::Tracing, A::TraceRawTp, {}, {{7, 2}}},
    {"iter/", T::Tracing, A::TraceIter, {}, {{5, 10}}},
    {"lsm/", T::Lsm, A::LsmMac, {}, {{5, 10}}},
    {"lsm_cgroup/", T::Lsm, A::LsmCgroup, {6, 0}},
    {"struct_ops/", T::StructOps, A::Other, {}, {{6, 3}}},
    {ExtensionPrefix, T::Extension},
    {"syscall", T::Syscall},
    {"lirc_mode2", T::LircMode2},
};

static ProgramKind makeKind(const Section &Row, StringRef Target = "") {
  return {Row.Type, Row.Attach, /*IsSleepable=*/Row.Type == T::Syscall,
          Target.str(), Row.Since};
}

std::optional<ProgramKind> bpf::getProgramKind(StringRef Name) {
  // A question mark says that the program is not loaded by default.
  Name.consume_front("?");
  auto [Head, Target] = Name.split('/');
  bool Sleeps = Head.consume_back(".s");
  for (const Section &Row : Sections) {
    if (!Row.Name.ends_with("/")) {
      if (Row.Name == Name)
        return makeKind(Row);
    } else if (Row.Name.drop_back() == Head && (!Sleeps || Row.SleepsSince)) {
      ProgramKind Kind = makeKind(Row, Target);
      if (Sleeps && Row.SleepsSince) {
        Kind.IsSleepable = true;
        Kind.Since = std::max(Kind.Since, *Row.SleepsSince);
      }
      return Kind;
    }
  }
  return std::nullopt;
}

std::optional<ProgramKind> bpf::guessProgramKind(StringRef Name,
                                                 StringRef ContextName) {
  if (std::optional<ProgramKind> Kind = getProgramKind(Name))
    return Kind;
  Name.consume_front("?");
  auto HasContext = [&](const Section &Row) {
    return !ContextName.empty() && getContextName(Row.Type) == ContextName;
  };
  // Older loaders went by the longest prefix: "xdp_drop", "classifier/in".
  const Section *Longest = nullptr;
  for (const Section &Row : Sections)
    if (Name.starts_with(Row.Name.rtrim('/')) &&
        (!Longest || Row.Name.size() > Longest->Name.size()))
      Longest = &Row;
  if (Longest && HasContext(*Longest))
    return makeKind(*Longest);
  // Of the many programs that see an __sk_buff, a classifier may do most.
  if (ContextName == getContextName(T::SchedCls))
    return ProgramKind{T::SchedCls};
  if (const Section *Row = find_if(Sections, HasContext);
      Row != std::end(Sections))
    return makeKind(*Row);
  // But "tcp_probe" with a structure of its own is no classifier.
  if (Longest && (ContextName.empty() ||
                  !findNetworkContextByName(getContextName(Longest->Type))))
    return makeKind(*Longest);
  // No section is named after these families alone.
  if (Name.starts_with("netkit"))
    return ProgramKind{T::SchedCls};
  if (Name.starts_with("lwt_"))
    return ProgramKind{T::LwtXmit};
  return std::nullopt;
}

StringRef bpf::getUsualSection(const ProgramKind &Kind) {
  const Section *Found = find_if(Sections, [&](const Section &Row) {
    return Row.Type == Kind.Type && Row.Attach == Kind.Attach;
  });
  return Found == std::end(Sections) ? "" : Found->Name;
}

bool bpf::isProgramSection(StringRef Name) {
  return !Name.empty() && !Name.starts_with(".text");
}

bool bpf::receivesContext(StringRef Name) {
  return isProgramSection(Name) && !Name.contains(ExtensionPrefix.drop_back());
}

bool bpf::mayBeUnprivileged(StringRef Section) {
  std::optional<ProgramKind> Kind = guessProgramKind(Section);
  return Kind && (Kind->Type == ProgramType::SocketFilter ||
                  Kind->Type == ProgramType::CgroupSkb);
}
