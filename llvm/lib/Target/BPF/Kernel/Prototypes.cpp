//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The words in which Helpers.def is written, and the helpers whose prototype
// depends on the program or the kernel.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Prototypes.h"
#include "Kernel/Availability.h"
#include "Kernel/Helpers.h"
#include "Kernel/ProgramSets.h"

using namespace llvm;
using namespace llvm::bpf;

namespace {
// A namespace of their own lets the words hide LLVM's classes.
namespace words {
using namespace programs;
using Arg = HelperArgument;
using Res = HelperResult;
using Proto = HelperPrototype;

constexpr Arg with(Arg Argument, uint8_t Flags) {
  return {Argument.Takes, uint8_t(Argument.Flags | Flags), Argument.Size,
          Argument.TypeName};
}
constexpr Arg orNull(Arg Argument) { return with(Argument, Arg::MayBeNull); }
constexpr Arg released(Arg Argument) { return with(Argument, Arg::Releases); }
constexpr Arg to(StringLiteral Struct) {
  return {Arg::KernelPointer, 0, 0, Struct};
}
constexpr Arg word(Arg Memory, uint16_t Bytes) {
  return with({Arg::Memory, Memory.Flags, Bytes}, Arg::Aligned);
}
constexpr Arg header(uint16_t Bytes) {
  return {Arg::Memory, Arg::Reads, Bytes};
}

constexpr Arg Any{Arg::Anything}, Ctx{Arg::Context}, Map{Arg::Map},
    Key{Arg::MapKey, Arg::Reads}, Value{Arg::MapValue, Arg::Reads},
    ValueOut{Arg::MapValue, Arg::Writes}, In{Arg::Memory, Arg::Reads},
    Out{Arg::Memory, Arg::Writes},
    InOut = with(In, Arg::Writes), Size{Arg::MemorySize},
    SizeOr0 = orNull(Size), ConstSize{Arg::AllocationSize},
    ApiSock{Arg::AnySocket}, FullSock{Arg::FullSocket},
    Sock{Arg::AnySocketOrKernelPointer}, Task = to("task_struct"),
    PerCpu{Arg::PerCpuPointer}, Lock{Arg::SpinLock}, Timer{Arg::Timer},
    Kptr{Arg::KernelPointerField}, Callback{Arg::Callback},
    Stack{Arg::StackPointer}, String{Arg::ConstantString},
    Record{Arg::RingbufRecord}, Dynptr{Arg::Dynptr, Arg::Reads},
    NewDynptr{Arg::Dynptr, Arg::Writes};

constexpr Res view(SocketKind View) { return {Res::Socket, true, View}; }
constexpr Res always(StringLiteral Struct) {
  return {Res::KernelPointer, false, SocketKind::Full, Struct};
}
constexpr Res maybe(StringLiteral Struct) {
  return {Res::KernelPointer, true, SocketKind::Full, Struct};
}

constexpr SocketKind Common = SocketKind::Common, Full = SocketKind::Full,
                     Tcp = SocketKind::Tcp;
constexpr Res Int{Res::Number}, Void{Res::Nothing}, ValuePtr{Res::MapValue},
    ValueOrNull{Res::MapValue, true}, RecordOrNull{Res::RingbufRecord, true},
    DataOrNull{Res::DynptrData, true}, CopyPtr{Res::PerCpuVariable},
    CopyOrNull{Res::PerCpuVariable, true};

constexpr uint16_t GPL = Proto::GPLOnly, TakesPacket = Proto::TakesPacket,
                   MovesPacket = Proto::MovesPacket, Sleeps = Proto::MaySleep,
                   Acquires = Proto::Acquires, Casts = Proto::Casts,
                   Bounded = Proto::ResultBoundedBySize,
                   Trusted = Proto::TrustedResult, Fastcall = Proto::Fastcall;

#define BRACED(...) {__VA_ARGS__}
constexpr Proto Prototypes[] = {
#define HELPER(Number, Enumerator, Name, Result, Arguments, Flags)             \
  {"bpf_" #Name, Result, BRACED Arguments, Flags},
#include "Kernel/Helpers.def"
};
#undef BRACED

struct Variant {
  unsigned Helper;
  ProgramSet Programs;
  /// It holds for kernels older than this.
  KernelVersion Before;
  Proto Prototype;
};

constexpr KernelVersion Always(255, 255);

/// \p Helper with another argument at \p Index.
constexpr Variant taking(unsigned Helper, unsigned Index, Arg Argument,
                         ProgramSet Programs, KernelVersion Before = Always) {
  Proto Changed = Prototypes[Helper - 1];
  Changed.Arguments[Index] = Argument;
  return {Helper, Programs, Before, Changed};
}

constexpr Variant lacking(unsigned Helper, uint16_t Flag, ProgramSet Programs,
                          KernelVersion Before = Always) {
  Proto Changed = Prototypes[Helper - 1];
  Changed.Flags &= ~Flag;
  return {Helper, Programs, Before, Changed};
}

constexpr ProgramSet SeeKernelSockets = Tracing | Lsm | Syscall | StructOps;

/// The first match counts.
constexpr Variant Variants[] = {
    // A program whose context is no socket names one.
    taking(GetSocketCookie, 0, Sock, SeeKernelSockets | SkReuseport, Linux6v12),
    taking(GetSocketCookie, 0, orNull(Sock), SeeKernelSockets | SkReuseport),
    taking(Setsockopt, 0, Sock, SeeKernelSockets | CgroupSockopt),
    taking(Getsockopt, 0, Sock, SeeKernelSockets | CgroupSockopt),
    taking(SkStorageGet, 1, Ctx, CgroupSock),
    taking(SkStorageGet, 1, to("sock_common"), Tracing, {6, 4}),
    taking(SkStorageGet, 1, orNull(to("sock_common")), Tracing),
    taking(SkStorageDelete, 1, to("sock_common"), Tracing, {6, 4}),
    taking(SkStorageDelete, 1, orNull(to("sock_common")), Tracing),
    taking(SkAssign, 1, orNull(FullSock), SkLookup),
    taking(XdpGetBuffLen, 0, to("xdp_buff"), SeeKernelSockets),
    // All others ask about the current task.
    taking(GetCgroupClassid, 0, Ctx, Tc | Lwt),
    taking(GetCgroupClassid, 0, Arg(), Everyone),
    lacking(GetStackid, GPL, PerfEvent),

    // Older kernels are stricter.
    taking(InodeStorageGet, 1, to("inode"), Everyone, {6, 4}),
    taking(InodeStorageDelete, 1, to("inode"), Everyone, {6, 4}),
    taking(TaskStorageGet, 1, Task, Everyone, {6, 4}),
    taking(TaskStorageDelete, 1, Task, Everyone, {6, 4}),
    taking(SkLookupTcp, 2, Size, Everyone, Linux6v12),
    taking(SkLookupUdp, 2, Size, Everyone, Linux6v12),
    taking(SkcLookupTcp, 2, Size, Everyone, Linux6v12),
    taking(TcpRawGenSyncookieIpv4, 2, Size, Everyone, Linux6v12),
    taking(TcpRawGenSyncookieIpv6, 2, Size, Everyone, Linux6v12),
    taking(Strtol, 3, word(InOut, 8), Everyone, Linux6v1),
    taking(Strtoul, 3, word(InOut, 8), Everyone, Linux6v1),
    taking(GetStack, 1, InOut, RawTracepoints | Tracing | Lsm, Linux6v12),
    lacking(GetSmpProcessorId, Fastcall, Everyone, Linux6v12),
    lacking(CurrentTask, Trusted, Everyone, {6, 2}),

    // Or more lenient.
    taking(CheckMtu, 2, word(Out, 4), Everyone, Linux6v12),
    lacking(TailCall, MovesPacket, Everyone, Linux6v12),
};
} // namespace words
} // namespace

bool bpf::takesPacket(const HelperPrototype &Helper, ProgramType Type) {
  // A socket option's value passes for a packet, but is plain memory.
  if (Type == ProgramType::CgroupSockopt)
    return true;
  return Helper.has(HelperPrototype::TakesPacket) &&
         Type != ProgramType::SockOps;
}

const HelperPrototype *bpf::getPrototype(unsigned Helper,
                                         const ProgramKind &Kind,
                                         KernelVersion Kernel) {
  if (!Helper || Helper > std::size(words::Prototypes))
    return nullptr;
  for (const words::Variant &Row : words::Variants)
    if (Row.Helper == Helper && Kernel < Row.Before &&
        Row.Programs.contains(Kind))
      return &Row.Prototype;
  return &words::Prototypes[Helper - 1];
}

const HelperPrototype *bpf::getPrototype(unsigned Helper) {
  return getPrototype(Helper, {ProgramType::SchedCls}, OldestKernel);
}
