//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Copies, spills and branches, for LLVM's generic passes and for ours.
//
//===----------------------------------------------------------------------===//

#include "Machine/BPFInstrInfo.h"
#include "Compat/MC.h"
#include "Machine/BPFSubtarget.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/Target/TargetMachine.h"

#define GET_INSTRINFO_CTOR_DTOR
#include "BPFGenInstrInfo.inc"
#include "Machine/InstrFlags.h"

using namespace llvm;
using namespace llvm::bpf;

// Half of the real reach, because the kernel adds instructions when it loads.
static cl::opt<int>
    FarJumpBound("gotol-abs-low-bound", cl::init(INT16_MAX / 2),
                 cl::desc("BPF: use gotol beyond this many slots"));

BPFInstrInfo::BPFInstrInfo(const BPFSubtarget &STI, const BPFRegisterInfo &TRI)
    : BPFGenInstrInfo(STI, TRI), STI(STI) {}

std::pair<unsigned, int64_t>
BPFInstrInfo::getConstantMove(int64_t Value) const {
  if (isInt<32>(Value))
    return {BPF::MOV_ri, Value};
  if (isUInt<32>(Value) && STI.hasAlu32())
    return {BPF::MOV32_ri, SignExtend64<32>(Value)};
  return {BPF::LD_imm64, Value};
}

void BPFInstrInfo::buildClearRegister(Register Reg, MachineBasicBlock &MBB,
                                      MachineBasicBlock::iterator MI,
                                      DebugLoc &DL, bool) const {
  BuildMI(MBB, MI, DL, get(BPF::MOV_ri), Reg).addImm(0);
}

void BPFInstrInfo::copyPhysReg(MachineBasicBlock &MBB,
                               MachineBasicBlock::iterator MI,
                               const DebugLoc &DL, Register DestReg,
                               Register SrcReg, bool KillSrc, bool,
                               bool) const {
  const BPFRegisterInfo &Regs = *STI.getRegisterInfo();
  BuildMI(MBB, MI, DL, get(BPF::MOV_rr), Regs.getWholeRegister(DestReg))
      .addReg(Regs.getWholeRegister(SrcReg), getKillRegState(KillSrc));
}

std::optional<DestSourcePair>
BPFInstrInfo::isCopyInstrImpl(const MachineInstr &MI) const {
  if (!MI.isMoveReg())
    return std::nullopt;
  return DestSourcePair(MI.getOperand(0), MI.getOperand(1));
}

static MachineMemOperand *getSlotOperand(MachineFunction &MF, int FI,
                                         MachineMemOperand::Flags Flags) {
  return MF.getMachineMemOperand(MachinePointerInfo::getFixedStack(MF, FI),
                                 Flags, SlotSize, Align(SlotSize));
}

void BPFInstrInfo::storeRegToStackSlot(MachineBasicBlock &MBB,
                                       MachineBasicBlock::iterator MI,
                                       Register SrcReg, bool IsKill, int FI,
                                       const TargetRegisterClass *, Register,
                                       MachineInstr::MIFlag) const {
  BuildMI(MBB, MI, DebugLoc(), get(BPF::STX64))
      .addReg(SrcReg, getKillRegState(IsKill))
      .addFrameIndex(FI)
      .addImm(0)
      .addMemOperand(
          getSlotOperand(*MBB.getParent(), FI, MachineMemOperand::MOStore));
}

void BPFInstrInfo::loadRegFromStackSlot(MachineBasicBlock &MBB,
                                        MachineBasicBlock::iterator MI,
                                        Register DestReg, int FI,
                                        const TargetRegisterClass *, Register,
                                        unsigned, MachineInstr::MIFlag) const {
  BuildMI(MBB, MI, MBB.findDebugLoc(MI), get(BPF::LDX64), DestReg)
      .addFrameIndex(FI)
      .addImm(0)
      .addMemOperand(
          getSlotOperand(*MBB.getParent(), FI, MachineMemOperand::MOLoad));
}

