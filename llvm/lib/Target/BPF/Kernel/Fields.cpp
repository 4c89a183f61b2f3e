//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Who may read and write each field of the contexts and sockets of the kernel's
// API, and how much of it at a time. The offsets are those of uapi/linux/bpf.h,
// and the registers those of x86-64.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Availability.h"
#include "Kernel/Contexts.h"
#include "Kernel/ProgramSets.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::programs;

namespace {
/// Sets of sizes. An access is aligned to its size.
enum Sizes : uint8_t {
  Byte = 1,
  Half = 2,
  Word = 4,
  Double = 8,
  UpToWord = Byte | Half | Word,
  AnySize = UpToWord | Double,
  /// A word, or its lower byte or half.
  LowPart = UpToWord | 16,
};

/// Allows some accesses to the bytes from \c Begin to \c End. The name is that
/// of the first field in them.
struct Permission {
  StringLiteral Name;
  bool IsWrite;
  uint16_t Begin, End;
  uint8_t Allowed;
  ProgramSet Programs;
  ContextField Gives = {};
  KernelVersion Since = {};

  constexpr Permission since(KernelVersion Kernel) const {
    return {Name, IsWrite, Begin, End, Allowed, Programs, Gives, Kernel};
  }

  bool allows(FieldAccess Access) const {
    return Access.IsWrite == IsWrite && Access.Offset >= Begin &&
           Access.Offset <= End - int64_t(Access.Size) &&
           Allowed & Access.Size &&
           Access.Offset %
                   (Allowed == LowPart ? unsigned(Word) : Access.Size) ==
               0;
  }
};

constexpr Permission reads(StringLiteral Name, uint16_t Begin, uint16_t End,
                           uint8_t Allowed, ProgramSet Programs = Everyone) {
  return {Name, false, Begin, End, Allowed, Programs};
}

constexpr Permission writes(StringLiteral Name, uint16_t Begin, uint16_t End,
                            uint8_t Allowed, ProgramSet Programs = Everyone) {
  return {Name, true, Begin, End, Allowed, Programs};
}

constexpr Permission pointer(StringLiteral Name, uint16_t Begin, Sizes Size,
                             ContextField Gives,
                             ProgramSet Programs = Everyone) {
  return {Name, false, Begin, uint16_t(Begin + Size), Size, Programs, Gives};
}

constexpr ContextField kernelPointer(StringLiteral Struct) {
  return {ContextField::KernelPointer, SocketKind::Full, false, Struct};
}

constexpr ContextField Start{ContextField::Packet},
    End{ContextField::PacketEnd}, Meta{ContextField::PacketMeta},
    FullSocket{ContextField::Socket},
    FullSocketOrNull{ContextField::Socket, SocketKind::Full, true},
    AnySocketOrNull{ContextField::Socket, SocketKind::Common, true};

/// All that have an __sk_buff, but for the flow dissector.
constexpr ProgramSet Filters = SocketFilter | Tc | CgroupSkb | Lwt | SkSkb;
constexpr ProgramSet SeePacket = Tc | CgroupSkb | Lwt | SkSkb | FlowDissector;
constexpr ProgramSet WriteControlBlock = SocketFilter | Tc | CgroupSkb | Lwt;
constexpr ProgramSet Inet4 = Bind4 | Connect4 | SendMsg4 | ReportAddress4,
                     Inet6 = Bind6 | Connect6 | SendMsg6 | ReportAddress6;
constexpr ProgramSet OwnSocket = SockCreate | SockRelease;
} // namespace

