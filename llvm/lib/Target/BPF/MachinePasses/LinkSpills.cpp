//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Before Linux 6.9, a check of a register teaches the verifier nothing of the
// stack slot that the value was spilled to. If the value is reloaded later to
// serve as an offset or a size, this pass stores it again after the check. So
// it does with a flag that has turned out to be zero, and is tested again.
//
// Runs after allocation and block layout.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Capabilities.h"
#include "Kernel/Helpers.h"
#include "Machine/InstrFacts.h"
#include "MachinePasses/Branches.h"
#include "MachinePasses/Liveness.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include <bitset>

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-link-spills"
ALWAYS_ENABLED_STATISTIC(NumStores, "Values spilled again after a check");

/// Values live in places: the registers, the frame pointer, then spill slots.
static constexpr unsigned FirstSlot = NumAllocatable + 1;
static constexpr unsigned NumPlaces = FirstSlot + 64;

namespace {
/// The places whose values will go into an address, and those of them, or of
/// sizes, that the verifier will want bounds for. Flags will be compared with
/// zero.
struct Demand {
  std::bitset<NumPlaces> Address, Bounds, Flag;

  void move(unsigned From, unsigned To);
  void clear(unsigned Place) {
    Address[Place] = Bounds[Place] = Flag[Place] = false;
  }
  /// Returns whether anything was added.
  bool add(const Demand &Other);
};

/// For each register, the slot that holds the same value, or 0.
using Twins = std::array<uint8_t, FirstSlot>;

class SpillLinker {
public:
  explicit SpillLinker(MachineFunction &MF);
  bool run();

private:
  unsigned getSlot(const MachineInstr &MI) const;
  void stepBack(const MachineInstr &MI, Demand &D) const;
  void stepForward(const MachineInstr &MI, Twins &T) const;
  void findDemands();
  void findTwins();
  void storeOnEdge(MachineInstr &Check, MachineBasicBlock &To, unsigned Slot);

  MachineFunction &MF;
  SmallDenseMap<int64_t, unsigned> SlotAt;
  /// The displacement and frame index of each slot.
  SmallVector<std::pair<int64_t, int>> Slots;
  SmallVector<Demand, 0> DemandIn;
  SmallVector<Twins, 0> TwinsIn, TwinsOut;
};
} // namespace

void Demand::move(unsigned From, unsigned To) {
  bool WasAddress = Address[To], WasBounds = Bounds[To], WasFlag = Flag[To];
  clear(To);
  Address[From] = Address[From] || WasAddress;
  Bounds[From] = Bounds[From] || WasBounds;
  Flag[From] = Flag[From] || WasFlag;
}

bool Demand::add(const Demand &Other) {
  Demand Old = *this;
  Address |= Other.Address;
  Bounds |= Other.Bounds;
  Flag |= Other.Flag;
  return Address != Old.Address || Bounds != Old.Bounds || Flag != Old.Flag;
}

static unsigned getPlace(const MachineOperand &MO) {
  return getRegNumber(MO.getReg());
}

static bool isCopy(const MachineInstr &MI) {
  InstrFacts Facts(MI);
  return MI.isCopy() ||
         (Facts.is(AluOp::Mov) && !Facts.is32() && !Facts.hasImmediate());
}

static bool isOrderedJump(const MachineInstr &MI) {
  InstrFacts Facts(MI);
  return Facts.isComparison() &&
         !is_contained({Condition::EQ, Condition::NE, Condition::AnyBit},
                       Facts.condition());
}

SpillLinker::SpillLinker(MachineFunction &MF) : MF(MF) {
  const TargetInstrInfo &TII = *getSubtarget(MF).getInstrInfo();
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      if (int Index; MI.mayLoad() && TII.isLoadFromStackSlotPostFE(MI, Index) &&
                     MF.getFrameInfo().isSpillSlotObjectIndex(Index) &&
                     FirstSlot + Slots.size() < NumPlaces &&
                     SlotAt
                         .try_emplace(getDisplacement(MI).getImm(),
                                      FirstSlot + Slots.size())
                         .second)
        Slots.emplace_back(getDisplacement(MI).getImm(), Index);
}

/// The slot that \p MI touches, or 0.
unsigned SpillLinker::getSlot(const MachineInstr &MI) const {
  if (!InstrFacts(MI).accessesMemory() || getBase(MI).getReg() != BPF::R10 ||
      !getDisplacement(MI).isImm())
    return 0;
  return SlotAt.lookup(getDisplacement(MI).getImm() & -int64_t(8));
}

