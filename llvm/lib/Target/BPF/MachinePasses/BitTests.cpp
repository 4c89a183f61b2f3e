//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Jumps on the bits themselves where their mask is used for nothing else:
//
//   r1 = r6; r1 &= 4; if r1 != 0 goto A    =>    if r6 & 4 goto A
//
// At such a jump newer verifiers forget all but the known bits of the register,
// and of every register and slot with the same scalar id. So it is used only
// for a value that has no other bounds, or no more use for them.
//
// The verifier also learns the tested bits. If it later relies on any of them,
// it keeps apart all the paths that the tests have made.
//
// Runs on SSA form.
//
//===----------------------------------------------------------------------===//

#include "Analysis/PointerKind.h"
#include "Kernel/ProgramTypes.h"
#include "Kernel/Symbols.h"
#include "MachinePasses/Branches.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/StackReaders.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/MachineCycleAnalysis.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-bit-tests"
ALWAYS_ENABLED_STATISTIC(NumTests, "Masks made bit tests");

/// Bounds the time that is spent on one jump.
static constexpr unsigned MostUsesVisited = 256;

namespace {
/// The registers that may have one scalar id.
struct Family {
  SmallSetVector<Register, 8> Members;
  bool HasBounds = false, NeedsBounds = false;
  unsigned NumTests = 0;
  uint64_t TestedBits = 0;
  /// Whether one test may decide another, or itself in the next round.
  bool IsTestedAgain = false;

  /// Notes that the id reaches a place that cannot be followed.
  void escape() { HasBounds = NeedsBounds = true; }
  bool multipliesPaths() const {
    constexpr unsigned FewTests = 2;
    return NumTests > FewTests && (IsTestedAgain || NeedsBounds);
  }
};

class BoundsOracle {
public:
  explicit BoundsOracle(MachineFunction &MF)
      : MF(MF), MRI(MF.getRegInfo()), Dominators(MF), Readers(MF) {
    Cycles.compute(MF);
  }

  /// Whether the verifier can do without the bounds of \p Tested from the end
  /// of \p MBB on.
  bool mayForget(Register Tested, const MachineBasicBlock &MBB);

private:
  void visitDefinition(const MachineInstr &Def, Family &F);
  void visitUse(const MachineOperand &Use, bool IsLater, Family &F);
  void visitTest(const MachineOperand &Use, Family &F);
  bool mayFill(const MachineInstr &Load);
  bool mayBeFilledFrom(const MachineInstr &Store);
  bool mayNeedBounds(const MachineOperand &Use);

  MachineFunction &MF;
  const MachineRegisterInfo &MRI;
  MachineDominatorTree Dominators;
  MachineCycleInfo Cycles;
  StackReaders Readers;
  PointerKinds Kinds;
  unsigned UsesVisited = 0;
};
} // namespace

/// Whether all that \p MI asks of its operands is their known bits.
static bool testsBits(const MachineInstr &MI) {
  InstrFacts Facts(MI);
  if (Facts.isComparison())
    return Facts.condition() == Condition::AnyBit;
  return Facts.is(AluOp::And) &&
         all_of(MI.getMF()->getRegInfo().use_nodbg_instructions(
                    MI.getOperand(0).getReg()),
                testsZero);
}

/// Whether the result of \p MI may keep the id of an operand. It does through
/// the addition of anything that the verifier knows to be a constant.
static bool keepsId(const MachineInstr &MI) {
  InstrFacts Facts(MI);
  if (MI.isCopy())
    return MI.getOperand(0).getReg().isVirtual() &&
           MI.getOperand(1).getReg().isVirtual();
  return MI.isPHI() ||
         (Facts.isAlu() &&
          is_contained({AluOp::Mov, AluOp::Add, AluOp::Sub}, Facts.aluOp()));
}

