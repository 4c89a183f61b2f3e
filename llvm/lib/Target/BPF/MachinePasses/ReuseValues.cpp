//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// After allocation, follows which registers and spill slots hold equal values,
// across blocks. It deletes an instruction whose result is already in place,
// copies a value in preference to loading or building it again, reads the
// original in preference to its copy, and deletes what that leaves unused.
//
// A register that has been compared is no longer equal to its copies where the
// verifier may know more of it than of them.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Symbols.h"
#include "MachinePasses/Liveness.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineLoopInfo.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-reuse-values"
ALWAYS_ENABLED_STATISTIC(NumInPlace, "Results that were in place");
ALWAYS_ENABLED_STATISTIC(NumCopied, "Values copied from a register");
ALWAYS_ENABLED_STATISTIC(NumUnused, "Unused results removed");

namespace {
/// Equal numbers are equal values.
using ValueNumber = unsigned;

struct Contents {
  std::array<ValueNumber, NumAllocatable> Regs{};
  /// When each register got its value. The oldest holder is preferred, which
  /// leaves the newer ones unused.
  std::array<unsigned, NumAllocatable> Since{};
  /// By displacement.
  SmallDenseMap<int64_t, ValueNumber, 4> Slots;

  std::optional<unsigned> findOldest(ValueNumber Value) const {
    std::optional<unsigned> Oldest;
    for (unsigned N = 0; N != NumAllocatable; ++N)
      if (Regs[N] == Value && (!Oldest || Since[N] < Since[*Oldest]))
        Oldest = N;
    return Oldest;
  }
};

class ValueReuser {
public:
  explicit ValueReuser(MachineFunction &MF)
      : MF(MF), TII(*getSubtarget(MF).getInstrInfo()), Dominators(MF),
        Loops(Dominators), AtEnd(MF.getNumBlockIDs()) {}
  void run();

private:
  Contents join(MachineBasicBlock &MBB);
  void meet(Contents &Now, const Contents &Other);
  void forget(Contents &Now, RegSet Regs);
  RegSet getWritesIn(const MachineLoop &Loop);
  void visit(MachineInstr &MI, Contents &Now);
  void readOldest(MachineInstr &MI, const Contents &Now);
  std::optional<ValueNumber> evaluate(const MachineInstr &MI, Contents &Now);
  /// Of an address, or of what the opcode \p Load reads there.
  ValueNumber name(const void *Base, int64_t Offset, unsigned Load = 0) {
    auto [It, IsNew] = Named.try_emplace({Base, Offset, Load}, Next);
    Next += IsNew;
    return It->second;
  }

  MachineFunction &MF;
  const BPFInstrInfo &TII;
  MachineDominatorTree Dominators;
  MachineLoopInfo Loops;
  SmallVector<std::optional<Contents>, 0> AtEnd;
  DenseMap<std::tuple<const void *, int64_t, unsigned>, ValueNumber> Named;
  ValueNumber Next = 1;
};
} // namespace

void ValueReuser::forget(Contents &Now, RegSet Regs) {
  for (unsigned N = 0; N != NumAllocatable; ++N)
    if (Regs >> N & 1)
      Now.Since[N] = Now.Regs[N] = Next++;
}

/// Two places stay equal if they are equal on both paths.
void ValueReuser::meet(Contents &Now, const Contents &Other) {
  SmallDenseMap<std::pair<ValueNumber, ValueNumber>, ValueNumber, 16> Merged;
  auto Merge = [&](ValueNumber &Mine, ValueNumber Theirs) {
    if (Mine != Theirs)
      Mine = Merged.try_emplace({Mine, Theirs}, Next++).first->second;
  };
  for (unsigned N = 0; N != NumAllocatable; ++N) {
    Merge(Now.Regs[N], Other.Regs[N]);
    Now.Since[N] = std::max(Now.Since[N], Other.Since[N]);
  }
  for (auto &[Offset, Value] : Now.Slots)
    Merge(Value, Other.Slots.lookup_or(Offset, Next++));
}

