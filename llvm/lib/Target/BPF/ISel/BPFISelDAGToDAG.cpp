//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Instruction selection: addresses, constants, comparisons, atomics and the
// intrinsics. The rest is in Patterns.td.
//
//===----------------------------------------------------------------------===//

#include "ISel/BPFISelLowering.h"
#include "ISel/ISel.h"
#include "Support/Diagnostics.h"
#include "Support/Remedies.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/SDPatternMatch.h"
#include "llvm/CodeGen/SelectionDAGISel.h"
#include "llvm/IR/IntrinsicsBPF.h"
#include "llvm/Target/TargetMachine.h"

#define DEBUG_TYPE "bpf-isel"

using namespace llvm;
using namespace llvm::bpf;

namespace {

class BPFDAGToDAGISel final : public SelectionDAGISel {
public:
  explicit BPFDAGToDAGISel(TargetMachine &TM)
      : SelectionDAGISel(TM, TM.getOptLevel()) {}

  bool runOnMachineFunction(MachineFunction &MF) override {
    Subtarget = &MF.getSubtarget<BPFSubtarget>();
    bool Changed = SelectionDAGISel::runOnMachineFunction(MF);
    copyOutputsAfterJumps(MF);
    return Changed;
  }

private:
#include "BPFGenDAGISel.inc"

  struct Jump {
    unsigned Opcode;
    SDValue LHS, RHS;
  };

  void Select(SDNode *N) override;
  bool SelectInlineAsmMemoryOperand(const SDValue &Address,
                                    InlineAsm::ConstraintCode,
                                    std::vector<SDValue> &Operands) override;

  bool isAddition(SDNode &Or) const;
  bool selectAddress(SDValue Address, SDValue &Base, SDValue &Displacement);
  bool trySelectFrameAddress(SDNode *N);
  void selectConstant(ConstantSDNode *N);
  void selectBlockAddress(BlockAddressSDNode *N);
  Jump chooseJump(SDValue Code, SDValue LHS, SDValue RHS);
  void selectAtomic(AtomicSDNode *N);
  void selectCompareExchange(AtomicSDNode *N);
  bool trySelectIntrinsic(SDNode *N);
  void selectPacketLoad(SDNode *N, unsigned Absolute, unsigned Indirect);

  SDValue getImmediate(int64_t Value, SDNode *For) {
    return CurDAG->getSignedTargetConstant(Value, SDLoc(For), MVT::i64);
  }
  void refuse(SDNode *N, const Twine &Message) {
    reportError(MF->getFunction(), N->getDebugLoc(), Message);
  }
  void replaceWithResultInR0(SDNode *N, SDNode *Producer);

  const BPFSubtarget *Subtarget = nullptr;
};

struct BPFISelLegacy final : SelectionDAGISelLegacy {
  static char ID;
  explicit BPFISelLegacy(TargetMachine &TM)
      : SelectionDAGISelLegacy(ID, std::make_unique<BPFDAGToDAGISel>(TM)) {}
};

} // namespace

char BPFISelLegacy::ID = 0;

void bpf::registerISelPass(PassRegistry &Registry) {
  static const PassInfo Info("BPF instruction selection", DEBUG_TYPE,
                             &BPFISelLegacy::ID, nullptr, false, false);
  Registry.registerPass(Info);
}

FunctionPass *bpf::createISelPass(TargetMachine &TM) {
  return new BPFISelLegacy(TM);
}

bool BPFDAGToDAGISel::isAddition(SDNode &Or) const {
  if (isa<ConstantSDNode>(Or.getOperand(1)))
    return Or.getFlags().hasDisjoint();
  return (Or.getFlags().hasDisjoint() ||
          CurDAG->haveNoCommonBitsSet(Or.getOperand(0), Or.getOperand(1))) &&
         !(needs(MF->getFunction(), Remedy::KeepOr) &&
           CurDAG->computeKnownBits({&Or, 0}).countMaxActiveBits() <= 32);
}

bool BPFDAGToDAGISel::selectAddress(SDValue Address, SDValue &Base,
                                    SDValue &Displacement) {
  int64_t Offset = 0;
  while (CurDAG->isBaseWithConstantOffset(Address)) {
    int64_t More = Address.getConstantOperandAPInt(1).getSExtValue();
    if (!isInt<16>(More) || !isInt<16>(Offset + More))
      break;
    Offset += More;
    Address = Address.getOperand(0);
  }
  // The object's own offset is negative, and has yet to be added.
  const auto *Object = dyn_cast<FrameIndexSDNode>(Address);
  Base = Object && Offset >= 0
             ? CurDAG->getTargetFrameIndex(Object->getIndex(), MVT::i64)
             : Address;
  Displacement = getImmediate(Offset, Address.getNode());
  return true;
}