/// Whether the argument or result in \p Copy passes between this function and
/// one that the verifier follows it into.
static bool crossesFrames(const MachineInstr &Copy) {
  bool Receives = Copy.getOperand(1).getReg().isPhysical();
  const MachineInstr *Call = &Copy;
  while (Call && !Call->isCall() && !Call->isInlineAsm())
    Call = Receives ? Call->getPrevNode() : Call->getNextNode();
  if (!Call)
    return isWalkedWithCaller(Copy.getMF()->getFunction());
  const MachineOperand &Callee = Call->getOperand(0);
  return !Callee.isImm() &&
         !(Callee.isGlobal() && Callee.getGlobal()->isDeclaration());
}

/// The verifier keeps a register only at the start of a slot.
bool BoundsOracle::mayFill(const MachineInstr &Load) {
  if (!getBase(Load).isFI())
    return Kinds.getPossibleKinds(getAccessedPointer(Load))
        .contains(PointerKind::Stack);
  Align Known = MF.getFrameInfo().getObjectAlign(getBase(Load).getIndex());
  return isAligned(std::min(Known, Align(SlotSize)),
                   getDisplacement(Load).getImm());
}

bool BoundsOracle::mayBeFilledFrom(const MachineInstr &Store) {
  return mayFill(Store) &&
         (!getBase(Store).isFI() || Readers.mayReadBack(Store));
}

/// Whether \p Use leads to more than tests of bits and stores that are final.
bool BoundsOracle::mayNeedBounds(const MachineOperand &Use) {
  const MachineInstr &MI = *Use.getParent();
  InstrFacts Facts(MI);
  if (++UsesVisited > MostUsesVisited)
    return true;
  if (testsBits(MI))
    return false;
  if (Facts.accessesMemory())
    return &Use == &getBase(MI) || mayBeFilledFrom(MI);
  return !(Facts.isAlu() || keepsId(MI)) ||
         any_of(
             MRI.use_nodbg_operands(MI.getOperand(0).getReg()),
             [&](const MachineOperand &Next) { return mayNeedBounds(Next); });
}

void BoundsOracle::visitDefinition(const MachineInstr &Def, Family &F) {
  InstrFacts Facts(Def);
  if (Def.isMoveImmediate())
    return;
  if (keepsId(Def))
    for (const MachineOperand &Source : Def.all_uses())
      F.Members.insert(Source.getReg());
  else if (Def.isCopy()             ? crossesFrames(Def)
           : Facts.accessesMemory() ? mayFill(Def)
                                    : !Facts.isAlu())
    F.escape();
  // An argument has no bounds, and those of a load follow from its known bits.
  bool IsArgument = Def.isCopy() && Def.getOperand(1).getReg() != BPF::R0;
  F.HasBounds |= !Facts.isPlainLoad() && !Def.isPHI() && !IsArgument &&
                 !Facts.is(AluOp::Mov);
  // But a security hook is passed the result of those before it.
  if (Facts.isPlainLoad())
    if (auto Kind = getProgramKind(Def.getMF()->getFunction().getSection()))
      F.HasBounds |=
          Kind->Type == ProgramType::Lsm &&
          Kinds.getKind(getAccessedPointer(Def)) == PointerKind::Context;
}

void BoundsOracle::visitTest(const MachineOperand &Use, Family &F) {
  const MachineInstr &Test = *Use.getParent(), &Def = *getDefinition(Use);
  // The verifier knows a setting, so its tests make no paths.
  if (Def.mayLoad() && isFrozen(getAccessedPointer(Def)))
    return;
  const MachineOperand &Mask = Test.getOperand(Test.isBranch() ? 1 : 2);
  std::optional<int64_t> Bits;
  if (Mask.isImm())
    Bits = Mask.getImm();
  else if (const MachineInstr *Move = getDefinition(Mask))
    Bits = getMovedConstant(*Move);
  // A mask that is not known makes no bit test, but is decided like one.
  F.NumTests += Bits.has_value();
  const MachineCycle *Loop = Cycles.getCycle(Test.getParent());
  F.IsTestedAgain |= (F.TestedBits & Bits.value_or(-1)) ||
                     (Loop && !Loop->contains(Def.getParent()));
  F.TestedBits |= Bits.value_or(-1);
}

