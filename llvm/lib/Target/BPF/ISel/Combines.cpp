//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// BPF's own rewrites of the selection DAG.
//
//===----------------------------------------------------------------------===//

#include "ISel/BPFISelLowering.h"
#include "Kernel/Symbols.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/CodeGen/Analysis.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/IntrinsicsBPF.h"

using namespace llvm;

/// The number that \p Load reads, if it lies wholly inside a constant that
/// neither the linker nor the loader can replace.
static const ConstantInt *readConstant(const LoadSDNode &Load,
                                       SelectionDAG &DAG) {
  const GlobalValue *Global = nullptr;
  int64_t Offset = 0;
  EVT VT = Load.getMemoryVT();
  if (!Load.isSimple() || !VT.isScalarInteger() || !VT.isByteSized() ||
      !DAG.getTargetLoweringInfo().isGAPlusOffset(Load.getBasePtr().getNode(),
                                                  Global, Offset))
    return nullptr;
  const auto *Variable = dyn_cast<GlobalVariable>(Global);
  if (!Variable || !bpf::hasFixedContents(*Variable))
    return nullptr;
  const DataLayout &Layout = DAG.getDataLayout();
  if (Offset < 0 || Offset + VT.getStoreSize() >
                        Layout.getTypeAllocSize(Variable->getValueType()))
    return nullptr;
  Type *Ty = VT.getTypeForEVT(*DAG.getContext());
  Constant *Value = ConstantFoldLoadFromConst(
      const_cast<Constant *>(Variable->getInitializer()), Ty, APInt(64, Offset),
      Layout);
  // Padding and undefined members are emitted as zeros.
  if (isa_and_nonnull<UndefValue>(Value))
    Value = Constant::getNullValue(Ty);
  return dyn_cast_or_null<ConstantInt>(Value);
}

/// Folds a load from a constant, so that the initialiser of a local variable
/// needs no .rodata when the program runs.
static SDValue foldConstantLoad(LoadSDNode *Load,
                                TargetLowering::DAGCombinerInfo &DCI) {
  const ConstantInt *Read = readConstant(*Load, DCI.DAG);
  if (!Read)
    return SDValue();
  EVT VT = Load->getValueType(0);
  APInt Value = Load->getExtensionType() == ISD::SEXTLOAD
                    ? Read->getValue().sext(VT.getSizeInBits())
                    : Read->getValue().zext(VT.getSizeInBits());
  return DCI.CombineTo(Load, DCI.DAG.getConstant(Value, SDLoc(Load), VT),
                       Load->getChain());
}

/// Hides \p Value from the combiner, in a type that has registers.
static SDValue widenOpaquely(SDValue Value, bool IsSigned, const SDLoc &DL,
                             SelectionDAG &DAG) {
  EVT VT = DAG.getTargetLoweringInfo().getRegisterType(*DAG.getContext(),
                                                       Value.getValueType());
  return DAG.getNode(BPFISD::OPAQUE, DL, VT,
                     DAG.getExtOrTrunc(IsSigned, Value, DL, VT));
}

static SDValue lowerPassthrough(SDNode *N, SelectionDAG &DAG) {
  SDValue Value = N->getOperand(2);
  EVT VT = Value.getValueType();
  if (!VT.isScalarInteger() || VT.getSizeInBits() > 64)
    return Value;
  SDLoc DL(N);
  SDValue Wide = widenOpaquely(Value, /*IsSigned=*/false, DL, DAG);
  if (Wide.getValueType() == VT)
    return Wide;
  Wide = DAG.getNode(ISD::AssertZext, DL, Wide.getValueType(), Wide,
                     DAG.getValueType(VT));
  return DAG.getNode(ISD::TRUNCATE, DL, VT, Wide);
}

static SDValue lowerExactCompare(SDNode *N, SelectionDAG &DAG) {
  auto Predicate = static_cast<CmpInst::Predicate>(N->getConstantOperandVal(1));
  SDLoc DL(N);
  SDValue Compared[] = {N->getOperand(2), N->getOperand(3)};
  if (Compared[0].getValueSizeInBits() <= 64)
    for (SDValue &Value : Compared)
      Value = widenOpaquely(Value, CmpInst::isSigned(Predicate), DL, DAG);
  return DAG.getSetCC(DL, N->getValueType(0), Compared[0], Compared[1],
                      getICmpCondCode(Predicate));
}

SDValue BPFTargetLowering::PerformDAGCombine(SDNode *N,
                                             DAGCombinerInfo &DCI) const {
  if (auto *Load = dyn_cast<LoadSDNode>(N))
    return foldConstantLoad(Load, DCI);
  if (N->getOpcode() != ISD::INTRINSIC_WO_CHAIN)
    return SDValue();
  switch (N->getConstantOperandVal(0)) {
  case Intrinsic::bpf_passthrough:
    return lowerPassthrough(N, DCI.DAG);
  case Intrinsic::bpf_compare:
    return lowerExactCompare(N, DCI.DAG);
  default:
    return SDValue();
  }
}
