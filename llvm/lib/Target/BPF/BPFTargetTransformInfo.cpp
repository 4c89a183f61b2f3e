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
#include "Expand/FramePlan.h"
#include "Kernel/Helpers.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/InstIterator.h"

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

namespace {
/// A program, and all that the loader copies into it.
struct LoadedProgram {
  explicit LoadedProgram(const Function &Program);

  /// How often each function is called, or passed to a helper.
  SmallMapVector<const Function *, unsigned, 8> Calls;
  unsigned OwnCalls = 0;
  uint64_t VariableBytes = 0;
};
} // namespace

LoadedProgram::LoadedProgram(const Function &Program) {
  Calls[&Program] = 0;
  for (size_t Next = 0; Next != Calls.size(); ++Next) {
    const Function &F = *Calls.begin()[Next].first;
    VariableBytes += bpf::FramePlan::getUnsharedSize(F);
    for (const Instruction &I : instructions(F))
      for (const Value *Operand : I.operands())
        if (const auto *Callee = dyn_cast<Function>(Operand);
            Callee && !Callee->isDeclaration()) {
          ++Calls[Callee];
          OwnCalls += Next == 0;
        }
  }
}

// The loader gives each program its own copy of the functions that it calls, so
// one that a program calls only once is no smaller for staying out of line.
unsigned BPFTTIImpl::adjustInliningThreshold(const CallBase *Call) const {
  // Beyond some 300 instructions, the call is not worth the time to compile it.
  constexpr unsigned OnlyCallBonus = 1500;
  // The caller's frame grows, which weighs on its other chains of calls.
  constexpr uint64_t FewVariables = bpf::MaxStackBeforeTailCall / 2;
  // Each call would go through all the others.
  constexpr unsigned LargestCaller = 2000;
  const Function *Caller = Call->getCaller(),
                 *Callee = Call->getCalledFunction();
  // libbpf links no call of a program, so size is no reason to keep one.
  if (Callee && Callee->hasSection() && Caller->hasOptSize() &&
      !Callee->getSection().starts_with(".text"))
    return getInlineParams().DefaultThreshold;
  if (!Callee || !Callee->hasLocalLinkage() || !Caller->hasSection() ||
      hasNItemsOrMore(instructions(*Caller), LargestCaller))
    return 0;
  LoadedProgram Program(*Caller);
  if (Program.Calls.lookup(Callee) != 1)
    return 0;
  // A tail call comes back to the caller of the function that makes it.
  if ((Program.OwnCalls == 1 || Program.VariableBytes <= FewVariables) &&
      none_of(instructions(*Callee), [](const Instruction &I) {
        return isa<CallBase>(I) && bpf::mayBeTailCall(cast<CallBase>(I));
      }))
    return OnlyCallBonus;
  return Caller->hasOptSize() ? getInlineParams().DefaultThreshold : 0;
}

TargetTransformInfo::MemCmpExpansionOptions
BPFTTIImpl::enableMemCmpExpansion(bool, bool) const {
  TTI::MemCmpExpansionOptions Options;
  Options.LoadSizes = {8, 4, 2, 1};
  Options.MaxNumLoads = 128;
  return Options;
}
