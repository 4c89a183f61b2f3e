//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Which helpers and kernel functions keep state for each call instruction.
//
//===----------------------------------------------------------------------===//

#include "Kernel/CallSites.h"
#include "Kernel/Helpers.h"
#include "Kernel/Symbols.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;
using namespace llvm::bpf;

Specialization bpf::getHelperSpecialization(unsigned Helper) {
  switch (Helper) {
  case MapLookup:
  case MapUpdate:
  case MapDelete:
  case RedirectMap:
  case MapPush:
  case MapPop:
  case MapPeek:
  case MapLookupPerCpu:
    return Specialization::FasterForOneMap;
  case TailCall:
  case RunLoop:
    return Specialization::FasterForSameArguments;
  // One that ever sees an allocated object follows a pointer for all.
  case PerCpuPtr:
  case ThisCpuPtr:
  // One that is ever reached with a lock held never waits for memory.
  case SkStorageGet:
  case InodeStorageGet:
  case TaskStorageGet:
  case CgroupStorageGet:
  case ForEachMapElem:
  case TimerSetCallback:
  case FindVma:
  case KptrExchange:
  case UserRingbufDrain:
    return Specialization::NeedsSameArguments;
  default:
    return Specialization::None;
  }
}

/// Those that are common at the end of a path, and are called as they stand.
static constexpr StringLiteral PlainKfuncs[] = {"bpf_cgroup_release",
                                                "bpf_cpumask_release",
                                                "bpf_ct_release",
                                                "bpf_iter_bits_destroy",
                                                "bpf_iter_css_destroy",
                                                "bpf_iter_css_task_destroy",
                                                "bpf_iter_num_destroy",
                                                "bpf_iter_scx_dsq_destroy",
                                                "bpf_iter_task_destroy",
                                                "bpf_iter_task_vma_destroy",
                                                "bpf_key_put",
                                                "bpf_preempt_enable",
                                                "bpf_put_file",
                                                "bpf_rcu_read_unlock",
                                                "bpf_task_release",
                                                "scx_bpf_error_bstr",
                                                "scx_bpf_kick_cpu",
                                                "scx_bpf_put_cpumask",
                                                "scx_bpf_put_idle_cpumask"};

Specialization bpf::getKfuncSpecialization(StringRef Name) {
  return is_contained(PlainKfuncs, Name) ? Specialization::None
                                         : Specialization::NeedsSameArguments;
}

bool bpf::needsSameArguments(const CallBase &Call) {
  if (std::optional<unsigned> Helper = getHelperNumber(Call))
    return getHelperSpecialization(*Helper) ==
           Specialization::NeedsSameArguments;
  const Function *Callee = Call.getCalledFunction();
  return Callee && isKernelSymbol(*Callee) &&
         getKfuncSpecialization(Callee->getName()) ==
             Specialization::NeedsSameArguments;
}
