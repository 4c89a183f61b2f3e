//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What each type of program is given, and what it may return.
//
//===----------------------------------------------------------------------===//

#include "Kernel/ProgramTypes.h"
#include "Kernel/Contexts.h"
#include "Kernel/ProgramSets.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace llvm::bpf;

namespace {
struct TypeFacts {
  StringLiteral Name, Context;
  KernelVersion Since;
  PacketAccess Packet = PacketAccess::None;
  bool MayLackPacket = false;
};
constexpr PacketAccess Reads = PacketAccess::Read,
                       Writes = PacketAccess::ReadAndWrite;
} // namespace

/// In the order of ProgramType.
static constexpr TypeFacts Types[] = {
    {"socket filter", "__sk_buff", {3, 19}},
    {"kprobe", "pt_regs", {4, 1}},
    {"tc", "__sk_buff", {4, 1}, Writes},
    {"tc action", "__sk_buff", {4, 1}, Writes},
    {"tracepoint", "", {4, 7}},
    {"XDP", "xdp_md", {4, 8}, Writes},
    {"perf event", "bpf_perf_event_data", {4, 9}},
    {"cgroup_skb", "__sk_buff", {4, 10}, Reads},
    {"cgroup socket", "bpf_sock", {4, 10}},
    {"lwt_in", "__sk_buff", {4, 10}, Reads},
    {"lwt_out", "__sk_buff", {4, 10}, Reads},
    {"lwt_xmit", "__sk_buff", {4, 10}, Writes},
    {"sockops", "bpf_sock_ops", {4, 13}, Reads, /*MayLackPacket=*/true},
    {"sk_skb", "__sk_buff", {4, 14}, Writes},
    {"cgroup device", "bpf_cgroup_dev_ctx", {4, 15}},
    {"sk_msg", "sk_msg_md", {4, 17}, Writes, /*MayLackPacket=*/true},
    {"raw tracepoint", "bpf_raw_tracepoint_args", {4, 17}},
    {"cgroup socket address", "bpf_sock_addr", {4, 17}},
    {"lwt_seg6local", "__sk_buff", {4, 18}, Reads},
    {"infrared", "", {4, 18}},
    {"sk_reuseport", "sk_reuseport_md", {4, 19}, Reads},
    {"flow dissector", "__sk_buff", {4, 20}, Reads},
    {"cgroup sysctl", "bpf_sysctl", {5, 2}},
    {"writable raw tracepoint", "bpf_raw_tracepoint_args", {5, 2}},
    {"cgroup socket option", "bpf_sockopt", {5, 3}, Writes},
    {"tracing", "", {5, 5}},
    {"struct_ops", "", {5, 6}},
    {"extension", "", {5, 6}},
    {"LSM", "", {5, 7}},
    {"sk_lookup", "bpf_sk_lookup", {5, 9}},
    {"syscall", "", {5, 14}},
    {"netfilter", "bpf_nf_ctx", {6, 4}},
};
static_assert(std::size(Types) == unsigned(ProgramType::Netfilter));

static const TypeFacts &getFacts(ProgramType Type) {
  return Types[static_cast<unsigned>(Type) - 1];
}

StringRef bpf::getName(ProgramType Type) { return getFacts(Type).Name; }

StringRef bpf::getContextName(ProgramType Type) {
  return getFacts(Type).Context;
}

StringRef bpf::getKernelContextName(ProgramType Type) {
  return StringSwitch<StringRef>(getContextName(Type))
      .Case("__sk_buff", "sk_buff")
      .Case("xdp_md", "xdp_buff")
      .Case("bpf_sock", "sock")
      .Case("bpf_sock_addr", "bpf_sock_addr_kern")
      .Case("bpf_sock_ops", "bpf_sock_ops_kern")
      .Case("bpf_sockopt", "bpf_sockopt_kern")
      .Case("bpf_sysctl", "bpf_sysctl_kern")
      .Case("bpf_sk_lookup", "bpf_sk_lookup_kern")
      .Case("bpf_perf_event_data", "bpf_perf_event_data_kern")
      .Case("sk_msg_md", "sk_msg")
      .Case("sk_reuseport_md", "sk_reuseport_kern")
      .Default("");
}

PacketAccess bpf::getPacketAccess(ProgramType Type) {
  return getFacts(Type).Packet;
}

bool bpf::mayLackPacket(ProgramType Type) {
  return getFacts(Type).MayLackPacket;
}

KernelVersion bpf::getFirstKernel(const ProgramKind &Kind) {
  return std::max(getFacts(Kind.Type).Since, Kind.Since);
}

/// A few security hooks do. All others return an error.
static bool answersYesOrNo(const ProgramKind &Kind) {
  return Kind.Attach == AttachType::LsmMac &&
         is_contained<StringRef>({"audit_rule_known", "inode_xattr_skipcap",
                                  "xfrm_state_pol_flow_match"},
                                 Kind.Target);
}

namespace {
struct ReturnRule {
  ProgramSet Programs;
  ReturnRange Range;
  KernelVersion Since = {};
};

using namespace programs;

/// The first match counts. A cgroup's second bit asks for a side effect.
constexpr ReturnRule ReturnRules[] = {
    {ReportAddress, {1, 1}},
    {Bind4 | Bind6, {0, 3}, {5, 12}},
    {CgroupEgress, {0, 3}},
    {CgroupSkb | CgroupSock | CgroupSockAddr | CgroupSockopt | CgroupSysctl |
         CgroupDevice | SockOps | LsmCgroup,
     {0, 1}},
    {TraceIter | SkLookup | Netfilter, {0, 1}},
    {TraceFentry | TraceFexit | TraceSession, {0, 0}},
    {KprobeSession, {0, 1}, {6, 10}},
    {UprobeSession, {0, 1}, {6, 13}},
    {LsmMac, {-4095, 0, /*Is32Bit=*/true}, {6, 12}},
};
} // namespace

std::optional<ReturnRange> bpf::getReturnRange(const ProgramKind &Kind,
                                               KernelVersion Kernel) {
  for (const ReturnRule &Rule : ReturnRules) {
    if (!Rule.Programs.contains(Kind) || Kernel < Rule.Since)
      continue;
    if (answersYesOrNo(Kind))
      return ReturnRange{0, 1, /*Is32Bit=*/true};
    return Rule.Range;
  }
  return std::nullopt;
}

Refusal bpf::getRefusal(StringRef Section) {
  constexpr int Drop = 2, Allow = 1, NotPermitted = -1, BadAddress = -14;
  static constexpr std::pair<ProgramSet, Refusal> Refusals[] = {
      {Tc | Lwt | FlowDissector, {Drop}},
      {ReportAddress, {Allow}},
      {LsmCgroup, {0, Allow}},
      {LsmMac, {NotPermitted, 0}},
      {Syscall, {BadAddress}},
  };
  std::optional<ProgramKind> Kind = guessProgramKind(Section);
  if (Kind && !answersYesOrNo(*Kind))
    for (const auto &[Programs, Result] : Refusals)
      if (Programs.contains(*Kind))
        return Result;
  // Zero suits all others: it is XDP_ABORTED, SK_DROP and NF_DROP, denies a
  // cgroup's operation, and ends a tracing program.
  return {};
}
