//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// When one instruction may stand for two.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/MergeRules.h"
#include "Analysis/Helpers.h"
#include "MachinePasses/Utils.h"

using namespace llvm;
using namespace llvm::bpf;

/// The verifier gives these a hidden argument, or picks their implementation.
static bool isSpecialisedKfunc(StringRef Name) {
  static constexpr StringLiteral Families[] = {
      "bpf_obj_",      "bpf_percpu_obj_", "bpf_refcount_",
      "bpf_list_push", "bpf_rbtree_add",  "bpf_dynptr_from_",
      "bpf_wq_",       "bpf_task_work_",  "bpf_throw"};
  return Name.ends_with("_impl") || any_of(Families, [&](StringRef Family) {
           return Name.starts_with(Family);
         });
}

CallAgreement bpf::getNeededAgreement(const MachineInstr &Call) {
  const MachineOperand &Callee = Call.getOperand(0);
  if (!Callee.isImm())
    return Callee.isGlobal() &&
                   !isSpecialisedKfunc(Callee.getGlobal()->getName())
               ? CallAgreement::Nothing
               : CallAgreement::AllArguments;

  switch (Callee.getImm()) {
  case TailCall:
  case ForEachMapElem:
  case TimerSetCallback:
  case FindVma:
  case RunLoop:
  case KptrExchange:
  case UserRingbufDrain:
    return CallAgreement::AllArguments;
  // These are inlined or bound directly where they always see the same map.
  case MapLookup:
  case MapUpdate:
  case MapDelete:
  case RedirectMap:
  case MapPush:
  case MapPop:
  case MapPeek:
  case MapLookupPerCpu:
    return CallAgreement::FirstArgument;
  default:
    return CallAgreement::Nothing;
  }
}

bool bpf::canShareAccess(const MachineInstr &A, const MachineInstr &B,
                         PointerKinds &Kinds) {
  if (getBase(A).isFI() || getBase(A).getReg() == BPF::R10)
    return true;
  return Kinds.canShareAccess(getAccessedPointer(A), getAccessedPointer(B));
}

bool bpf::isUnmergeable(const MachineInstr &MI) {
  return MI.isInlineAsm() || MI.isPosition() || MI.isPHI() ||
         MI.getFlag(MachineInstr::NoMerge);
}

bool bpf::forbidsMerging(const MachineFunction &MF) {
  // The kernel narrows, in place, arithmetic that ever sees an arena pointer.
  return any_of(MF, [](const MachineBasicBlock &MBB) {
    return any_of(MBB, [](const MachineInstr &MI) {
      return MI.getOpcode() == BPF::ADDR_SPACE_CAST;
    });
  });
}

void bpf::absorb(MachineInstr &Kept, const MachineInstr &Twin) {
  if (Kept.getDebugLoc() != Twin.getDebugLoc())
    Kept.setDebugLoc(
        DebugLoc::getMergedLocation(Kept.getDebugLoc(), Twin.getDebugLoc()));
  // The first memory operand still tells the kind of both.
  if (Kept.mayLoadOrStore() && !Kept.isCall())
    Kept.cloneMergedMemRefs(*Kept.getMF(), {&Kept, &Twin});
  Kept.setFlags(Kept.getFlags() & Twin.getFlags());
}
