//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Which programs may call each helper, if their loader has every privilege.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Availability.h"
#include "Kernel/Helpers.h"
#include "Kernel/ProgramSets.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::programs;

namespace {
class HelperSet {
public:
  constexpr HelperSet(std::initializer_list<Helper> Helpers) {
    for (unsigned Number : Helpers)
      Words[Number / 64] |= uint64_t(1) << Number % 64;
  }

  bool contains(unsigned Number) const {
    return Number / 64 < std::size(Words) &&
           Words[Number / 64] >> Number % 64 & 1;
  }

private:
  uint64_t Words[4] = {};
};

struct Grant {
  KernelVersion First;
  ProgramSet Programs;
  HelperSet Helpers;
  KernelVersion Last = NewestKernel;
};

/// The programs that have the kernel's functions for tracing.
constexpr ProgramSet Tracers =
    Kprobe | Tracepoint | PerfEvent | RawTracepoints | Tracing | Lsm | Syscall;
constexpr ProgramSet TypedTracers = Tracing | Lsm | Syscall;
/// Those that are called through a trampoline, but for security hooks.
constexpr ProgramSet Wrappers =
    TraceFentry | TraceFexit | TraceSession | ModifyReturn;
constexpr ProgramSet CgroupSockets = CgroupSock | CgroupSockAddr;
constexpr ProgramSet CgroupControls =
    CgroupDevice | CgroupSockopt | CgroupSysctl;
constexpr ProgramSet SocketUsers = SocketFilter | Tc | Xdp | Lwt | CgroupSkb |
                                   CgroupSockAddr | SockOps | SkSkb | SkMsg |
                                   SkLookup;
constexpr ProgramSet SocketCasters = SocketUsers | FlowDissector | TypedTracers;
} // namespace