/// The data register, if \p MI is \p Opcode on the start of a stack object.
static Register matchSlotAccess(const MachineInstr &MI, unsigned Opcode,
                                int &FI) {
  if (MI.getOpcode() != Opcode || !getBase(MI).isFI() ||
      !getDisplacement(MI).isImm() || getDisplacement(MI).getImm() != 0 ||
      MI.hasOrderedMemoryRef())
    return Register();
  FI = getBase(MI).getIndex();
  return MI.getOperand(0).getReg();
}

/// The same once the frame is laid out, and only the memory operand knows.
static Register matchFinalSlotAccess(const MachineInstr &MI, unsigned Opcode,
                                     int &FI) {
  if (MI.getOpcode() != Opcode || !MI.hasOneMemOperand())
    return Register();
  const auto *Slot = dyn_cast_or_null<FixedStackPseudoSourceValue>(
      MI.memoperands().front()->getPseudoValue());
  if (!Slot ||
      !MI.getMF()->getFrameInfo().isSpillSlotObjectIndex(Slot->getFrameIndex()))
    return Register();
  FI = Slot->getFrameIndex();
  return MI.getOperand(0).getReg();
}

Register BPFInstrInfo::isLoadFromStackSlot(const MachineInstr &MI,
                                           int &FI) const {
  return matchSlotAccess(MI, BPF::LDX64, FI);
}

Register BPFInstrInfo::isStoreToStackSlot(const MachineInstr &MI,
                                          int &FI) const {
  return matchSlotAccess(MI, BPF::STX64, FI);
}

Register BPFInstrInfo::isLoadFromStackSlotPostFE(const MachineInstr &MI,
                                                 int &FI) const {
  return matchFinalSlotAccess(MI, BPF::LDX64, FI);
}

Register BPFInstrInfo::isStoreToStackSlotPostFE(const MachineInstr &MI,
                                                int &FI) const {
  return matchFinalSlotAccess(MI, BPF::STX64, FI);
}

bool BPFInstrInfo::findCommutedOpIndices(const MachineInstr &MI,
                                         unsigned &First,
                                         unsigned &Second) const {
  if (MI.getFlag(KeepsOperandOrder))
    return false;
  // To weigh an operand that came from a call, the two-address pass visits
  // every call in the function. bpf-delay-updates has chosen a good order.
  constexpr unsigned ManyValues = 2000;
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  if (MRI.getNumVirtRegs() > ManyValues &&
      any_of(MI.all_uses(), [&](const MachineOperand &Use) {
        const MachineOperand *Def =
            Use.getReg().isVirtual() ? MRI.getOneDef(Use.getReg()) : nullptr;
        return Def && Def->getParent()->isCopy() &&
               Def->getParent()->getOperand(1).getReg() == BPF::R0;
      }))
    return false;
  return TargetInstrInfo::findCommutedOpIndices(MI, First, Second);
}

bool BPFInstrInfo::shouldSink(const MachineInstr &MI) const {
  // LLVM takes note of a store only if it is allowed to try sinking it, and
  // would else move loads past it.
  if (bool SawStore = false; !MI.isSafeToMove(SawStore))
    return true;
  // Sinking into an edge makes a block, which costs a `goto`.
  if (MI.getNumExplicitDefs() != 1 || !MI.getOperand(0).getReg().isVirtual())
    return true;
  return !all_of(
      MI.getMF()->getRegInfo().use_nodbg_operands(MI.getOperand(0).getReg()),
      [&](const MachineOperand &Use) {
        const MachineInstr &User = *Use.getParent();
        return User.isPHI() &&
               User.getOperand(Use.getOperandNo() + 1).getMBB() ==
                   MI.getParent();
      });
}

unsigned BPFInstrInfo::getInstSizeInBytes(const MachineInstr &MI) const {
  if (MI.isInlineAsm())
    return getInlineAsmLength(
        MI.getOperand(0).getSymbolName(),
        compat::deref(MI.getMF()->getTarget().getMCAsmInfo()));
  return MI.isCopy() ? SlotSize : MI.getDesc().getSize();
}