static constexpr Permission SkBuff[] = {
    reads("len", 0, 8, UpToWord, Filters),
    reads("mark", 8, 12, UpToWord, WriteControlBlock),
    writes("mark", 8, 12, Word, Tc | CgroupSkb | Lwt),
    reads("queue_mapping", 12, 48, UpToWord, Filters),
    writes("queue_mapping", 12, 16, Word, Tc),
    writes("priority", 32, 36, Word, Tc | CgroupSkb | Lwt | SkSkb),
    writes("tc_index", 44, 48, Word, Tc | SkSkb),
    reads("cb", 48, 68, AnySize, Filters),
    writes("cb", 48, 68, AnySize, WriteControlBlock),
    reads("hash", 68, 72, UpToWord, Filters),
    reads("tc_classid", 72, 76, UpToWord, Tc),
    writes("tc_classid", 72, 76, Word, Tc),
    pointer("data", 76, Word, Start, SeePacket),
    pointer("data_end", 80, Word, End, SeePacket),
    reads("napi_id", 84, 88, UpToWord, Filters),
    reads("family", 88, 92, UpToWord, CgroupSkb | SkSkb),
    reads("remote_ip4", 92, 132, Word, CgroupSkb | SkSkb),
    reads("remote_port", 132, 140, UpToWord, CgroupSkb | SkSkb),
    pointer("data_meta", 140, Word, Meta, Tc),
    pointer("flow_keys", 144, Double, {ContextField::FlowKeys}, FlowDissector),
    reads("tstamp", 152, 160, Double, Tc | CgroupSkb),
    writes("tstamp", 152, 160, Double, Tc | CgroupSkb),
    reads("wire_len", 160, 164, UpToWord, Tc),
    reads("gso_segs", 164, 168, UpToWord, Filters),
    pointer("sk", 168, Double, AnySocketOrNull, Filters),
    reads("gso_size", 176, 180, UpToWord, Filters),
    reads("tstamp_type", 180, 181, Byte, Tc).since({5, 18}),
    reads("hwtstamp", 184, 192, Double, Tc | CgroupSkb).since({5, 16}),
};

static constexpr Permission XdpMd[] = {
    pointer("data", 0, Word, Start),
    pointer("data_end", 4, Word, End),
    pointer("data_meta", 8, Word, Meta),
    reads("ingress_ifindex", 12, 20, Word),
    reads("egress_ifindex", 20, 24, Word, XdpDevMap),
};

/// What every view of a socket, and every program on one, may read.
static constexpr Permission SockIdentity[] = {
    reads("family", 4, 8, LowPart),  reads("dst_port", 48, 50, Byte | Half),
    reads("dst_port", 48, 52, Word), reads("dst_ip4", 52, 72, UpToWord),
    reads("state", 72, 80, LowPart),
};

static constexpr Permission SockContext[] = {
    reads("bound_dev_if", 0, 4, Word, OwnSocket),
    writes("bound_dev_if", 0, 4, Word, OwnSocket),
    reads("type", 8, 16, LowPart),
    reads("mark", 16, 24, Word, OwnSocket),
    writes("mark", 16, 24, Word, OwnSocket),
    reads("src_ip4", 24, 28, UpToWord, PostBind4),
    reads("src_ip6", 28, 44, UpToWord, PostBind6),
    reads("src_port", 44, 48, LowPart, PostBind4 | PostBind6),
};

static constexpr Permission CommonView[] = {
    reads("bound_dev_if", 0, 4, Word),
    reads("src_ip4", 24, 44, UpToWord),
    reads("src_port", 44, 48, LowPart),
};

static constexpr Permission FullView[] = {
    reads("type", 8, 16, LowPart),
    reads("mark", 16, 24, Word),
};

static constexpr Permission TcpView[] = {
    reads("snd_cwnd", 0, 80, Word),
    reads("bytes_received", 80, 96, Double),
    reads("dsack_dups", 96, 112, Word),
};

static constexpr Permission XdpView[] = {reads("queue_id", 0, 4, Word)};

static constexpr Permission SockAddr[] = {
    reads("user_family", 0, 4, Word),
    reads("user_ip4", 4, 8, UpToWord, Inet4),
    writes("user_ip4", 4, 8, Word, Inet4),
    reads("user_ip6", 8, 24, AnySize, Inet6),
    writes("user_ip6", 8, 24, Word | Double, Inet6),
    reads("user_port", 24, 28, UpToWord),
    writes("user_port", 24, 28, Word),
    reads("family", 28, 40, Word),
    reads("msg_src_ip4", 40, 44, UpToWord, SendMsg4),
    writes("msg_src_ip4", 40, 44, Word, SendMsg4),
    reads("msg_src_ip6", 44, 60, AnySize, SendMsg6),
    writes("msg_src_ip6", 44, 60, Word | Double, SendMsg6),
    pointer("sk", 64, Double, FullSocket),
};

