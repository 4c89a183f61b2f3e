//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The newest verifiers work out which stack slots are live before they know a
// register's type. To them, a lookup in an inner map may read from its key up
// to the top of the frame. What one round of a loop leaves in dead variables
// then tells its states apart, and each of them goes through the inner loops
// anew: four times the work, on a five-round loop of Tetragon's. Zeros at the
// start of the round make the states equal.
//
// Lifetimes are known only before LLVM's stack colouring, and slots only after
// it. So markStaleSlots leaves notes in instructions that the colouring updates
// but does not count as uses, and clearStaleSlots replaces them.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Helpers.h"
#include "Kernel/Helpers.h"
#include "Machine/BPFMachineFunctionInfo.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include <map>

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-mark-stale-slots"
ALWAYS_ENABLED_STATISTIC(NumLoops, "Loops that expose dead variables");
#undef DEBUG_TYPE
#define DEBUG_TYPE "bpf-clear-stale-slots"
ALWAYS_ENABLED_STATISTIC(NumCleared, "Slots cleared at the head of a loop");

/// The variable that holds the key, if \p I gives one to a map that is not
/// known by its name.
static const AllocaInst *getInnerMapKey(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  if (!Call || Call->arg_size() < 2 ||
      !is_contained({MapLookup, MapUpdate, MapDelete, MapLookupPerCpu},
                    getHelperNumber(*Call)) ||
      isa<Constant>(Call->getArgOperand(0)))
    return nullptr;
  return dyn_cast<AllocaInst>(getUnderlyingObject(Call->getArgOperand(1)));
}

/// How many variables, in the order of the frame, reach down to the last such
/// key in \p Loop.
static int countExposed(const MachineLoop &Loop,
                        const MachineFrameInfo &Frame) {
  SmallPtrSet<const BasicBlock *, 16> Seen;
  SmallPtrSet<const AllocaInst *, 8> Keys;
  for (const MachineBasicBlock *MBB : Loop.blocks())
    if (const BasicBlock *BB = MBB->getBasicBlock();
        BB && Seen.insert(BB).second)
      for (const Instruction &I : *BB)
        if (const AllocaInst *Key = getInnerMapKey(I))
          Keys.insert(Key);
  int Count = Frame.getObjectIndexEnd();
  while (Count && !Keys.contains(Frame.getObjectAllocation(Count - 1)))
    --Count;
  return Count;
}

/// For each block, the variables that may be alive at its start.
static SmallVector<BitVector> findAlive(const MachineFunction &MF) {
  BitVector Unmarked(MF.getFrameInfo().getObjectIndexEnd(), true);
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB)
      if (MI.getOpcode() == TargetOpcode::LIFETIME_START)
        Unmarked.reset(MI.getOperand(0).getIndex());

  SmallVector<BitVector> Alive(MF.getNumBlockIDs(), Unmarked);
  SetVector<const MachineBasicBlock *> Pending;
  Pending.insert_range(make_pointer_range(reverse(MF)));
  while (!Pending.empty()) {
    const MachineBasicBlock *MBB = Pending.pop_back_val();
    BitVector Out = Alive[MBB->getNumber()];
    for (const MachineInstr &MI : *MBB)
      if (MI.isLifetimeMarker())
        Out[MI.getOperand(0).getIndex()] =
            MI.getOpcode() == TargetOpcode::LIFETIME_START;
    for (const MachineBasicBlock *Succ : MBB->successors())
      if (Out.test(Alive[Succ->getNumber()])) {
        Alive[Succ->getNumber()] |= Out;
        Pending.insert(Succ);
      }
  }
  return Alive;
}

namespace {
enum Note { Stale, InUse };
} // namespace

bool bpf::markStaleSlots(MachineFunction &MF) {
  const BPFSubtarget &STI = getSubtarget(MF);
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  if (!Frame.hasStackObjects() ||
      STI.getFeatureString().contains("-storeimm") ||
      none_of(instructions(MF.getFunction()), getInnerMapKey))
    return false;

  MachineDominatorTree Dominators(MF);
  MachineLoopInfo Loops(Dominators);
  SmallVector<BitVector> Alive = findAlive(MF);
  for (MachineLoop *Loop : Loops.getLoopsInPreorder()) {
    int Exposed = Loop->isInnermost() ? 0 : countExposed(*Loop, Frame);
    if (!Exposed)
      continue;
    MF.getInfo<BPFMachineFunctionInfo>()->WantsSpillsLast = true;
    MachineBasicBlock &Header = *Loop->getHeader();
    noteRewrite(NumLoops, Header);
    for (int FI : seq(Frame.getObjectIndexEnd())) {
      // The slices of a dynptr outlive it, unless its slot is written.
      const AllocaInst *Variable = Frame.getObjectAllocation(FI);
      bool IsAlive =
          Alive[Header.getNumber()][FI] || (Variable && holdsDynptr(*Variable));
      if (!Frame.isDeadObjectIndex(FI) && (IsAlive || FI < Exposed))
        BuildMI(Header, Header.getFirstNonPHI(), DebugLoc(),
                STI.getInstrInfo()->get(TargetOpcode::DBG_PHI))
            .addFrameIndex(FI)
            .addImm(IsAlive ? InUse : Stale);
    }
  }
  return true;
}

static void clearSlot(MachineBasicBlock &MBB, int FI) {
  noteRewrite(NumCleared, MBB);
  MachineFunction &MF = *MBB.getParent();
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  uint64_t Size = Frame.getObjectSize(FI);
  Align Widest = std::min(Frame.getObjectAlign(FI), Align(8));
  for (uint64_t Offset = 0, Bytes; Offset < Size; Offset += Bytes) {
    Bytes = std::min(Widest.value(), bit_floor(Size - Offset));
    BuildMI(MBB, MBB.getFirstNonPHI(), DebugLoc(),
            getSubtarget(MF).getInstrInfo()->get(getStoreOpcode(Bytes, true)))
        .addImm(0)
        .addFrameIndex(FI)
        .addImm(Offset)
        .addMemOperand(MF.getMachineMemOperand(
            MachinePointerInfo::getFixedStack(MF, FI, Offset),
            MachineMemOperand::MOStore | MachineMemOperand::MOVolatile, Bytes,
            Widest));
  }
}

bool bpf::clearStaleSlots(MachineFunction &MF) {
  // A buffer takes more stores than a round should pay for.
  constexpr uint64_t MostStores = 8;
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  bool Changed = false;
  for (MachineBasicBlock &MBB : MF) {
    // A slot is in use if any of the variables that share it is.
    std::map<int, bool> IsInUse;
    for (MachineInstr &MI : make_early_inc_range(MBB))
      if (MI.isDebugPHI() && MI.getOperand(0).isFI()) {
        IsInUse[MI.getOperand(0).getIndex()] |=
            MI.getOperand(1).getImm() == InUse;
        MI.eraseFromParent();
        Changed = true;
      }
    for (auto [FI, Used] : IsInUse)
      if (!Used && uint64_t(Frame.getObjectSize(FI)) <=
                       MostStores * Frame.getObjectAlign(FI).value())
        clearSlot(MBB, FI);
  }
  return Changed;
}