RegSet ValueReuser::getWritesIn(const MachineLoop &Loop) {
  RegSet Writes = 0;
  for (const MachineBasicBlock *MBB : Loop.blocks())
    for (const MachineInstr &MI : *MBB)
      Writes |= getWrites(MI);
  return Writes;
}

Contents ValueReuser::join(MachineBasicBlock &MBB) {
  constexpr RegSet All = ~0U;
  std::optional<Contents> Now;
  RegSet Unknown =
      MBB.isEntryBlock() || MBB.isInlineAsmBrIndirectTarget() ? All : 0;
  const MachineLoop *Loop =
      Loops.isLoopHeader(&MBB) ? Loops.getLoopFor(&MBB) : nullptr;
  for (MachineBasicBlock *Pred : MBB.predecessors()) {
    const std::optional<Contents> &Other = AtEnd[Pred->getNumber()];
    if (Other && Now)
      meet(*Now, *Other);
    else if (Other)
      Now = Other;
    else if (!Loop || !Loop->contains(Pred))
      Unknown = All;
  }
  if (!Now)
    Now.emplace();
  if (Loop || Unknown)
    Now->Slots.clear();
  forget(*Now, Unknown | (Loop ? getWritesIn(*Loop) : 0));
  return std::move(*Now);
}

static bool readsFrozenData(const MachineInstr &MI) {
  return InstrFacts(MI).isPlainLoad() && MI.hasOneMemOperand() &&
         isFrozen(getAccessedPointer(MI)) && !carriesRelocation(MI);
}

/// The value of the result, if \p MI only moves or names one.
std::optional<ValueNumber> ValueReuser::evaluate(const MachineInstr &MI,
                                                 Contents &Now) {
  if (std::optional<int64_t> Constant = getMovedConstant(MI))
    return name(nullptr, *Constant);
  if (MI.isMoveImmediate() && MI.getOperand(1).isGlobal())
    return name(MI.getOperand(1).getGlobal(), MI.getOperand(1).getOffset());
  if (MI.getOpcode() == BPF::FRAME_ADDRESS)
    return name(&MF, getDisplacement(MI).getImm());
  if (MI.isMoveReg() && toRegSet(MI.getOperand(1).getReg()))
    return Now.Regs[getRegNumber(MI.getOperand(1).getReg())];
  if (readsFrozenData(MI))
    return name(getAccessedPointer(MI), MI.memoperands().front()->getOffset(),
                MI.getOpcode());
  int FI = 0;
  if (TII.isLoadFromStackSlotPostFE(MI, FI))
    return Now.Slots.try_emplace(getDisplacement(MI).getImm(), Next++)
        .first->second;
  return std::nullopt;
}

void ValueReuser::readOldest(MachineInstr &MI, const Contents &Now) {
  if (MI.isInlineAsm())
    return;
  for (MachineOperand &Use : MI.explicit_uses()) {
    if (!Use.isReg() || Use.isTied() || Use.isUndef() ||
        !toRegSet(Use.getReg()))
      continue;
    if (auto Oldest = Now.findOldest(Now.Regs[getRegNumber(Use.getReg())]))
      Use.setReg(getRegister(*Oldest));
  }
}

