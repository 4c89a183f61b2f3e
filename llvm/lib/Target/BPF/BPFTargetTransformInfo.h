//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The cost model that LLVM's IR passes consult.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_BPFTARGETTRANSFORMINFO_H
#define LLVM_LIB_TARGET_BPF_BPFTARGETTRANSFORMINFO_H

#include "BPFTargetMachine.h"
#include "Kernel/Limits.h"
#include "llvm/CodeGen/BasicTTIImpl.h"

namespace llvm {

class BPFTTIImpl final : public BasicTTIImplBase<BPFTTIImpl> {
  using Base = BasicTTIImplBase<BPFTTIImpl>;
  using TTI = TargetTransformInfo;
  friend Base;

public:
  BPFTTIImpl(const BPFTargetMachine &TM, const Function &F)
      : Base(&TM, F.getDataLayout()), ST(TM.getSubtargetImpl(F)) {}

  InstructionCost getCmpSelInstrCost(
      unsigned Opcode, Type *ValTy, Type *CondTy, CmpInst::Predicate Predicate,
      TTI::TargetCostKind Kind,
      TTI::OperandValueInfo Op1 = {TTI::OK_AnyValue, TTI::OP_None},
      TTI::OperandValueInfo Op2 = {TTI::OK_AnyValue, TTI::OP_None},
      const Instruction *I = nullptr) const override;
  InstructionCost getArithmeticInstrCost(
      unsigned Opcode, Type *Ty, TTI::TargetCostKind Kind,
      TTI::OperandValueInfo Op1 = {TTI::OK_AnyValue, TTI::OP_None},
      TTI::OperandValueInfo Op2 = {TTI::OK_AnyValue, TTI::OP_None},
      ArrayRef<const Value *> Args = {},
      const Instruction *Context = nullptr) const override;
  InstructionCost
  getIntrinsicInstrCost(const IntrinsicCostAttributes &Call,
                        TTI::TargetCostKind Kind) const override;
  TTI::MemCmpExpansionOptions
  enableMemCmpExpansion(bool OptSize, bool IsZeroCmp) const override;

  unsigned adjustInliningThreshold(const CallBase *Call) const override;
  /// Keeps argument promotion from adding a sixth argument.
  unsigned getMaxNumArgs() const override { return bpf::NumArgumentRegisters; }
  /// No loader relocates the distance between two sections.
  bool shouldBuildRelLookupTables() const override { return false; }
  /// No register holds a vector.
  unsigned getNumberOfRegisters(unsigned ClassID) const override {
    return ClassID == 0 ? 8 : 0;
  }

private:
  const BPFSubtarget *getST() const { return ST; }
  const TargetLowering *getTLI() const { return ST->getTargetLowering(); }

  const BPFSubtarget *ST;
};

} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_BPFTARGETTRANSFORMINFO_H