bool BPFDAGToDAGISel::SelectInlineAsmMemoryOperand(
    const SDValue &Address, InlineAsm::ConstraintCode,
    std::vector<SDValue> &Operands) {
  SDValue Base, Displacement;
  selectAddress(Address, Base, Displacement);
  Operands.insert(Operands.end(), {Base, Displacement});
  return false;
}

bool BPFDAGToDAGISel::trySelectFrameAddress(SDNode *N) {
  SDValue Object(N, 0);
  int64_t Offset = 0;
  if (CurDAG->isBaseWithConstantOffset(Object)) {
    Offset = N->getConstantOperandAPInt(1).getSExtValue();
    Object = N->getOperand(0);
  }
  const auto *Index = dyn_cast<FrameIndexSDNode>(Object);
  if (!Index || !isInt<31>(Offset))
    return false;
  CurDAG->SelectNodeTo(N, BPF::FRAME_ADDRESS, MVT::i64,
                       CurDAG->getTargetFrameIndex(Index->getIndex(), MVT::i64),
                       getImmediate(Offset, N));
  return true;
}

void BPFDAGToDAGISel::selectConstant(ConstantSDNode *N) {
  EVT VT = N->getValueType(0);
  auto [Opcode, Immediate] =
      Subtarget->getInstrInfo()->getConstantMove(N->getSExtValue());
  if (VT == MVT::i32)
    Opcode = BPF::MOV32_ri;
  ReplaceNode(N, CurDAG->getMachineNode(Opcode, SDLoc(N), VT,
                                        getImmediate(Immediate, N)));
}

static Condition getCondition(ISD::CondCode Code) {
  switch (Code) {
  case ISD::SETEQ:
    return Condition::EQ;
  case ISD::SETNE:
    return Condition::NE;
  case ISD::SETUGT:
    return Condition::UGT;
  case ISD::SETUGE:
    return Condition::UGE;
  case ISD::SETULT:
    return Condition::ULT;
  case ISD::SETULE:
    return Condition::ULE;
  case ISD::SETGT:
    return Condition::SGT;
  case ISD::SETGE:
    return Condition::SGE;
  case ISD::SETLT:
    return Condition::SLT;
  case ISD::SETLE:
    return Condition::SLE;
  default:
    llvm_unreachable("not an integer comparison");
  }
}

/// The immediate that can stand for \p Value, if any.
static std::optional<int64_t> asImmediate(SDValue Value) {
  if (Value.getOpcode() == BPFISD::OPAQUE)
    Value = Value.getOperand(0);
  const auto *Constant = dyn_cast<ConstantSDNode>(Value);
  if (!Constant || !isInt<32>(Constant->getSExtValue()))
    return std::nullopt;
  return Constant->getSExtValue();
}

BPFDAGToDAGISel::Jump BPFDAGToDAGISel::chooseJump(SDValue Code, SDValue LHS,
                                                  SDValue RHS) {
  using namespace SDPatternMatch;
  Condition Cond = getCondition(cast<CondCodeSDNode>(Code)->get());
  if (asImmediate(LHS)) {
    std::swap(LHS, RHS);
    Cond = swapOperands(Cond);
  }
  bool Is32 = LHS.getValueType() == MVT::i32;
  // The verifier does not know that a `bool` is at most 1, so two tests of one
  // agree only if both compare it with zero.
  if ((Cond == Condition::EQ || Cond == Condition::NE) && isOneConstant(RHS) &&
      CurDAG->computeKnownBits(LHS).countMaxActiveBits() <= 1)
    return {getJumpOpcode(Cond == Condition::EQ ? Condition::NE : Condition::EQ,
                          Is32, /*IsImmediate=*/true),
            LHS, getImmediate(0, RHS.getNode())};
  // The mask for the sign of an `int` would take a 64-bit load, and teach the
  // verifier nothing.
  if (SDValue Whole;
      (Cond == Condition::EQ || Cond == Condition::NE) && isNullConstant(RHS) &&
      !Is32 &&
      sd_match(LHS, m_OneUse(m_And(m_Value(Whole), m_SpecificInt(1U << 31))))) {
    Cond = Cond == Condition::EQ ? Condition::SGE : Condition::SLT;
    bool IsExtended = CurDAG->ComputeNumSignBits(Whole) > 32;
    Is32 = !IsExtended && MF->getSubtarget<BPFSubtarget>().hasJmp32();
    LHS = IsExtended || Is32
              ? Whole
              : SDValue(CurDAG->getMachineNode(BPF::LSH_ri, SDLoc(LHS),
                                               MVT::i64, Whole,
                                               getImmediate(32, LHS.getNode())),
                        0);
  }
  std::optional<int64_t> Immediate = asImmediate(RHS);
  return {getJumpOpcode(Cond, Is32, Immediate.has_value()), LHS,
          Immediate ? getImmediate(*Immediate, RHS.getNode()) : RHS};
}

