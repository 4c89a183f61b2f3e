//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Which operations BPF has, and the lowering of those that it nearly has.
//
//===----------------------------------------------------------------------===//

#include "ISel/BPFISelLowering.h"
#include "ISel/ISel.h"
#include "Support/Options.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"

#define GET_SDNODE_DESC
#include "BPFGenSDNodeInfo.inc"

using namespace llvm;

BPFSubtarget::Selection bpf::createSelection(const TargetMachine &TM,
                                             const BPFSubtarget &STI) {
  struct DAGInfo final : SelectionDAGGenTargetInfo {
    DAGInfo() : SelectionDAGGenTargetInfo(BPFGenSDNodeInfo) {}
  };
  return {std::make_unique<BPFTargetLowering>(TM, STI),
          std::make_unique<DAGInfo>()};
}

BPFTargetLowering::BPFTargetLowering(const TargetMachine &TM,
                                     const BPFSubtarget &STI)
    : Lowering(TM, STI), STI(STI) {
  addRegisterClass(MVT::i64, &BPF::GPRRegClass);
  if (STI.hasAlu32())
    addRegisterClass(MVT::i32, &BPF::GPRRegClass);
  computeRegisterProperties(STI.getRegisterInfo());

  for (MVT VT : {MVT::i32, MVT::i64})
    if (isTypeLegal(VT)) {
      setArithmeticActions(VT);
      setMemoryActions(VT);
    }
  for (MVT VT : {MVT::i1, MVT::i8, MVT::i16, MVT::i32})
    setOperationAction(ISD::SIGN_EXTEND_INREG, VT,
                       STI.hasMovsx() && VT != MVT::i1 ? Legal : Expand);
  if (STI.hasAlu32() && !STI.hasJmp32())
    setOperationAction({ISD::BR_CC, ISD::SELECT_CC}, {MVT::i32, MVT::i64},
                       Custom);

  // SimplifyCFG makes lookup tables where an indirect branch is legal.
  setOperationAction(ISD::BRIND, MVT::Other,
                     STI.usesJumpTables() ? Legal : Expand);
  setOperationAction({ISD::BRCOND, ISD::BR_JT, ISD::STACKSAVE,
                      ISD::STACKRESTORE, ISD::PREFETCH},
                     MVT::Other, Expand);

  setTargetDAGCombine({ISD::LOAD, ISD::INTRINSIC_WO_CHAIN});

  setStackPointerRegisterToSaveRestore(BPF::R10);
  setBooleanContents(ZeroOrOneBooleanContent);
  setSchedulingPreference(Sched::Source);
  setMinFunctionAlignment(Align(bpf::SlotSize));
  setPrefFunctionAlignment(Align(bpf::SlotSize));
  setMaxAtomicSizeInBitsSupported(64);
  // LLVM's loops for wide operations do not pass the verifier; ours do.
  setMaxDivRemBitWidthSupported(1024);
  setMaxLargeFPConvertBitWidthSupported(1024);

  // There is no library to call; what is too long has become a loop by now.
  MaxStoresPerMemset = MaxStoresPerMemsetOptSize = UINT_MAX;
  MaxStoresPerMemcpy = MaxStoresPerMemcpyOptSize = UINT_MAX;
  MaxStoresPerMemmove = MaxStoresPerMemmoveOptSize = UINT_MAX;
}

void BPFTargetLowering::setArithmeticActions(MVT VT) {
  setOperationAction({ISD::SDIVREM, ISD::UDIVREM, ISD::MULHU, ISD::MULHS,
                      ISD::UMUL_LOHI, ISD::SMUL_LOHI, ISD::ROTL, ISD::ROTR,
                      ISD::SHL_PARTS, ISD::SRL_PARTS, ISD::SRA_PARTS,
                      ISD::CTPOP, ISD::CTLZ, ISD::CTTZ, ISD::SETCC,
                      ISD::SELECT},
                     VT, Expand);
  if (!STI.hasSdivSmod())
    setOperationAction({ISD::SDIV, ISD::SREM}, VT, Custom);
  // LLVM's expansion branches to make a flag, and then on the flag.
  setOperationAction({ISD::USUBSAT, ISD::UADDSAT}, VT, Custom);
  // LLVM's expansion reads a table, whose entries the verifier cannot bound.
  setOperationAction({ISD::CTTZ, bpf::compat::TrailingZerosOfNonZero}, VT,
                     Custom);
}

void BPFTargetLowering::setMemoryActions(MVT VT) {
  setLoadExtAction({ISD::EXTLOAD, ISD::ZEXTLOAD, ISD::SEXTLOAD}, VT, MVT::i1,
                   Promote);
  if (!STI.hasLdsx())
    setLoadExtAction(ISD::SEXTLOAD, VT, {MVT::i8, MVT::i16, MVT::i32}, Expand);
  setOperationAction(ISD::ATOMIC_CMP_SWAP_WITH_SUCCESS, VT, Expand);
}

EVT BPFTargetLowering::getSetCCResultType(const DataLayout &, LLVMContext &Ctx,
                                          EVT VT) const {
  if (VT.isVector())
    return VT.changeVectorElementTypeToInteger();
  return STI.hasAlu32() ? MVT::i32 : MVT::i64;
}

MVT BPFTargetLowering::getScalarShiftAmountTy(const DataLayout &,
                                              EVT VT) const {
  return STI.hasAlu32() && VT.getSizeInBits() <= 32 ? MVT::i32 : MVT::i64;
}