void BoundsOracle::visitUse(const MachineOperand &Use, bool IsLater,
                            Family &F) {
  const MachineInstr &MI = *Use.getParent();
  InstrFacts Facts(MI);
  if (keepsId(MI))
    F.Members.insert(MI.getOperand(0).getReg());
  else if (MI.isInlineAsm() || (MI.isCopy() && crossesFrames(MI)) ||
           (Facts.accessesMemory() && &Use != &getBase(MI) &&
            mayBeFilledFrom(MI)))
    F.escape();
  else if (IsLater && !F.NeedsBounds)
    F.NeedsBounds = mayNeedBounds(Use);
  if (testsBits(MI))
    visitTest(Use, F);
  else
    F.HasBounds |= Facts.isComparison();
}

bool BoundsOracle::mayForget(Register Tested, const MachineBasicBlock &MBB) {
  Family F;
  F.Members.insert(Tested);
  UsesVisited = 0;
  unsigned MemberUses = 0;
  for (size_t Next = 0; Next != F.Members.size(); ++Next) {
    Register Member = F.Members[Next];
    if (!Member.isVirtual() || !MRI.hasOneDef(Member))
      return false;
    visitDefinition(*MRI.getVRegDef(Member), F);
    for (const MachineOperand &Use : MRI.use_nodbg_operands(Member)) {
      visitUse(Use,
               Cycles.getCycle(&MBB) ||
                   !Dominators.dominates(Use.getParent()->getParent(), &MBB),
               F);
      if ((F.HasBounds && F.NeedsBounds) || ++MemberUses > MostUsesVisited)
        return false;
    }
  }
  return (!F.HasBounds || !F.NeedsBounds) && !F.multipliesPaths();
}

/// The AND of \p MBB whose result only its jump tests.
static MachineInstr *findMasking(MachineBasicBlock &MBB) {
  auto Jump = MBB.getFirstTerminator();
  if (Jump == MBB.end() || !testsZero(*Jump))
    return nullptr;
  MachineInstr *And = getDefinition(Jump->getOperand(0));
  if (!And || And->getParent() != &MBB || !InstrFacts(*And).is(AluOp::And) ||
      !MBB.getParent()->getRegInfo().hasOneNonDBGUse(
          Jump->getOperand(0).getReg()))
    return nullptr;
  // No loader patches a jump, and the verifier follows a bit test only if it
  // knows the mask.
  const MachineInstr *Mask = getDefinition(And->getOperand(2));
  return And->getOperand(2).isImm() || (Mask && getMovedConstant(*Mask))
             ? And
             : nullptr;
}

static void jumpOnBits(MachineInstr &And, BlockEnd End) {
  noteRewrite(NumTests, And);
  MachineBasicBlock &MBB = *And.getParent();
  InstrFacts Test(*MBB.getFirstTerminator()), Masking(And);
  End.Cond = {MachineOperand::CreateImm(getJumpOpcode(
                  Condition::AnyBit, Masking.is32() || Test.is32(),
                  Masking.hasImmediate())),
              And.getOperand(1), And.getOperand(2)};
  if (Test.condition() == Condition::EQ)
    std::swap(End.Taken, End.Otherwise);
  End.write(MBB);
  eraseIfUnused(And.getOperand(0).getReg(), MBB.getParent()->getRegInfo());
}

bool bpf::useBitTests(MachineFunction &MF) {
  // Kernels without 32-bit jumps do not follow a bit test of a constant.
  if (!getSubtarget(MF).hasJmp32())
    return false;
  writeOutJumps(MF);
  std::optional<BoundsOracle> Oracle;
  for (MachineBasicBlock &MBB : MF) {
    MachineInstr *And = findMasking(MBB);
    std::optional<BlockEnd> End = And ? BlockEnd::of(MBB) : std::nullopt;
    if (End && (Oracle ? *Oracle : Oracle.emplace(MF))
                   .mayForget(And->getOperand(1).getReg(), MBB))
      jumpOnBits(*And, *End);
  }
  return true;
}