void ValueReuser::visit(MachineInstr &MI, Contents &Now) {
  if (RegSet Bounded = getBoundedAlone(MI))
    forget(Now, findLiveOut(*MI.getParent(), Bounded));
  readOldest(MI, Now);
  int FI = 0;
  if (Register Spilled = TII.isStoreToStackSlotPostFE(MI, FI)) {
    ValueNumber Value =
        toRegSet(Spilled) ? Now.Regs[getRegNumber(Spilled)] : Next++;
    Now.Slots[getDisplacement(MI).getImm()] = Value;
    return;
  }

  std::optional<ValueNumber> Value = evaluate(MI, Now);
  if (!Value || !toRegSet(MI.getOperand(0).getReg()))
    return forget(Now, getWrites(MI));
  Register Dst = MI.getOperand(0).getReg();
  if (Now.Regs[getRegNumber(Dst)] == *Value) {
    noteRewrite(NumInPlace, MI);
    MI.eraseFromParent();
    return;
  }
  if (std::optional<unsigned> Holder = Now.findOldest(*Value);
      Holder && (MI.mayLoad() || TII.getInstSizeInBytes(MI) > SlotSize)) {
    noteRewrite(NumCopied, MI);
    buildBefore(MI, BPF::MOV_rr, Dst).addReg(getRegister(*Holder));
    MI.eraseFromParent();
  }
  Now.Regs[getRegNumber(Dst)] = *Value;
  Now.Since[getRegNumber(Dst)] = Next++;
}

void ValueReuser::run() {
  for (MachineBasicBlock *MBB :
       ReversePostOrderTraversal<MachineFunction *>(&MF)) {
    Contents Now = join(*MBB);
    for (MachineInstr &MI : make_early_inc_range(*MBB))
      if (!MI.isDebugInstr())
        visit(MI, Now);
    AtEnd[MBB->getNumber()] = std::move(Now);
  }
}

/// Whether \p MI has no effect besides setting its result.
static bool onlyComputes(const MachineInstr &MI, const BPFInstrInfo &TII) {
  int FI = 0;
  return (InstrFacts(MI).isAlu() || MI.getDesc().isRematerializable() ||
          MI.isKill() || TII.isLoadFromStackSlotPostFE(MI, FI)) &&
         toRegSet(MI.getOperand(0).getReg());
}

/// Returns whether it has removed a spill, which may leave more unused.
static bool removeUnused(MachineFunction &MF) {
  const BPFInstrInfo &TII = *getSubtarget(MF).getInstrInfo();
  // Successors are cleaned first, so only a jump back needs the full analysis.
  SmallVector<std::optional<RegSet>> LiveIn(MF.getNumBlockIDs());
  std::optional<Liveness> Solved;
  auto GetLiveOut = [&](const MachineBasicBlock &MBB) {
    RegSet Out = 0;
    for (const MachineBasicBlock *Succ : MBB.successors())
      if (std::optional<RegSet> In = LiveIn[Succ->getNumber()])
        Out |= *In;
      else
        Out |= (Solved ? *Solved : Solved.emplace(MF)).in(*Succ);
    return Out;
  };

  SmallDenseSet<int64_t, 16> Reloaded;
  SmallVector<MachineInstr *> Spills;
  for (MachineBasicBlock *MBB : post_order(&MF)) {
    RegSet Out = GetLiveOut(*MBB), Regs = Out;
    for (MachineInstr &MI : make_early_inc_range(reverse(*MBB))) {
      if (MI.isDebugInstr())
        continue;
      if (MI.getOpcode() == TargetOpcode::INLINEASM_BR)
        Regs |= Out;
      if (!(getWrites(MI) & Regs) && onlyComputes(MI, TII)) {
        noteRewrite(NumUnused, MI);
        eraseDefinition(MI);
        continue;
      }
      Regs = getLiveBefore(MI, Regs);
      int FI = 0;
      if (TII.isLoadFromStackSlotPostFE(MI, FI))
        Reloaded.insert(getDisplacement(MI).getImm());
      else if (TII.isStoreToStackSlotPostFE(MI, FI))
        Spills.push_back(&MI);
    }
    LiveIn[MBB->getNumber()] = Regs;
  }
  erase_if(Spills, [&](MachineInstr *Spill) {
    return Reloaded.contains(getDisplacement(*Spill).getImm());
  });
  for (MachineInstr *Spill : Spills)
    Spill->eraseFromParent();
  return !Spills.empty();
}

bool bpf::reuseValues(MachineFunction &MF) {
  ValueReuser(MF).run();
  if (removeUnused(MF))
    removeUnused(MF);
  return true;
}