void SpillLinker::stepBack(const MachineInstr &MI, Demand &D) const {
  InstrFacts Facts(MI);
  if (unsigned Slot = getSlot(MI)) {
    if (Facts.isPlainLoad())
      D.move(Slot, getPlace(MI.getOperand(0)));
    else if (Facts.isRegisterStore())
      D.move(getPlace(MI.getOperand(0)), Slot);
    else
      D.clear(Slot);
    return;
  }
  if (isCopy(MI))
    return D.move(getPlace(MI.getOperand(1)), getPlace(MI.getOperand(0)));

  if (Facts.isAlu()) {
    unsigned Result = getPlace(MI.getOperand(0));
    bool IsSum = Facts.is(AluOp::Add) || Facts.is(AluOp::Sub);
    bool Address = IsSum && !Facts.is32() && D.Address[Result];
    bool Bounds = D.Bounds[Result] || (Address && !Facts.hasImmediate());
    // A mask gives a bound of its own, unless it only extends.
    if (Facts.is(AluOp::And) && MI.getOperand(2).isImm())
      Bounds &= is_contained({0xff, 0xffff}, MI.getOperand(2).getImm());
    D.clear(Result);
    for (const MachineOperand &Source : MI.all_uses()) {
      D.Address[getPlace(Source)] = D.Address[getPlace(Source)] || Address;
      D.Bounds[getPlace(Source)] = D.Bounds[getPlace(Source)] || Bounds;
    }
    return;
  }

  bool Address = false, Bounds = false;
  for (RegSet Writes = getWrites(MI); Writes; Writes &= Writes - 1) {
    Address |= D.Address[countr_zero(Writes)];
    Bounds |= D.Bounds[countr_zero(Writes)];
    D.clear(countr_zero(Writes));
  }
  // Assembly may make its results from any operand.
  if (MI.isInlineAsm() && (Address || Bounds))
    for (RegSet Reads = getReads(MI); Reads; Reads &= Reads - 1) {
      D.Bounds.set(countr_zero(Reads));
      D.Address[countr_zero(Reads)] = D.Address[countr_zero(Reads)] || Address;
    }
  if (Facts.accessesMemory())
    D.Address.set(getPlace(getBase(MI)));
  if (testsZero(MI))
    D.Flag.set(getPlace(MI.getOperand(0)));
  // The limit of a loop, or a pointer that is checked against the packet's end.
  if (isOrderedJump(MI) && !Facts.hasImmediate())
    for (const MachineOperand &Side : MI.all_uses())
      D.Bounds.set(getPlace(Side));
  if (MI.getOpcode() == BPF::CALL && MI.getOperand(0).isImm())
    for (SizeArgument Size : getSizeArguments(MI.getOperand(0).getImm())) {
      D.Address.set(Size.Index);
      D.Bounds.set(Size.Index + 1);
    }
}

void SpillLinker::stepForward(const MachineInstr &MI, Twins &T) const {
  InstrFacts Facts(MI);
  unsigned Slot = getSlot(MI);
  uint8_t Copied = isCopy(MI) ? T[getPlace(MI.getOperand(1))] : 0;
  if (MI.isInlineAsm())
    T = {};
  if (Slot && MI.mayStore())
    std::replace(T.begin(), T.end(), uint8_t(Slot), uint8_t(0));
  for (RegSet Writes = getWrites(MI); Writes; Writes &= Writes - 1)
    T[countr_zero(Writes)] = Copied;
  if (Slot && Facts.accessBytes() == 8 &&
      (Facts.isPlainLoad() || Facts.isRegisterStore()))
    T[getPlace(MI.getOperand(0))] = Slot;
}

void SpillLinker::findDemands() {
  DemandIn.resize(MF.getNumBlockIDs());
  auto Order = to_vector(post_order(&MF));
  for (bool Changed = true; std::exchange(Changed, false);)
    for (MachineBasicBlock *MBB : Order) {
      Demand D;
      for (MachineBasicBlock *Next : MBB->successors())
        D.add(DemandIn[Next->getNumber()]);
      for (MachineInstr &MI : reverse(*MBB))
        if (!MI.isMetaInstruction())
          stepBack(MI, D);
      Changed |= DemandIn[MBB->getNumber()].add(D);
    }
}

/// A block that has not been visited yet, as at a loop's head, has no twins.
void SpillLinker::findTwins() {
  TwinsIn.resize(MF.getNumBlockIDs());
  TwinsOut.resize(MF.getNumBlockIDs());
  for (MachineBasicBlock *MBB : ReversePostOrderTraversal(&MF)) {
    Twins T{};
    // An `asm goto` may jump from the middle of its block.
    if (!MBB->pred_empty() && !MBB->isEntryBlock() &&
        !MBB->isInlineAsmBrIndirectTarget())
      T = TwinsOut[(*MBB->pred_begin())->getNumber()];
    for (MachineBasicBlock *From : MBB->predecessors())
      for (auto [Here, There] : zip(T, TwinsOut[From->getNumber()]))
        Here = Here == There ? Here : 0;
    TwinsIn[MBB->getNumber()] = T;
    for (MachineInstr &MI : *MBB)
      if (!MI.isMetaInstruction())
        stepForward(MI, T);
    TwinsOut[MBB->getNumber()] = T;
  }
}

