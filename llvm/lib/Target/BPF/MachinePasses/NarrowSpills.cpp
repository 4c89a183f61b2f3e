//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A spill takes eight bytes, the only width at which every verifier keeps what
// it knows of a register. Where the stack is short, this gives four to a slot
// whose upper half is never read.
//
// Runs after allocation, before the frame is laid out.
//
//===----------------------------------------------------------------------===//

#include "Expand/FramePlan.h"
#include "MachinePasses/Liveness.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/StackRoom.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/CodeGen/MachineFrameInfo.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-narrow-spills"
ALWAYS_ENABLED_STATISTIC(NumNarrowed, "Spills and reloads narrowed");

namespace {
/// Finds the slots that must stay wide. A slot is judged as a whole, and a
/// register at each point.
class WideSlots {
public:
  /// With \p KeepsBounds, so must those that may hold a pointer, or a number
  /// whose bounds may be asked for.
  WideSlots(MachineFunction &MF, bool KeepsBounds);

  bool contains(int FI) const { return Slots[FI]; }

private:
  /// The registers whose upper halves will be read, and whose bounds will.
  struct Demand {
    RegSet Upper = 0, Bounds = 0;
  };

  void stepBack(const MachineInstr &MI, Demand &D);
  void keepWide(int FI) {
    Changed |= !Slots[FI];
    Slots.set(FI);
  }

  const BPFInstrInfo &TII;
  bool KeepsBounds, Changed = true;
  BitVector Slots;
};
} // namespace

/// Whether the upper half of an operand of \p MI matters only to the upper half
/// of its result.
static bool carriesUpward(const MachineInstr &MI) {
  InstrFacts Facts(MI);
  return MI.isCopy() || (Facts.is(AluOp::Lsh) && Facts.hasImmediate()) ||
         any_of(ArrayRef({AluOp::Mov, AluOp::Add, AluOp::Sub, AluOp::Mul,
                          AluOp::And, AluOp::Or, AluOp::Xor}),
                [&](AluOp Op) { return Facts.is(Op); });
}

/// Whether \p Spill surely stores no pointer.
static bool storesNumber(const MachineInstr &Spill) {
  for (const MachineInstr *MI = Spill.getPrevNode(); MI; MI = MI->getPrevNode())
    if (getWrites(*MI) & getReads(Spill)) {
      InstrFacts Facts(*MI);
      return Facts.accessesMemory() ? Facts.accessBytes() < SlotSize
                                    : Facts.isAlu() && Facts.is32();
    }
  return false;
}

void WideSlots::stepBack(const MachineInstr &MI, Demand &D) {
  InstrFacts Facts(MI);
  RegSet Reads = getReads(MI), Writes = getWrites(MI);
  bool NeedsUpper = D.Upper & Writes, NeedsBounds = D.Bounds & Writes;
  D.Upper &= ~Writes;
  D.Bounds &= ~Writes;
  int FI = 0;
  if (TII.isLoadFromStackSlot(MI, FI)) {
    if (NeedsUpper || (NeedsBounds && KeepsBounds))
      keepWide(FI);
    return;
  }
  if (TII.isStoreToStackSlot(MI, FI) &&
      MI.getMF()->getFrameInfo().isSpillSlotObjectIndex(FI)) {
    if (KeepsBounds && !Slots[FI] && !storesNumber(MI))
      keepWide(FI);
    D.Upper |= Slots[FI] ? Reads : 0;
    D.Bounds |= Slots[FI] ? Reads : 0;
    return;
  }
  if (MI.isCopy() || Facts.isAlu() ? NeedsBounds : !Facts.isRegisterStore())
    D.Bounds |= Reads;
  // The upper half of a 32-bit result is unspecified.
  if (MI.isReturn() &&
      MI.getMF()->getFunction().getReturnType()->isIntegerTy(32))
    return;
  // A length may be the difference of two pointers, and the verifier refuses to
  // store half a pointer.
  if (Facts.is(AluOp::Sub) && !Facts.hasImmediate())
    D.Upper |= Reads;
  for (const MachineOperand &MO : MI.operands())
    if (MO.isFI() && MO.getIndex() >= 0)
      keepWide(MO.getIndex());
    else if (MO.isReg() && MO.isUse() && !readsLowHalfOnly(MO) &&
             (NeedsUpper || !carriesUpward(MI)))
      D.Upper |= toRegSet(MO.getReg());
  if (Facts.accessesMemory() && getBase(MI).isReg())
    D.Bounds |= toRegSet(getBase(MI).getReg());
}

WideSlots::WideSlots(MachineFunction &MF, bool KeepsBounds)
    : TII(*getSubtarget(MF).getInstrInfo()), KeepsBounds(KeepsBounds),
      Slots(MF.getFrameInfo().getObjectIndexEnd()) {
  SmallVector<Demand> AtStart(MF.getNumBlockIDs());
  auto Order = to_vector(post_order(&MF));
  while (std::exchange(Changed, false))
    for (const MachineBasicBlock *MBB : Order) {
      Demand AtEnd;
      for (const MachineBasicBlock *Succ : MBB->successors()) {
        AtEnd.Upper |= AtStart[Succ->getNumber()].Upper;
        AtEnd.Bounds |= AtStart[Succ->getNumber()].Bounds;
      }
      Demand D = AtEnd, &Known = AtStart[MBB->getNumber()];
      for (const MachineInstr &MI : reverse(*MBB)) {
        // Assembly may jump out of the middle of its block.
        if (MI.getOpcode() == TargetOpcode::INLINEASM_BR)
          D = {D.Upper | AtEnd.Upper, D.Bounds | AtEnd.Bounds};
        if (!MI.isDebugInstr())
          stepBack(MI, D);
      }
      Changed |= D.Upper != Known.Upper || D.Bounds != Known.Bounds;
      Known = D;
    }
}

static void narrow(MachineInstr &Access) {
  noteRewrite(NumNarrowed, Access);
  MachineFunction &MF = *Access.getMF();
  int FI = getBase(Access).getIndex();
  MF.getFrameInfo().setObjectSize(FI, 4);
  MF.getFrameInfo().setObjectAlignment(FI, Align(4));
  setOpcode(Access,
            Access.mayLoad() ? getLoadOpcode(4) : getStoreOpcode(4, false));
  Access.setMemRefs(
      MF, MF.getMachineMemOperand(MachinePointerInfo::getFixedStack(MF, FI),
                                  Access.mayLoad() ? MachineMemOperand::MOLoad
                                                   : MachineMemOperand::MOStore,
                                  4, Align(4)));
}

bool bpf::narrowSpills(MachineFunction &MF) {
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  if (none_of(seq(Frame.getObjectIndexEnd()),
              [&](int FI) { return Frame.isSpillSlotObjectIndex(FI); }) ||
      getSpareStack(MF, LikelySpills) >= 0)
    return false;

  bool Changed = false;
  // Bounds are given up only if the frame cannot fit with them.
  for (bool KeepsBounds : {true, false}) {
    WideSlots Wide(MF, KeepsBounds);
    for (MachineBasicBlock &MBB : MF)
      for (MachineInstr &MI : MBB) {
        if (!InstrFacts(MI).accessesMemory() || !getBase(MI).isFI())
          continue;
        int FI = getBase(MI).getIndex();
        if (!Frame.isSpillSlotObjectIndex(FI) || Wide.contains(FI))
          continue;
        narrow(MI);
        Changed = true;
      }
    if (getSpareStack(MF, 0) >= 0)
      break;
  }
  return Changed;
}