MachineBasicBlock *
BPFInstrInfo::getBranchDestBlock(const MachineInstr &MI) const {
  return MI.getOperand(MI.getNumExplicitOperands() - 1).getMBB();
}

bool BPFInstrInfo::isBranchOffsetInRange(unsigned Opcode, int64_t Bytes) const {
  int64_t Slots = Bytes / SlotSize - 1;
  // Branch relaxation needs a jump to hop over the `gotol` that it adds.
  return Opcode == BPF::GOTOL ||
         std::abs(Slots) <= std::clamp<int64_t>(FarJumpBound, 1, INT16_MAX);
}

void BPFInstrInfo::insertIndirectBranch(MachineBasicBlock &MBB,
                                        MachineBasicBlock &Target,
                                        MachineBasicBlock &, const DebugLoc &DL,
                                        int64_t, RegScavenger *) const {
  BuildMI(&MBB, DL, get(BPF::GOTOL)).addMBB(&Target);
}

bool BPFInstrInfo::analyzeBranch(MachineBasicBlock &MBB,
                                 MachineBasicBlock *&TBB,
                                 MachineBasicBlock *&FBB,
                                 SmallVectorImpl<MachineOperand> &Cond,
                                 bool) const {
  TBB = FBB = nullptr;
  Cond.clear();
  for (MachineInstr &MI : MBB.terminators()) {
    if (MI.isDebugInstr())
      continue;
    if (!TBB && InstrFacts(MI).isComparison()) {
      TBB = getBranchDestBlock(MI);
      Cond.append({MachineOperand::CreateImm(MI.getOpcode()), MI.getOperand(0),
                   MI.getOperand(1)});
    } else if (MI.getOpcode() == BPF::GOTO && !FBB && (!TBB || !Cond.empty())) {
      (TBB ? FBB : TBB) = getBranchDestBlock(MI);
    } else {
      return true;
    }
  }
  return false;
}

unsigned BPFInstrInfo::removeBranch(MachineBasicBlock &MBB,
                                    int *BytesRemoved) const {
  unsigned Count = 0;
  for (MachineInstr &MI : make_early_inc_range(MBB.terminators()))
    if (MI.isBranch() && !MI.isIndirectBranch()) {
      MI.eraseFromParent();
      ++Count;
    }
  if (BytesRemoved)
    *BytesRemoved = static_cast<int>(Count * SlotSize);
  return Count;
}

unsigned BPFInstrInfo::insertBranch(MachineBasicBlock &MBB,
                                    MachineBasicBlock *TBB,
                                    MachineBasicBlock *FBB,
                                    ArrayRef<MachineOperand> Cond,
                                    const DebugLoc &DL, int *BytesAdded) const {
  if (Cond.empty())
    BuildMI(&MBB, DL, get(BPF::GOTO)).addMBB(TBB);
  else
    BuildMI(&MBB, DL, get(Cond[0].getImm())).add(Cond.drop_front()).addMBB(TBB);
  if (FBB)
    BuildMI(&MBB, DL, get(BPF::GOTO)).addMBB(FBB);
  unsigned Count = FBB ? 2 : 1;
  if (BytesAdded)
    *BytesAdded = static_cast<int>(Count * SlotSize);
  return Count;
}

bool BPFInstrInfo::reverseBranchCondition(
    SmallVectorImpl<MachineOperand> &Cond) const {
  InstrFacts Jump(get(Cond[0].getImm()));
  std::optional<Condition> Inverse = invert(Jump.condition());
  if (!Inverse)
    return true;
  if (isLessThan(*Inverse) && !STI.hasJmpExt())
    return true;
  Cond[0].setImm(getJumpOpcode(*Inverse, Jump.is32(), Jump.hasImmediate()));
  return false;
}