static constexpr Permission SockOperation[] = {
    reads("op", 0, 168, Word),
    writes("reply", 4, 8, Word),
    writes("sk_txhash", 164, 168, Word),
    reads("bytes_received", 168, 184, Double),
    pointer("sk", 184, Double, FullSocketOrNull),
    pointer("skb_data", 192, Double, Start),
    pointer("skb_data_end", 200, Double, End),
    reads("skb_len", 208, 212, Word),
    reads("skb_tcp_flags", 212, 216, LowPart),
    reads("skb_hwtstamp", 216, 224, Double).since({6, 2}),
};

static constexpr Permission SkMsgMd[] = {
    pointer("data", 0, Double, Start),
    pointer("data_end", 8, Double, End),
    reads("family", 16, 72, Word),
    pointer("sk", 72, Double, FullSocket),
};

static constexpr Permission ReuseportMd[] = {
    pointer("data", 0, Double, Start),
    pointer("data_end", 8, Double, End),
    reads("len", 16, 20, UpToWord),
    reads("eth_protocol", 20, 24, Half | Word),
    reads("ip_protocol", 24, 32, UpToWord),
    reads("hash", 32, 36, Word),
    pointer("sk", 40, Double, FullSocket).since({5, 14}),
    pointer("migrating_sk", 48, Double, AnySocketOrNull).since({5, 14}),
};

static constexpr Permission SocketLookup[] = {
    pointer("sk", 0, Double, FullSocketOrNull),
    reads("family", 8, 64, UpToWord),
    reads("ingress_ifindex", 64, 68, UpToWord).since({5, 17}),
};

static constexpr Permission Sockopt[] = {
    pointer("sk", 0, Double, FullSocket),
    pointer("optval", 8, Double, Start),
    pointer("optval_end", 16, Double, End),
    reads("level", 24, 36, Word),
    writes("level", 24, 32, Word, SetSockopt),
    writes("optlen", 32, 36, Word),
    reads("retval", 36, 40, Word, GetSockopt),
    writes("retval", 36, 40, Word, GetSockopt),
};

static constexpr Permission Sysctl[] = {
    reads("write", 0, 8, UpToWord),
    writes("file_pos", 4, 8, Word),
};

static constexpr Permission Device[] = {
    reads("access_type", 0, 4, UpToWord),
    reads("major", 4, 12, Word),
};

static constexpr Permission NetfilterContext[] = {
    pointer("state", 0, Double, kernelPointer("nf_hook_state")),
    pointer("skb", 8, Double, kernelPointer("sk_buff")),
};

/// A program that writes can be attached only to a uprobe.
static constexpr Permission Registers[] = {
    reads("r15", 0, 168, AnySize),
    writes("r15", 0, 120, AnySize).since({6, 18}),
    writes("ip", 128, 136, AnySize).since({6, 18}),
    writes("sp", 152, 160, AnySize).since({6, 18}),
};

static constexpr Permission PerfEventData[] = {
    reads("regs", 0, 168, Double),
    reads("sample_period", 168, 184, AnySize),
};

/// The first bytes are the kernel's own. The event's true size is checked when
/// the program is attached.
static constexpr Permission TraceEvent[] = {reads("", 8, 8192, AnySize)};

static constexpr Permission RawArguments[] = {
    pointer("args", 0, Double, {ContextField::TracepointBuffer},
            RawTracepointWritable),
    reads("args", 0, 8, AnySize, RawTracepoint),
    reads("args", 1, 96, AnySize),
};

static constexpr Permission InfraredSample[] = {reads("", 0, 4, Word)};

static constexpr Permission UserData[] = {
    reads("", 0, UINT16_MAX, AnySize),
    writes("", 0, UINT16_MAX, AnySize),
};

