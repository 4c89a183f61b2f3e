//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// How IR becomes a selection DAG that BPF has instructions for. The members are
// spread over one file for each group below.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_ISEL_BPFISELLOWERING_H
#define LLVM_LIB_TARGET_BPF_ISEL_BPFISELLOWERING_H

#include "Compat/Lowering.h"
#include "Machine/BPFSubtarget.h"
#include "llvm/CodeGen/SelectionDAG.h"

#define GET_SDNODE_ENUM
#include "BPFGenSDNodeInfo.inc"

namespace llvm {

class BPFTargetLowering final : public bpf::compat::Lowering {
public:
  BPFTargetLowering(const TargetMachine &TM, const BPFSubtarget &STI);

  // Legality and custom lowering: BPFISelLowering.cpp.
  SDValue LowerOperation(SDValue Op, SelectionDAG &DAG) const override;
  MachineBasicBlock *
  EmitInstrWithCustomInserter(MachineInstr &MI,
                              MachineBasicBlock *MBB) const override;
  EVT getSetCCResultType(const DataLayout &, LLVMContext &,
                         EVT VT) const override;
  MVT getScalarShiftAmountTy(const DataLayout &, EVT VT) const override;
  ISD::NodeType getExtendForAtomicOps() const override {
    return ISD::ZERO_EXTEND;
  }
  unsigned getJumpTableEncoding() const override;
  bool isJumpTableRelative() const override { return false; }
  bool areJTsAllowed(const Function *F) const override;
  unsigned getMinimumJumpTableEntries() const override;
  bool useSoftFloat() const override { return true; }

  // What is cheap, and what the verifier must still see: Preferences.cpp.
  bool isLegalAddressingMode(const DataLayout &DL, const AddrMode &AM, Type *Ty,
                             unsigned AddrSpace, Instruction *I) const override;
  bool isLegalAddImmediate(int64_t Imm) const override {
    return isInt<32>(Imm);
  }
  /// Or a comparison with a wide constant would be made on a shifted copy.
  bool isLegalICmpImmediate(int64_t) const override { return true; }
  bool isOffsetFoldingLegal(const GlobalAddressSDNode *) const override {
    return false;
  }
  bool isTruncateFree(Type *From, Type *To) const override;
  bool isTruncateFree(EVT From, EVT To) const override;
  bool isZExtFree(Type *From, Type *To) const override;
  bool isZExtFree(EVT From, EVT To) const override;
  bool isZExtFree(SDValue Value, EVT To) const override;
  /// A division is one slot, where multiplying by the reciprocal takes five.
  bool isIntDivCheap(EVT, AttributeList) const override { return true; }
  SDValue BuildSDIVPow2(SDNode *N, const APInt &, SelectionDAG &,
                        SmallVectorImpl<SDNode *> &) const override;
  bool shouldReduceLoadWidth(SDNode *, ISD::LoadExtType, EVT,
                             std::optional<unsigned>) const override {
    return false;
  }
  MachineMemOperand::Flags
  getTargetMMOFlags(const Instruction &I) const override;
  bool isNarrowingProfitable(SDNode *, EVT, EVT) const override {
    return false;
  }
  bool shouldConvertConstantLoadToIntImm(const APInt &, Type *) const override {
    return true;
  }
  bool shouldFormOverflowOp(unsigned, EVT, bool) const override {
    return false;
  }
  /// `x < 0 ? -EINVAL : 0` stays a branch. Of a mask made from a bit, older
  /// verifiers do not know that it gives one of two numbers.
  bool shouldAvoidTransformToShift(EVT VT, unsigned Amount) const override {
    return Amount == VT.getScalarSizeInBits() - 1;
  }
  bool shouldFoldSelectWithSingleBitTest(EVT, const APInt &) const override {
    return false;
  }
  bool shouldFoldConstantShiftPairToMask(const SDNode *N) const override;
  void chooseAccesses(LLVMContext &Context, std::vector<EVT> &Types,
                      const MemOp &Op) const override;

  // Rewrites of the DAG: Combines.cpp.
  SDValue PerformDAGCombine(SDNode *N, DAGCombinerInfo &DCI) const override;

  // The calling convention: Calls.cpp.
  SDValue LowerFormalArguments(SDValue Chain, CallingConv::ID, bool IsVarArg,
                               const SmallVectorImpl<ISD::InputArg> &Ins,
                               const SDLoc &DL, SelectionDAG &DAG,
                               SmallVectorImpl<SDValue> &Values) const override;
  SDValue LowerCall(CallLoweringInfo &CLI,
                    SmallVectorImpl<SDValue> &Results) const override;
  SDValue LowerReturn(SDValue Chain, CallingConv::ID, bool IsVarArg,
                      const SmallVectorImpl<ISD::OutputArg> &Outs,
                      const SmallVectorImpl<SDValue> &Values, const SDLoc &DL,
                      SelectionDAG &DAG) const override;

  // Inline assembly: InlineAsm.cpp.
  AsmOperandInfoVector ParseConstraints(const DataLayout &DL,
                                        const TargetRegisterInfo *TRI,
                                        const CallBase &Call) const override;
  ConstraintType getConstraintType(StringRef Constraint) const override;
  std::pair<unsigned, const TargetRegisterClass *>
  getRegForInlineAsmConstraint(const TargetRegisterInfo *TRI,
                               StringRef Constraint, MVT VT) const override;
  Register getRegisterByName(const char *Name, LLT,
                             const MachineFunction &MF) const override;

private:
  void setArithmeticActions(MVT VT);
  void setMemoryActions(MVT VT);
  SDValue lowerComparison(SDValue Op, SelectionDAG &DAG) const;

  const BPFSubtarget &STI;
};

namespace bpf {
/// Turns the SELECT pseudo-instruction \p First, and those after it with the
/// same condition, into a branch. Returns the block where the arms join.
MachineBasicBlock *expandSelects(MachineInstr &First);
} // namespace bpf

} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_ISEL_BPFISELLOWERING_H