// clang-format off
static constexpr Grant Grants[] = {
    {Linux5v10, Everyone,
     {MapLookup, MapUpdate, MapDelete, MapPush, MapPop, MapPeek, TailCall,
      KtimeGetNs, KtimeGetBootNs, Jiffies64, GetPrandomU32, GetSmpProcessorId,
      GetNumaNodeId, GetCurrentTask, TracePrintk, SnprintfBtf, ProbeReadUser,
      ProbeReadKernel, ProbeReadUserStr, ProbeReadKernelStr, RingbufOutput,
      RingbufReserve, RingbufSubmit, RingbufDiscard, RingbufQuery, PerCpuPtr,
      ThisCpuPtr}},
    {Linux6v1, Everyone,
     {TakeSpinLock, SpinUnlock, Strtol, Strtoul, Strncmp, Snprintf,
      TraceVprintk, CurrentTask, TaskPtRegs, ForEachMapElem, RunLoop,
      MapLookupPerCpu, KptrExchange, KtimeGetTaiNs, TimerInit, TimerSetCallback,
      TimerStart, TimerCancel, DynptrFromMem, DynptrRead, DynptrWrite,
      DynptrData, RingbufReserveDynptr, RingbufSubmitDynptr,
      RingbufDiscardDynptr, UserRingbufDrain}},
    {Linux6v12, Everyone,
     {GetCurrentPidTgid, GetNsCurrentPidTgid, GetCurrentCgroupId,
      GetCurrentAncestorCgroupId, CgroupStorageGet, CgroupStorageDelete}},
    {Linux7v3, Everyone,
     {GetCurrentUidGid, GetCurrentComm, GetCgroupClassid, GetTaskStack,
      CurrentTaskUnderCgroup, SendSignal, SendSignalThread, TaskStorageGet,
      TaskStorageDelete, FindVma, CopyFromUser, CopyFromUserTask, PerfEventRead,
      PerfEventReadValue, GetBranchSnapshot}},
    {Linux5v10, Tracers | SocketUsers | CgroupSock | CgroupControls,
     {PerfEventOutput}},
    {Linux5v10, SocketUsers | CgroupSock | CgroupControls | SkReuseport |
                FlowDissector | StructOps,
     {TakeSpinLock, SpinUnlock}},
    {Linux6v1, SocketUsers | CgroupSock | CgroupSysctl | SkReuseport |
               FlowDissector | StructOps,
     {KtimeGetCoarseNs}},

    // Tracing.
    {Linux5v10, Tracers,
     {ProbeRead, ProbeReadStr, ProbeWriteUser, CopyFromUser, GetStack,
      GetStackid, GetTaskStack, GetCurrentPidTgid, GetNsCurrentPidTgid,
      GetCurrentUidGid, GetCurrentComm, GetCurrentCgroupId,
      CurrentTaskUnderCgroup, SendSignal, SendSignalThread, PerfEventRead}},
    {Linux5v10, Tracers, {PerfEventReadValue}, Linux6v1},
    {Linux6v1, Tracers,
     {GetCurrentAncestorCgroupId, TaskStorageGet, TaskStorageDelete, FindVma,
      CopyFromUserTask, GetBranchSnapshot}},
    {Linux5v10, TypedTracers, {SkbOutput, XdpOutput}},
    {Linux6v1, TypedTracers, {GetSocketCookie, SockFromFile, XdpGetBuffLen}},
    {Linux5v10, PerfEvent, {PerfProgReadValue, ReadBranchRecords}},
    {Linux5v10, TraceIter, {SeqPrintf, SeqWrite, SeqPrintfBtf}},
    {Linux6v1, TraceIter, {DPath}},
    {Linux6v1, Kprobe | Wrappers, {GetFuncIp}},
    {Linux6v1, Kprobe | Tracepoint | PerfEvent | Wrappers | LsmMac,
     {GetAttachCookie}},
    {Linux6v12, RawTracepoints | TraceRawTp, {GetAttachCookie}},
    {Linux6v1, Wrappers | LsmMac, {GetFuncArg, GetFuncRet, GetFuncArgCnt}},
    {Linux7v3, TraceRawTp, {GetFuncArg, GetFuncArgCnt}},
    {Linux6v1, TraceFentry | TraceFexit | TraceSession | TraceRawTp | TraceIter,
     {SkStorageGet, SkStorageDelete}},
    {Linux5v10, Lsm, {InodeStorageGet, InodeStorageDelete}},
    {Linux6v1, Lsm, {BprmOptsSet, ImaInodeHash, ImaFileHash}},
    {Linux6v1, Syscall,
     {SysBpf, SysClose, BtfFindByNameKind, KallsymsLookupName}},

    // Packets.
    {Linux5v10, Tc,
     {SkbVlanPush, SkbVlanPop, SkbChangeProto, SkbChangeType, SetHash,
      SkbGetXfrmState, SkbCgroupClassid, RedirectNeigh, RedirectPeer}},
    {Linux6v1, Tc, {SkbSetTstamp}},
    {Linux5v10, Tc | LwtXmit,
     {L3CsumReplace, L4CsumReplace, CsumUpdate, CsumLevel, CloneRedirect,
      SkbGetTunnelKey, SkbSetTunnelKey, SkbGetTunnelOpt, SkbSetTunnelOpt,
      SetHashInvalid}},
    {Linux5v10, Tc | LwtXmit | SkSkb,
     {SkbStoreBytes, SkbChangeTail, SkbChangeHead}},
    {Linux5v10, Tc | LwtXmit | Xdp, {RedirectPacket}},
    {Linux5v10, Tc | Lwt,
     {GetRouteRealm, SkbUnderCgroup, GetHashRecalc, GetCgroupClassid}},
    {Linux5v10, Tc | Lwt | Xdp, {CsumDiff}},
    {Linux5v10, Tc | LwtIn | LwtOut | LwtXmit | SkSkb, {SkbPullData}},
    {Linux5v10, LwtSeg6Local, {SkbPullData}, Linux5v10},
    {Linux5v10, Tc | SkSkb, {SkbAdjustRoom}},
    {Linux5v10, Tc | Lwt | SkSkb | FlowDissector, {SkbLoadBytes}},
    {Linux5v10, Tc | SocketFilter | CgroupSkb | SkReuseport,
     {SkbLoadBytes, SkbLoadBytesRelative}},
    {Linux5v10, Tc | CgroupSkb,
     {SkbCgroupId, SkbAncestorCgroupId, SkFullsock, SkbEcnSetCe,
      GetListenerSock}},
    {Linux5v10, Tc | Xdp, {FibLookup, TcpCheckSyncookie, TcpGenSyncookie}},
    {Linux6v1, Tc | Xdp,
     {CheckMtu, TcpRawGenSyncookieIpv4, TcpRawGenSyncookieIpv6,
      TcpRawCheckSyncookieIpv4, TcpRawCheckSyncookieIpv6}},
    {Linux5v10, Xdp, {XdpAdjustHead, XdpAdjustMeta, XdpAdjustTail, RedirectMap}},
    {Linux6v1, Xdp, {XdpGetBuffLen, XdpLoadBytes, XdpStoreBytes}},
    {Linux5v10, LwtIn | LwtXmit, {LwtPushEncap}},
    {Linux5v10, LwtSeg6Local,
     {LwtSeg6StoreBytes, LwtSeg6AdjustSrh, LwtSeg6Action}},

    // Sockets.
    {Linux5v10, SocketCasters,
     {SkcToTcpSock, SkcToTcp6Sock, SkcToTcpTimewaitSock, SkcToTcpRequestSock,
      SkcToUdp6Sock}},
    {Linux6v1, SocketCasters, {SkcToUnixSock, SkcToMptcpSock}},
    {Linux5v10, Tc | Xdp | CgroupSkb | CgroupSockAddr | SkSkb,
     {SkLookupTcp, SkLookupUdp, SkcLookupTcp, SkRelease}},
    {Linux5v10, SkLookup, {SkRelease}},
    {Linux5v10, Tc | SkLookup, {SkAssign}},
    {Linux5v10, Tc | SocketFilter | CgroupSkb | SkSkb,
     {GetSocketCookie, GetSocketUid}},
    {Linux5v10, CgroupSockets | SockOps, {GetSocketCookie}},
    {Linux6v1, SkReuseport, {GetSocketCookie}},
    {Linux5v10, CgroupSockets, {GetNetnsCookie}},
    {Linux6v1, CgroupSockopt | SkMsg | SockOps, {GetNetnsCookie}},
    {Linux7v3, Tc | SocketFilter | CgroupSkb, {GetNetnsCookie}},
    {Linux5v10, Tc | CgroupSkb | CgroupSockopt | SockOps, {TcpSock}},
    {Linux5v10, Tc | CgroupSkb | CgroupSockAddr | CgroupSockopt | SockOps |
                SkMsg | Lsm,
     {SkStorageGet, SkStorageDelete}},
    {Linux5v10, CgroupSock, {SkStorageGet}},
    {Linux5v10, SockOps | Connect, {Setsockopt, Getsockopt}},
    {Linux6v1, Bind4 | Bind6 | SendMsg4 | SendMsg6 | SendMsgUnix |
               ReportAddress4 | ReportAddress6 | RecvMsgUnix | SetSockopt,
     {Setsockopt, Getsockopt}},
    {Linux7v3, SockCreate, {Setsockopt, Getsockopt}},
    {Linux5v10, Connect4 | Connect6, {BindSocket}},
    {Linux5v10, SockOps,
     {SockMapUpdate, SockHashUpdate, SockOpsCbFlagsSet, LoadHdrOpt, StoreHdrOpt,
      ReserveHdrOpt}},
    {Linux5v10, SkSkb, {SkRedirectMap, SkRedirectHash}},
    {Linux5v10, SkMsg,
     {MsgRedirectMap, MsgRedirectHash, MsgApplyBytes, MsgCorkBytes, MsgPullData,
      MsgPushData, MsgPopData}},
    {Linux5v10, SkReuseport, {SkSelectReuseport}},

    // Cgroups.
    {Linux5v10, CgroupSockets | SkMsg,
     {GetCurrentPidTgid, GetCurrentUidGid, GetCurrentCgroupId,
      GetCurrentAncestorCgroupId, GetCgroupClassid}},
    {Linux5v10, CgroupSockets, {GetCurrentComm}},
    {Linux5v10, CgroupControls, {GetCurrentUidGid, GetCurrentCgroupId}},
    {Linux6v1, CgroupControls,
     {GetCurrentPidTgid, GetCurrentComm, GetCurrentAncestorCgroupId,
      GetCgroupClassid}},
    {Linux6v12, CgroupSockets | CgroupControls, {CurrentTaskUnderCgroup}},
    {Linux5v10, CgroupSockets | CgroupControls | CgroupSkb | SockOps |
                LsmCgroup,
     {GetLocalStorage}},
    {Linux6v1, CgroupSock | CgroupControls | Bind4 | Bind6 | Connect |
               SendMsg4 | SendMsg6 | SendMsgUnix | LsmCgroup,
     {GetRetval, SetRetval}},
    {Linux5v10, CgroupSkb, {SkCgroupId, SkAncestorCgroupId}},
    {Linux5v10, CgroupSysctl,
     {SysctlGetName, SysctlGetCurrentValue, SysctlGetNewValue,
      SysctlSetNewValue, Strtol, Strtoul}},

    {Linux5v10, LircMode2, {RcRepeat, RcKeydown, RcPointerRel}},
};

