//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Tells LLVM's combiner and CodeGenPrepare what is cheap on BPF.
//
//===----------------------------------------------------------------------===//

#include "CORE/Relocation.h"
#include "ISel/BPFISelLowering.h"

using namespace llvm;

bool BPFTargetLowering::isLegalAddressingMode(const DataLayout &,
                                              const AddrMode &AM, Type *,
                                              unsigned, Instruction *) const {
  bool OneRegister = AM.Scale == 0 || (AM.Scale == 1 && !AM.HasBaseReg);
  return OneRegister && !AM.BaseGV && !AM.ScalableOffset &&
         isInt<16>(AM.BaseOffs);
}

bool BPFTargetLowering::isTruncateFree(Type *From, Type *To) const {
  return isTruncateFree(EVT::getEVT(From, true), EVT::getEVT(To, true));
}

bool BPFTargetLowering::isTruncateFree(EVT From, EVT To) const {
  return From.isScalarInteger() && To.isScalarInteger() && From.bitsGT(To);
}

bool BPFTargetLowering::isZExtFree(Type *From, Type *To) const {
  return isZExtFree(EVT::getEVT(From, true), EVT::getEVT(To, true));
}

bool BPFTargetLowering::isZExtFree(EVT From, EVT To) const {
  return STI.hasAlu32() && From == MVT::i32 && To == MVT::i64;
}

bool BPFTargetLowering::isZExtFree(SDValue Value, EVT To) const {
  const auto *Load = dyn_cast<LoadSDNode>(Value);
  if (Load && Load->getExtensionType() != ISD::SEXTLOAD && To.isScalarInteger())
    return true;
  return isZExtFree(Value.getValueType(), To);
}

/// The load of a CO-RE value is a fiction. The combiner would make a real one
/// of a choice between two.
MachineMemOperand::Flags
BPFTargetLowering::getTargetMMOFlags(const Instruction &I) const {
  return bpf::isRelocationLoad(&I) ? MachineMemOperand::MOVolatile
                                   : MachineMemOperand::MONone;
}

SDValue BPFTargetLowering::BuildSDIVPow2(SDNode *, const APInt &,
                                         SelectionDAG &,
                                         SmallVectorImpl<SDNode *> &) const {
  // With no node, LLVM makes shifts, which the verifier follows.
  return SDValue();
}

bool BPFTargetLowering::shouldFoldConstantShiftPairToMask(
    const SDNode *N) const {
  // Two shifts are shorter than a mask that needs a 64-bit load.
  const ConstantSDNode *Outer = isConstOrConstSplat(N->getOperand(1));
  if (N->getValueType(0) != MVT::i64 || !Outer)
    return true;
  return N->getOpcode() == ISD::SHL ? Outer->getZExtValue() < 32
                                    : Outer->getZExtValue() >= 32;
}

void BPFTargetLowering::chooseAccesses(LLVMContext &Context,
                                       std::vector<EVT> &Types,
                                       const MemOp &Op) const {
  // The width must suit both ends: a wide access to the less aligned one would
  // be put together from bytes.
  uint64_t Width = bpf::SlotSize;
  if (Op.isFixedDstAlign())
    Width = std::min(Width, Op.getDstAlign().value());
  if (Op.isMemcpy() && !Op.isMemcpyStrSrc())
    Width = std::min(Width, Op.getSrcAlign().value());
  for (uint64_t Left = Op.size(); Left; Left -= Width) {
    Width = std::min(Width, bit_floor(Left));
    Types.push_back(EVT::getIntegerVT(Context, Width * 8));
  }
}