namespace {
/// The instructions for one atomic operation, by width.
struct AtomicForms {
  unsigned Fetch32, Fetch64, Lock32 = 0, Lock64 = 0;
};
} // namespace

static std::optional<AtomicForms> getAtomicForms(unsigned Operation) {
  using namespace BPF;
  switch (Operation) {
  case ISD::ATOMIC_LOAD_ADD:
  case ISD::ATOMIC_LOAD_SUB:
    return AtomicForms{FETCH_ADD32, FETCH_ADD64, LOCK_ADD32, LOCK_ADD64};
  case ISD::ATOMIC_LOAD_AND:
    return AtomicForms{FETCH_AND32, FETCH_AND64, LOCK_AND32, LOCK_AND64};
  case ISD::ATOMIC_LOAD_OR:
    return AtomicForms{FETCH_OR32, FETCH_OR64, LOCK_OR32, LOCK_OR64};
  case ISD::ATOMIC_LOAD_XOR:
    return AtomicForms{FETCH_XOR32, FETCH_XOR64, LOCK_XOR32, LOCK_XOR64};
  case ISD::ATOMIC_SWAP:
    return AtomicForms{XCHG32, XCHG64};
  default:
    return std::nullopt;
  }
}

/// The instruction for an atomic load, store or read-modify-write, or 0.
static unsigned chooseAtomic(const AtomicSDNode &N, const BPFSubtarget &STI) {
  unsigned Bytes = N.getMemoryVT().getStoreSize();
  bool IsRelaxed = !isStrongerThanMonotonic(N.getMergedOrdering());
  bool IsLoad = N.getOpcode() == ISD::ATOMIC_LOAD;
  if (IsLoad || N.getOpcode() == ISD::ATOMIC_STORE) {
    if (IsRelaxed)
      return IsLoad ? getLoadOpcode(Bytes) : getStoreOpcode(Bytes, false);
    if (!STI.hasLoadAcqStoreRel() ||
        N.getMergedOrdering() == AtomicOrdering::SequentiallyConsistent)
      return 0;
    return getOrderedAccessOpcode(Bytes, IsLoad);
  }

  std::optional<AtomicForms> Forms = getAtomicForms(N.getOpcode());
  if (!Forms || Bytes < 4)
    return 0;
  // Only the fetching form is ordered, but the kernels that need v1 or v2 may
  // know no atomic besides `lock +=`.
  bool IsOldAdd = !STI.hasJmp32() && Forms->Lock32 == BPF::LOCK_ADD32 &&
                  (N.getOpcode() == ISD::ATOMIC_LOAD_ADD || Bytes == 4);
  if (Forms->Lock32 && !N.hasAnyUseOfValue(0) && (IsRelaxed || IsOldAdd))
    return Bytes == 4 ? Forms->Lock32 : Forms->Lock64;
  return Bytes == 4 ? Forms->Fetch32 : Forms->Fetch64;
}

