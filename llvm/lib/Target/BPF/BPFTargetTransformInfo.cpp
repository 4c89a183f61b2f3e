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

#include "BPFTargetTransformInfo.h"
#include "llvm/Analysis/InlineCost.h"

using namespace llvm;

InstructionCost BPFTTIImpl::getCmpSelInstrCost(
    unsigned Opcode, Type *ValTy, Type *CondTy, CmpInst::Predicate Predicate,
    TTI::TargetCostKind Kind, TTI::OperandValueInfo Op1,
    TTI::OperandValueInfo Op2, const Instruction *I) const {
  // Two moves and a jump, and one more path for the verifier. The measurements
  // behind this cost and the next are in docs/architecture.md.
  constexpr unsigned CostOfChoice = 4;
  if (Opcode == Instruction::Select)
    return CostOfChoice;
  return Base::getCmpSelInstrCost(Opcode, ValTy, CondTy, Predicate, Kind, Op1,
                                  Op2, I);
}

InstructionCost BPFTTIImpl::getArithmeticInstrCost(
    unsigned Opcode, Type *Ty, TTI::TargetCostKind Kind,
    TTI::OperandValueInfo Op1, TTI::OperandValueInfo Op2,
    ArrayRef<const Value *> Args, const Instruction *Context) const {
  // Passes on loops ask for this cost before they replace `i < n` by a test for
  // a count that they add up. The verifier learns no bound from that.
  constexpr unsigned CostOfLostBound = 5;
  if (Opcode == Instruction::Add && Kind == TTI::TCK_RecipThroughput)
    return CostOfLostBound;
  return Base::getArithmeticInstrCost(Opcode, Ty, Kind, Op1, Op2, Args,
                                      Context);
}

InstructionCost
BPFTTIImpl::getIntrinsicInstrCost(const IntrinsicCostAttributes &Call,
                                  TTI::TargetCostKind Kind) const {
  // LLVM takes an operation with a lowering of our own to be nearly free, and
  // would count trailing zeros for a switch on 1, 2, 4 and 8.
  constexpr unsigned SlotsToCountBits = 18;
  if (Call.getID() == Intrinsic::cttz)
    return SlotsToCountBits;
  return Base::getIntrinsicInstrCost(Call, Kind);
}

// The loader gives each program its own copy of the functions that it calls, so
// one that a program calls only once is no smaller for staying out of line.
unsigned BPFTTIImpl::adjustInliningThreshold(const CallBase *Call) const {
  const Function *Callee = Call->getCalledFunction();
  if (!Call->getCaller()->hasOptSize() || !Callee || !Callee->hasLocalLinkage())
    return 0;
  bool IsOncePerProgram = all_of(Callee->users(), [&](const User *U) {
    const auto *Other = dyn_cast<CallBase>(U);
    return Other && Other->getCaller()->hasSection() &&
           (Other == Call || Other->getCaller() != Call->getCaller());
  });
  return IsOncePerProgram ? getInlineParams().DefaultThreshold : 0;
}

TargetTransformInfo::MemCmpExpansionOptions
BPFTTIImpl::enableMemCmpExpansion(bool, bool) const {
  TTI::MemCmpExpansionOptions Options;
  Options.LoadSizes = {8, 4, 2, 1};
  Options.MaxNumLoads = 128;
  return Options;
}