/// These depend on what the program is attached to, or on the kernel's build.
static constexpr Grant Conditional[] = {
    {Linux5v10, Kprobe, {OverrideReturn}},
    {Linux5v10, Wrappers | Lsm, {DPath}},
    // A stable update dropped it.
    {Linux6v12, Tracers, {PerfEventReadValue}},
    {Linux6v1, TraceIter | LsmCgroup, {Setsockopt, Getsockopt}},
};
// clang-format on

static bool isListed(ArrayRef<Grant> Table, unsigned Helper,
                     const ProgramKind &Kind, KernelVersion Kernel) {
  return any_of(Table, [&](const Grant &Row) {
    return Row.Helpers.contains(Helper) && Row.Programs.contains(Kind) &&
           Kernel >= Row.First && Row.Last >= Kernel;
  });
}

/// Whether any program may call \p Helper.
static bool exists(unsigned Helper, KernelVersion Kernel) {
  return Helper == TcpSendAck || any_of(Grants, [&](const Grant &Row) {
           return Row.Helpers.contains(Helper) && Kernel >= Row.First;
         });
}

bool bpf::isOptional(unsigned Helper) { return Helper == OverrideReturn; }

Availability bpf::getAvailability(unsigned Helper, const ProgramKind &Kind,
                                  KernelVersion Kernel) {
  // These have the helpers of what they replace, or of their subsystem.
  bool Inherits = (Extension | StructOps).contains(Kind);
  return interpolateAvailability(Kernel, [&](KernelVersion Tested) {
    if (isListed(Grants, Helper, Kind, Tested))
      return Availability::Yes;
    if (isListed(Conditional, Helper, Kind, Tested) ||
        (Inherits && exists(Helper, Tested)))
      return Availability::Perhaps;
    return Availability::NotForThisKind;
  });
}