void BPFDAGToDAGISel::selectAtomic(AtomicSDNode *N) {
  bool IsLoad = N->getOpcode() == ISD::ATOMIC_LOAD;
  unsigned Opcode = chooseAtomic(*N, *Subtarget);
  if (!Opcode) {
    refuse(N, "this CPU has no instruction for this atomic operation");
    Opcode = IsLoad                   ? BPF::LDX64
             : N->getNumValues() == 1 ? BPF::STX64
                                      : BPF::XCHG64;
  }

  SDLoc DL(N);
  SDValue Base, Displacement;
  selectAddress(N->getBasePtr(), Base, Displacement);
  SmallVector<SDValue, 4> Operands = {Base, Displacement, N->getChain()};
  if (!IsLoad) {
    SDValue Value = N->getVal();
    if (N->getOpcode() == ISD::ATOMIC_LOAD_SUB)
      Value = SDValue(
          CurDAG->getMachineNode(BPF::NEG, DL, Value.getValueType(), Value), 0);
    Operands.insert(Operands.begin(), Value);
  }

  bool HasResult = TII->get(Opcode).getNumDefs() != 0;
  MachineSDNode *Selected = CurDAG->getMachineNode(
      Opcode, DL, HasResult ? N->getVTList() : CurDAG->getVTList(MVT::Other),
      Operands);
  CurDAG->setNodeMemRefs(Selected, N->getMemOperand());
  if (HasResult)
    ReplaceUses(SDValue(N, 0), SDValue(Selected, 0));
  ReplaceUses(SDValue(N, N->getNumValues() - 1), SDValue(Selected, HasResult));
  CurDAG->RemoveDeadNode(N);
}

/// \p Producer yields a chain and glue.
void BPFDAGToDAGISel::replaceWithResultInR0(SDNode *N, SDNode *Producer) {
  SDValue Result =
      CurDAG->getCopyFromReg(SDValue(Producer, 0), SDLoc(N), BPF::R0,
                             N->getValueType(0), SDValue(Producer, 1));
  ReplaceUses(SDValue(N, 0), Result);
  ReplaceUses(SDValue(N, 1), Result.getValue(1));
  CurDAG->RemoveDeadNode(N);
}

void BPFDAGToDAGISel::selectCompareExchange(AtomicSDNode *N) {
  unsigned Bytes = N->getMemoryVT().getStoreSize();
  if (Bytes < 4)
    refuse(N, "this CPU has no instruction for this atomic operation");
  SDLoc DL(N);
  SDValue Base, Displacement;
  selectAddress(N->getBasePtr(), Base, Displacement);
  SDValue Expected = CurDAG->getCopyToReg(N->getChain(), DL, BPF::R0,
                                          N->getOperand(2), SDValue());
  MachineSDNode *Selected = CurDAG->getMachineNode(
      Bytes == 8 ? BPF::CMPXCHG64 : BPF::CMPXCHG32, DL, MVT::Other, MVT::Glue,
      {N->getOperand(3), Base, Displacement, Expected, Expected.getValue(1)});
  CurDAG->setNodeMemRefs(Selected, N->getMemOperand());
  replaceWithResultInR0(N, Selected);
}

void BPFDAGToDAGISel::selectPacketLoad(SDNode *N, unsigned Absolute,
                                       unsigned Indirect) {
  SDLoc DL(N);
  SDValue Context = CurDAG->getCopyToReg(N->getOperand(0), DL, BPF::R6,
                                         N->getOperand(2), SDValue());
  SDValue Offset = N->getOperand(3);
  std::optional<int64_t> Fixed = asImmediate(Offset);
  replaceWithResultInR0(
      N, CurDAG->getMachineNode(Fixed ? Absolute : Indirect, DL, MVT::Other,
                                MVT::Glue,
                                {Fixed ? getImmediate(*Fixed, N) : Offset,
                                 Context, Context.getValue(1)}));
}

bool BPFDAGToDAGISel::trySelectIntrinsic(SDNode *N) {
  switch (N->getConstantOperandVal(1)) {
  case Intrinsic::bpf_load_byte:
    selectPacketLoad(N, BPF::LD_ABS8, BPF::LD_IND8);
    return true;
  case Intrinsic::bpf_load_half:
    selectPacketLoad(N, BPF::LD_ABS16, BPF::LD_IND16);
    return true;
  case Intrinsic::bpf_load_word:
    selectPacketLoad(N, BPF::LD_ABS32, BPF::LD_IND32);
    return true;
  case Intrinsic::bpf_pseudo: {
    const auto *Kind = dyn_cast<ConstantSDNode>(N->getOperand(2));
    const auto *Value = dyn_cast<ConstantSDNode>(N->getOperand(3));
    bool IsValid = Kind && Value && isUInt<4>(Kind->getZExtValue());
    if (!IsValid)
      refuse(N, "the arguments of llvm.bpf.pseudo must be constants, the "
                "first from 0 to 15");
    SDValue Operands[] = {getImmediate(IsValid ? Kind->getSExtValue() : 0, N),
                          getImmediate(IsValid ? Value->getSExtValue() : 0, N),
                          N->getOperand(0)};
    CurDAG->SelectNodeTo(N, BPF::LD_pseudo, N->getVTList(), Operands);
    return true;
  }
  default:
    return false;
  }
}