unsigned BPFTargetLowering::getJumpTableEncoding() const {
  return MachineJumpTableInfo::EK_BlockAddress;
}

bool BPFTargetLowering::areJTsAllowed(const Function *F) const {
  return STI.usesJumpTables() && TargetLowering::areJTsAllowed(F);
}

unsigned BPFTargetLowering::getMinimumJumpTableEntries() const {
  return bpf::getMinJumpTableEntries().value_or(UINT_MAX);
}

/// Widens a 32-bit comparison for a CPU with 32-bit arithmetic but not jumps.
SDValue BPFTargetLowering::lowerComparison(SDValue Op,
                                           SelectionDAG &DAG) const {
  bool IsBranch = Op.getOpcode() == ISD::BR_CC;
  SmallVector<SDValue, 5> Operands(Op->ops());
  MutableArrayRef Compared(&Operands[IsBranch ? 2 : 0], 2);
  if (Compared[0].getValueType() == MVT::i64)
    return Op;
  ISD::CondCode CC = cast<CondCodeSDNode>(Operands[IsBranch ? 1 : 4])->get();
  SDLoc DL(Op);
  // Opaque, or the combiner would narrow the comparison again.
  for (SDValue &Value : Compared) {
    Value = DAG.getExtOrTrunc(isSignedIntSetCC(CC), Value, DL, MVT::i64);
    Value = DAG.getNode(BPFISD::OPAQUE, DL, MVT::i64, Value);
  }
  return DAG.getNode(Op.getOpcode(), DL, Op.getValueType(), Operands);
}

/// Divides the magnitudes and restores the sign, without a branch.
static SDValue lowerSignedDivision(SDValue Op, SelectionDAG &DAG) {
  SDLoc DL(Op);
  EVT VT = Op.getValueType();
  auto GetSign = [&](SDValue Value) {
    return DAG.getNode(
        ISD::SRA, DL, VT, Value,
        DAG.getShiftAmountConstant(VT.getSizeInBits() - 1, VT, DL));
  };
  auto ApplySign = [&](SDValue Value, SDValue Sign) {
    return DAG.getNode(ISD::SUB, DL, VT,
                       DAG.getNode(ISD::XOR, DL, VT, Value, Sign), Sign);
  };
  SDValue Dividend = DAG.getFreeze(Op.getOperand(0));
  SDValue Divisor = DAG.getFreeze(Op.getOperand(1));
  SDValue Sign = GetSign(Dividend), DivisorSign = GetSign(Divisor);
  bool IsQuotient = Op.getOpcode() == ISD::SDIV;
  SDValue Magnitude =
      DAG.getNode(IsQuotient ? ISD::UDIV : ISD::UREM, DL, VT,
                  ApplySign(Dividend, Sign), ApplySign(Divisor, DivisorSign));
  if (IsQuotient)
    Sign = DAG.getNode(ISD::XOR, DL, VT, Sign, DivisorSign);
  return ApplySign(Magnitude, Sign);
}

/// Counts the ones below the lowest set bit.
static SDValue lowerTrailingZeros(SDValue Op, SelectionDAG &DAG) {
  SDLoc DL(Op);
  EVT VT = Op.getValueType();
  SDValue Value = DAG.getFreeze(Op.getOperand(0));
  SDValue Below = DAG.getNode(
      ISD::AND, DL, VT, DAG.getNOT(DL, Value, VT),
      DAG.getNode(ISD::SUB, DL, VT, Value, DAG.getConstant(1, DL, VT)));
  return DAG.getNode(ISD::CTPOP, DL, VT, Below);
}

static SDValue lowerSaturation(SDValue Op, SelectionDAG &DAG) {
  SDLoc DL(Op);
  EVT VT = Op.getValueType();
  SDValue LHS = DAG.getFreeze(Op.getOperand(0));
  SDValue RHS = DAG.getFreeze(Op.getOperand(1));
  if (Op.getOpcode() == ISD::USUBSAT)
    return DAG.getSelectCC(DL, LHS, RHS, DAG.getConstant(0, DL, VT),
                           DAG.getNode(ISD::SUB, DL, VT, LHS, RHS),
                           ISD::SETULT);
  SDValue Sum = DAG.getNode(ISD::ADD, DL, VT, LHS, RHS);
  return DAG.getSelectCC(DL, Sum, LHS, DAG.getAllOnesConstant(DL, VT), Sum,
                         ISD::SETULT);
}

SDValue BPFTargetLowering::LowerOperation(SDValue Op, SelectionDAG &DAG) const {
  switch (Op.getOpcode()) {
  case ISD::BR_CC:
  case ISD::SELECT_CC:
    return lowerComparison(Op, DAG);
  case ISD::SDIV:
  case ISD::SREM:
    return lowerSignedDivision(Op, DAG);
  case ISD::USUBSAT:
  case ISD::UADDSAT:
    return lowerSaturation(Op, DAG);
  case ISD::CTTZ:
  case bpf::compat::TrailingZerosOfNonZero:
    return lowerTrailingZeros(Op, DAG);
  default:
    llvm_unreachable("operation is not marked as custom");
  }
}

MachineBasicBlock *
BPFTargetLowering::EmitInstrWithCustomInserter(MachineInstr &MI,
                                               MachineBasicBlock *) const {
  return bpf::expandSelects(MI);
}