static ArrayRef<Permission> getPermissions(ProgramType Type) {
  switch (Type) {
  case ProgramType::SocketFilter:
  case ProgramType::SchedCls:
  case ProgramType::SchedAct:
  case ProgramType::CgroupSkb:
  case ProgramType::LwtIn:
  case ProgramType::LwtOut:
  case ProgramType::LwtXmit:
  case ProgramType::LwtSeg6Local:
  case ProgramType::SkSkb:
  case ProgramType::FlowDissector:
    return SkBuff;
  case ProgramType::Xdp:
    return XdpMd;
  case ProgramType::CgroupSock:
    return SockContext;
  case ProgramType::CgroupSockAddr:
    return SockAddr;
  case ProgramType::SockOps:
    return SockOperation;
  case ProgramType::SkMsg:
    return SkMsgMd;
  case ProgramType::SkReuseport:
    return ReuseportMd;
  case ProgramType::SkLookup:
    return SocketLookup;
  case ProgramType::CgroupSockopt:
    return Sockopt;
  case ProgramType::CgroupSysctl:
    return Sysctl;
  case ProgramType::CgroupDevice:
    return Device;
  case ProgramType::Netfilter:
    return NetfilterContext;
  case ProgramType::Kprobe:
    return Registers;
  case ProgramType::PerfEvent:
    return PerfEventData;
  case ProgramType::Tracepoint:
    return TraceEvent;
  case ProgramType::RawTracepoint:
  case ProgramType::RawTracepointWritable:
    return RawArguments;
  case ProgramType::LircMode2:
    return InfraredSample;
  case ProgramType::Syscall:
    return UserData;
  case ProgramType::Tracing:
  case ProgramType::StructOps:
  case ProgramType::Extension:
  case ProgramType::Lsm:
    return {};
  }
  return {};
}

static std::optional<ContextField>
findField(std::initializer_list<ArrayRef<Permission>> Tables,
          const ProgramKind &Kind, FieldAccess Access, KernelVersion Kernel) {
  assert(isPowerOf2_32(Access.Size) && Access.Size <= 8 && "no such access");
  for (ArrayRef<Permission> Table : Tables)
    for (const Permission &Row : Table)
      if (Row.allows(Access) && Row.Programs.contains(Kind) &&
          Kernel >= Row.Since)
        return Row.Gives;
  return std::nullopt;
}

std::optional<ContextField> bpf::accessContext(const ProgramKind &Kind,
                                               FieldAccess Access,
                                               KernelVersion Kernel) {
  if (Kind.Type == ProgramType::CgroupSock)
    return findField({SockContext, SockIdentity}, Kind, Access, Kernel);
  // The user's data need no longer be aligned.
  if (Kind.Type == ProgramType::Syscall && Kernel >= Linux7v3)
    Access.Size = Byte;
  return findField({getPermissions(Kind.Type)}, Kind, Access, Kernel);
}

bool bpf::mayReadRegisters(ProgramType Type, FieldAccess Access) {
  return is_contained({ProgramType::Kprobe, ProgramType::PerfEvent}, Type) &&
         reads("", 0, 512, AnySize).allows(Access);
}

bool bpf::hasFieldElsewhere(StringRef Context, StringRef Field,
                            uint64_t Offset) {
  for (ProgramType Type :
       enum_seq_inclusive(ProgramType::SocketFilter, ProgramType::Netfilter,
                          force_iteration_on_noniterable_enum))
    if (getContextName(Type) == Context)
      for (const Permission &Row : getPermissions(Type))
        if (Row.Name == Field)
          return Row.Begin != Offset;
  return false;
}

std::optional<ContextField>
bpf::accessSocket(SocketKind View, FieldAccess Access, KernelVersion Kernel) {
  switch (View) {
  case SocketKind::Common:
    return findField({SockIdentity, CommonView}, {}, Access, Kernel);
  case SocketKind::Full:
    return findField({SockIdentity, CommonView, FullView}, {}, Access, Kernel);
  case SocketKind::Tcp:
    return findField({TcpView}, {}, Access, Kernel);
  case SocketKind::Xdp:
    return findField({XdpView}, {}, Access, Kernel);
  }
  return std::nullopt;
}