/// Only the loader can make the address of a label, and only from a jump table.
/// Emission makes one with a single entry for each label that is loaded.
void BPFDAGToDAGISel::selectBlockAddress(BlockAddressSDNode *N) {
  SDLoc DL(N);
  SDNode *Table = CurDAG->getMachineNode(
      BPF::LD_imm64, DL, MVT::i64,
      CurDAG->getTargetBlockAddress(N->getBlockAddress(), MVT::i64));
  MachineSDNode *Entry = CurDAG->getMachineNode(
      BPF::LDX64, DL, MVT::i64, SDValue(Table, 0), getImmediate(0, N));
  CurDAG->setNodeMemRefs(
      Entry, MF->getMachineMemOperand(MachinePointerInfo::getJumpTable(*MF),
                                      MachineMemOperand::MOLoad, SlotSize,
                                      Align(SlotSize)));
  ReplaceNode(N, Entry);
}

void BPFDAGToDAGISel::Select(SDNode *N) {
  if (N->isMachineOpcode())
    return N->setNodeId(-1);
  if (auto *Atomic = dyn_cast<AtomicSDNode>(N))
    return N->getOpcode() == ISD::ATOMIC_CMP_SWAP
               ? selectCompareExchange(Atomic)
               : selectAtomic(Atomic);

  auto LoadAddress = [&](SDValue Symbol) {
    CurDAG->SelectNodeTo(N, BPF::LD_imm64, MVT::i64, Symbol);
  };
  switch (N->getOpcode()) {
  case ISD::Constant:
    return selectConstant(cast<ConstantSDNode>(N));
  case ISD::GlobalAddress: {
    const auto *Address = cast<GlobalAddressSDNode>(N);
    return LoadAddress(CurDAG->getTargetGlobalAddress(
        Address->getGlobal(), SDLoc(N), MVT::i64, Address->getOffset()));
  }
  case ISD::JumpTable:
    return LoadAddress(CurDAG->getTargetJumpTable(
        cast<JumpTableSDNode>(N)->getIndex(), MVT::i64));
  case ISD::BlockAddress:
    return selectBlockAddress(cast<BlockAddressSDNode>(N));
  case ISD::ADDRSPACECAST: {
    const auto *Cast = cast<AddrSpaceCastSDNode>(N);
    CurDAG->SelectNodeTo(N, BPF::ADDR_SPACE_CAST, MVT::i64, N->getOperand(0),
                         getImmediate(Cast->getDestAddressSpace(), N),
                         getImmediate(Cast->getSrcAddressSpace(), N));
    return;
  }
  case ISD::FrameIndex:
  case ISD::ADD:
    if (trySelectFrameAddress(N))
      return;
    break;
  case ISD::BR_CC: {
    Jump J = chooseJump(N->getOperand(1), N->getOperand(2), N->getOperand(3));
    CurDAG->SelectNodeTo(N, J.Opcode, MVT::Other,
                         {J.LHS, J.RHS, N->getOperand(4), N->getOperand(0)});
    return;
  }
  case ISD::SELECT_CC: {
    Jump J = chooseJump(N->getOperand(4), N->getOperand(0), N->getOperand(1));
    CurDAG->SelectNodeTo(N, BPF::SELECT, N->getValueType(0),
                         {N->getOperand(2), N->getOperand(3),
                          getImmediate(J.Opcode, N), J.LHS, J.RHS});
    return;
  }
  case ISD::ATOMIC_FENCE:
    if (N->getConstantOperandVal(2) != SyncScope::SingleThread)
      refuse(N, "this CPU has no instruction for an atomic fence");
    CurDAG->SelectNodeTo(N, BPF::MEMBARRIER, MVT::Other, N->getOperand(0));
    return;
  case ISD::INTRINSIC_W_CHAIN:
    if (trySelectIntrinsic(N))
      return;
    break;
  default:
    break;
  }
  SelectCode(N);
}