/// Whether \p Jump compares with a constant, the only kind of check that
/// counts. Returns the other operand.
static const MachineOperand *getChecked(const MachineInstr &Jump) {
  if (!isOrderedJump(Jump) && !testsZero(Jump))
    return nullptr;
  if (InstrFacts(Jump).hasImmediate())
    return &Jump.getOperand(0);
  // v1 has no less-than, so it puts the constant in a register and swaps.
  for (const MachineInstr *MI = Jump.getPrevNode(); MI; MI = MI->getPrevNode())
    if (getWrites(*MI) & toRegSet(Jump.getOperand(0).getReg()))
      return getMovedConstant(*MI) ? &Jump.getOperand(1) : nullptr;
  return nullptr;
}

/// Whether \p Next is where the test \p Jump goes if its operand is zero.
static bool leadsToZero(const MachineInstr &Jump,
                        const MachineBasicBlock &Next) {
  return (Jump.getOperand(2).getMBB() == &Next) ==
         (InstrFacts(Jump).condition() == Condition::EQ);
}

void SpillLinker::storeOnEdge(MachineInstr &Check, MachineBasicBlock &To,
                              unsigned Slot) {
  MachineBasicBlock &From = *Check.getParent(), *Place = &To;
  unsigned Number = getPlace(*getChecked(Check));
  // Of several checks in a row, the last does it.
  if (auto Next = To.getFirstNonDebugInstr();
      Next != To.end() && To.pred_size() == 1)
    if (const MachineOperand *Again = getChecked(*Next);
        Again && isOrderedJump(*Next) && isOrderedJump(Check) &&
        getPlace(*Again) == Number)
      return;
  if (TwinsIn[To.getNumber()][Number] != Slot) {
    std::optional<BlockEnd> End = BlockEnd::of(From);
    if (!End || (End->Taken == &To && !End->invert(MF)))
      return;
    Place = MF.CreateMachineBasicBlock(From.getBasicBlock());
    BlockEnd Onward{{}, nullptr, &To};
    MF.insert(std::next(From.getIterator()), Place);
    End->Otherwise = Place;
    End->write(From, Place);
    From.replaceSuccessor(&To, Place);
    Place->addSuccessor(&To);
    Onward.write(*Place, Place->getNextNode());
  }

  noteRewrite(NumStores, From);
  assert(Slot >= FirstSlot && "the place is a register");
  auto [Displacement, Index] = Slots[Slot - FirstSlot];
  DebugLoc Location = From.findBranchDebugLoc();
  BuildMI(*Place, Place->begin(), Location,
          getSubtarget(MF).getInstrInfo()->get(BPF::STX64))
      .addReg(getRegister(Number))
      .addReg(BPF::R10)
      .addImm(Displacement)
      .addMemOperand(
          MF.getMachineMemOperand(MachinePointerInfo::getFixedStack(MF, Index),
                                  MachineMemOperand::MOStore, 8, Align(8)));
  const Function &F = MF.getFunction();
  F.getContext().diagnose(
      OptimizationRemark("bpf-verifier", "SpilledAgain", Location, &F.front())
      << "stored a spilled value again after its check");
}

bool SpillLinker::run() {
  if (Slots.empty())
    return false;
  findTwins();
  SmallVector<std::pair<MachineBasicBlock *, unsigned>> Checks;
  for (MachineBasicBlock &MBB : MF)
    if (auto Jump = MBB.getFirstTerminator(); Jump != MBB.end())
      if (const MachineOperand *Checked = getChecked(*Jump))
        if (unsigned Slot = TwinsOut[MBB.getNumber()][getPlace(*Checked)])
          Checks.emplace_back(&MBB, Slot);
  if (Checks.empty())
    return false;

  findDemands();
  for (auto [MBB, Slot] : Checks)
    for (MachineBasicBlock *Next : to_vector(MBB->successors())) {
      MachineInstr &Check = *MBB->getFirstTerminator();
      const Demand &Later = DemandIn[Next->getNumber()];
      if (isOrderedJump(Check) ? Later.Bounds[Slot]
                               : Later.Flag[Slot] && !Later.Address[Slot] &&
                                     leadsToZero(Check, *Next))
        storeOnEdge(Check, *Next, Slot);
    }
  return true;
}

bool bpf::linkSpills(MachineFunction &MF) {
  if (kernelHas(Capability::LinkedSpills))
    return false;
  return SpillLinker(MF).run();
}
