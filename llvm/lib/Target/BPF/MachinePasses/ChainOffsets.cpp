//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Adding to a pointer that is still needed takes a copy. Where an earlier sum
// with the same pointer has had its last use, the addition goes on from that:
//
//   r1 = r6; r1 += 14; if r1 > r7 ...         r1 = r6; r1 += 14; if r1 > r7 ...
//   r1 = r6; r1 += 34; if r1 > r7 ...    =>   r1 += 20; if r1 > r7 ...
//
// Likewise for sums and left shifts of a number, unless a check may have
// bounded it in between. Runs on SSA form.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/FreeRegisters.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-chain-offsets"
ALWAYS_ENABLED_STATISTIC(NumChained, "Steps taken from the last");

static bool takesStep(const MachineInstr &MI) {
  InstrFacts Facts(MI);
  return (Facts.is(AluOp::Add) || Facts.is(AluOp::Lsh)) &&
         MI.getOperand(2).isImm() && isInt<16>(MI.getOperand(2).getImm()) &&
         MI.getOperand(1).getReg().isVirtual();
}

static int64_t getDistance(const MachineInstr &From, const MachineInstr &To) {
  return To.getOperand(2).getImm() - From.getOperand(2).getImm();
}

static bool isPointer(Register Reg, const MachineRegisterInfo &MRI) {
  return any_of(MRI.use_nodbg_operands(Reg), [](const MachineOperand &Use) {
    const MachineInstr &User = *Use.getParent();
    return InstrFacts(User).accessesMemory() && &Use == &getBase(User);
  });
}

/// Whether \p Next can go on from \p Earlier, with only \p Between in between.
static bool canFollow(const MachineInstr &Next, const MachineInstr &Earlier,
                      const SmallPtrSetImpl<const MachineInstr *> &Between) {
  const MachineRegisterInfo &MRI = Next.getMF()->getRegInfo();
  Register Result = Earlier.getOperand(0).getReg(),
           Source = Next.getOperand(1).getReg();
  if (!all_of(MRI.use_nodbg_instructions(Result), [&](MachineInstr &User) {
        return Between.contains(&User) && !User.isCopy();
      }))
    return false;
  // The verifier remembers that a pointer lay past the packet's end, even after
  // a step back, and would delete the code that a shorter check leads to.
  InstrFacts Facts(Next);
  if ((Facts.is(AluOp::Lsh) || !Facts.is32()) &&
      getDistance(Earlier, Next) <= 0)
    return false;
  return isPointer(Source, MRI) || all_of(Between, [&](const MachineInstr *MI) {
           return !MI->isConditionalBranch() ||
                  (MI->readsVirtualRegister(Result) &&
                   !MI->readsVirtualRegister(Source));
         });
}

/// The last step from the same value on the only way to \p Next, if \p Next can
/// take over its register.
static MachineInstr *findSpentStep(MachineInstr &Next) {
  constexpr unsigned Lookbehind = 40;
  if (!takesStep(Next) ||
      Next.getMF()->getRegInfo().hasOneNonDBGUse(Next.getOperand(1).getReg()))
    return nullptr;
  SmallPtrSet<const MachineInstr *, 32> Between;
  MachineBasicBlock *MBB = Next.getParent();
  MachineBasicBlock::iterator It = Next;
  while (Between.size() != Lookbehind) {
    if (It == MBB->begin()) {
      if (MBB->pred_size() != 1 || (*MBB->pred_begin())->empty())
        return nullptr;
      MBB = *MBB->pred_begin();
      It = MBB->end();
    }
    MachineInstr &MI = *--It;
    if (MI.isDebugInstr())
      continue;
    if (MI.isCall() || MI.isInlineAsm() || MI.isPHI() ||
        !Between.insert(&MI).second)
      return nullptr;
    if (MI.getOpcode() == Next.getOpcode() && takesStep(MI) &&
        MI.getOperand(1).getReg() == Next.getOperand(1).getReg())
      return canFollow(Next, MI, Between) ? &MI : nullptr;
  }
  return nullptr;
}

bool bpf::chainOffsets(MachineFunction &MF) {
  MachineRegisterInfo &MRI = MF.getRegInfo();
  struct Link {
    MachineInstr *Next;
    Register Earlier;
    int64_t Distance;
  };
  SmallVector<Link> Links;
  std::optional<FreeRegisters> Free;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB) {
      MachineInstr *Earlier = findSpentStep(MI);
      if (!Earlier)
        continue;
      if (!Free)
        Free.emplace(MF);
      if (FreeRegisters::Reservation Range; Free->reserve(Range, *Earlier, &MI))
        Links.push_back(
            {&MI, Earlier->getOperand(0).getReg(), getDistance(*Earlier, MI)});
    }
  for (const Link &L : Links) {
    noteRewrite(NumChained, *L.Next);
    assert(isInt<32>(L.Distance) && "the distance is no immediate");
    MRI.clearKillFlags(L.Earlier);
    L.Next->getOperand(1).setReg(L.Earlier);
    L.Next->getOperand(1).setIsKill(false);
    L.Next->getOperand(2).setImm(L.Distance);
  }
  return !Links.empty();
}
