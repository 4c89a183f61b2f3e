//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Helpers are a closed list. New kfuncs follow the kernel's habits of naming.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Resources.h"
#include "Kernel/Helpers.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace llvm::bpf;

std::optional<Acquisition> bpf::getAcquisition(const KernelFunction &Callee) {
  switch (Callee.Number) {
  case SkLookupTcp:
  case SkLookupUdp:
  case SkcLookupTcp:
    return Acquisition{Resource::Socket, InResult, {SkRelease}};
  case TakeSpinLock:
    return Acquisition{Resource::SpinLock, 0, {SpinUnlock}};
  case RingbufReserve:
    return Acquisition{Resource::RingbufRecord, InResult, {RingbufDiscard}, 1};
  case RingbufReserveDynptr:
    return Acquisition{Resource::RingbufDynptr, 3, {RingbufDiscardDynptr}, 1};
  }
  auto UndoneBy = [](Resource Kind, int Handle, StringRef Undo,
                     unsigned NumZeros = 0) {
    return Acquisition{Kind, Handle, {0, Undo.str()}, NumZeros};
  };
  StringRef Name = Callee.Name;
  if (Name.starts_with("bpf_iter_") && Name.consume_back("_new"))
    return UndoneBy(Resource::Iterator, 0, Name.str() + "_destroy");
  return StringSwitch<std::optional<Acquisition>>(Name)
      .Cases({"bpf_obj_new_impl", "bpf_refcount_acquire_impl"},
             UndoneBy(Resource::Reference, InResult, "bpf_obj_drop_impl", 1))
      .Cases({"bpf_obj_new", "bpf_refcount_acquire"},
             UndoneBy(Resource::Reference, InResult, "bpf_obj_drop"))
      .Case("bpf_rcu_read_lock",
            UndoneBy(Resource::RcuLock, NoHandle, "bpf_rcu_read_unlock"))
      .Case("bpf_preempt_disable",
            UndoneBy(Resource::Preemption, NoHandle, "bpf_preempt_enable"))
      .Case("bpf_local_irq_save",
            UndoneBy(Resource::Interrupts, 0, "bpf_local_irq_restore"))
      .Default(std::nullopt);
}

std::optional<Release> bpf::getRelease(const KernelFunction &Callee) {
  switch (Callee.Number) {
  case SkRelease:
    return Release{Resource::Socket, 0};
  case SpinUnlock:
    return Release{Resource::SpinLock, 0};
  case RingbufSubmit:
  case RingbufDiscard:
    return Release{Resource::RingbufRecord, 0};
  case KptrExchange:
    return Release{Resource::Reference, 1, /*IsTransfer=*/true};
  case RingbufSubmitDynptr:
  case RingbufDiscardDynptr:
    return Release{Resource::RingbufDynptr, 0};
  }
  StringRef Name = Callee.Name;
  Name.consume_back("_impl");
  if (Name.starts_with("bpf_iter_") && Name.ends_with("_destroy"))
    return Release{Resource::Iterator, 0};
  if (Name.ends_with("_release") || Name.ends_with("_obj_drop") ||
      Name.ends_with("_put") || Name.contains("_put_"))
    return Release{Resource::Reference, 0};
  return StringSwitch<std::optional<Release>>(Name)
      .Cases({"bpf_list_push_front", "bpf_list_push_back", "bpf_list_add",
              "bpf_rbtree_add"},
             Release{Resource::Reference, 1, /*IsTransfer=*/true})
      .Case("bpf_ct_insert_entry",
            Release{Resource::Reference, 0, /*IsTransfer=*/true})
      .Case("bpf_rcu_read_unlock", Release{Resource::RcuLock, NoHandle})
      .Case("bpf_preempt_enable", Release{Resource::Preemption, NoHandle})
      .Case("bpf_local_irq_restore", Release{Resource::Interrupts, 0})
      .Default(std::nullopt);
}
