//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The words in which Kfuncs.def is written, and the search in it.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Kfuncs.h"
#include "Kernel/Availability.h"
#include "Kernel/ProgramSets.h"

using namespace llvm;
using namespace llvm::bpf;

namespace {
// A namespace of their own lets the words hide LLVM's classes.
namespace words {
using namespace programs;
using Traits = KfuncTraits;

struct KernelSpan {
  KernelVersion First, Last;
};

constexpr KernelSpan From6v1{Linux6v1, NewestKernel},
    From6v12{Linux6v12, NewestKernel}, From7v3{Linux7v3, NewestKernel},
    Only6v1{Linux6v1, Linux6v1}, Only6v12{Linux6v12, Linux6v12},
    Until6v12{Linux6v1, Linux6v12};

/// Each of these two stands for its family.
constexpr ProgramSet Tracers = Tracing, Cgroups = CgroupSkb;
constexpr ProgramSet System = Tracers | StructOps | Syscall,
                     Most = System | Cgroups | SchedCls | Xdp,
                     SkbUsers = Tracers | Cgroups | Tc | Lwt | SkSkb |
                                SocketFilter | Netfilter,
                     Sessions = KprobeSession | UprobeSession | TraceSession;

constexpr uint16_t Acquires = Traits::Acquires, Releases = Traits::Releases,
                   OrNull = Traits::MayReturnNull,
                   Trusted = Traits::TrustedArguments,
                   Rcu = Traits::RcuArguments, Sleeps = Traits::MaySleep,
                   New = Traits::IteratorNew, Next = Traits::IteratorNext,
                   Destroy = Traits::IteratorDestroy,
                   InRcu = Traits::NeedsRcuLock,
                   MovesPacket = Traits::MovesPacket,
                   Implicit = Traits::ImplicitArguments,
                   InLock = Traits::MayRunUnderSpinLock,
                   Fastcall = Traits::Fastcall;

struct Kfunc {
  StringLiteral Name;
  KernelSpan Kernels;
  ProgramSet Callers;
  uint16_t Flags;
};

constexpr Kfunc Kfuncs[] = {
#define KFUNC(Name, Kernels, Callers, Flags) {#Name, Kernels, Callers, Flags},
#include "Kernel/Kfuncs.def"
};

/// Programs that may call what \c Head may.
struct Family {
  ProgramType Head;
  ProgramSet Members;
  KernelVersion Since;
};

constexpr Family Families[] = {
    {ProgramType::Tracing, Lsm, Linux6v1},
    {ProgramType::Tracing, Tracepoint | PerfEvent, Linux6v12},
    {ProgramType::Tracing, RawTracepoint, Linux7v3},
    {ProgramType::CgroupSkb,
     CgroupSock | CgroupSockAddr | CgroupSockopt | CgroupSysctl | CgroupDevice,
     Linux6v12},
    {ProgramType::CgroupSkb, SockOps, Linux7v3},
};
} // namespace words
} // namespace

using words::Kfunc;

static ArrayRef<Kfunc> findRows(StringRef Name) {
  auto IsNamed = [&](const Kfunc &Row) { return Row.Name == Name; };
  return ArrayRef(words::Kfuncs).drop_until(IsNamed).take_while(IsNamed);
}

std::optional<KfuncTraits> bpf::getKfuncTraits(StringRef Name,
                                               KernelVersion Kernel) {
  ArrayRef<Kfunc> Rows = findRows(Name);
  if (Rows.empty())
    return std::nullopt;
  while (Rows.size() > 1 && Kernel >= Rows[1].Kernels.First)
    Rows = Rows.drop_front();
  KfuncTraits Traits{Rows.front().Flags};
  // Trust became the rule for releases, and then for all.
  if (Kernel >= (Traits.has(KfuncTraits::Releases) ? KernelVersion(6, 4)
                                                   : KernelVersion(7, 0)))
    Traits.Flags |= KfuncTraits::TrustedArguments;
  return Traits;
}

static bool mayCall(const Kfunc &Row, const ProgramKind &Kind,
                    KernelVersion Kernel) {
  // It takes a lock that other programs may have interrupted.
  if (Row.Name == "bpf_iter_css_task_new")
    return Kind.IsSleepable ||
           (programs::Lsm | programs::TraceIter).contains(Kind);
  return Row.Callers.contains(Kind) ||
         any_of(words::Families, [&](const words::Family &Family) {
           return Kernel >= Family.Since && Family.Members.contains(Kind) &&
                  Row.Callers.contains(ProgramKind{Family.Head});
         });
}

/// Whether a subsystem decides by the operation that the program implements.
static bool dependsOnOperation(const Kfunc &Row, KernelVersion Kernel) {
  return Kernel >= Linux7v3 &&
         (!Row.Callers.contains(ProgramKind{ProgramType::Tracing}) ||
          Row.Name.contains("scx_"));
}

Availability bpf::getAvailability(StringRef Name, const ProgramKind &Kind,
                                  KernelVersion Kernel) {
  ArrayRef<Kfunc> Rows = findRows(Name);
  if (Rows.empty())
    return Availability::Perhaps;
  return interpolateAvailability(Kernel, [&](KernelVersion Tested) {
    const Kfunc *Row = find_if(Rows, [&](const Kfunc &Row) {
      return Tested >= Row.Kernels.First && Row.Kernels.Last >= Tested;
    });
    if (Row == Rows.end())
      return Availability::NotForThisKind;
    if (Kind.Type == ProgramType::Extension)
      return Availability::Perhaps;
    if (!mayCall(*Row, Kind, Tested))
      return Availability::NotForThisKind;
    return Kind.Type == ProgramType::StructOps &&
                   dependsOnOperation(*Row, Tested)
               ? Availability::Perhaps
               : Availability::Yes;
  });
}
