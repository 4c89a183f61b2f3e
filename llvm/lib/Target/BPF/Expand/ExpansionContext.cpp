//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What several expansions do to whole functions: simplifying and inlining.
//
//===----------------------------------------------------------------------===//

#include "Compat/MC.h"
#include "Expand/Expansions.h"
#include "Expand/Functions.h"
#include "Expand/Queries.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsBPF.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Scalar/DCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/Scalarizer.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::bpf;

bool ExpansionContext::hasFeature(unsigned Feature) const {
  return compat::deref(TM.getMCSubtargetInfo()).hasFeature(Feature);
}

bool ExpansionContext::isOptimized(const Function &F) const {
  return TM.getOptLevel() != CodeGenOptLevel::None && !F.hasOptNone();
}

void ExpansionContext::simplify(Function &F) {
  run(SROAPass(SROAOptions::PreserveCFG), F);
  run(EarlyCSEPass(), F);
  // This also folds branches on constants.
  removeUnreachableBlocks(F);
  for (BasicBlock &Block : make_early_inc_range(F))
    MergeBlockIntoPredecessor(&Block);
  run(InstSimplifyPass(), F);
  run(DCEPass(), F);
}

void ExpansionContext::scalarize(Function &F) {
  // The scalarizer skips unreachable code, and crashes on a constant index that
  // is out of range.
  removeUnreachableBlocks(F);
  run(InstSimplifyPass(), F);
  run(ScalarizerPass(), F);
}

bool bpf::isTiedToItsFunction(const CallBase &Call) {
  if (const auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand())) {
    StringRef Text = Asm->getAsmString();
    return Text.contains("call") || Text.contains("exit") ||
           Text.contains("r10") || Text.contains("skb");
  }
  return getHelperNumber(Call) == Helper::TailCall ||
         is_contained({Intrinsic::bpf_load_byte, Intrinsic::bpf_load_half,
                       Intrinsic::bpf_load_word},
                      Call.getIntrinsicID());
}

/// The same, if it will be once the always_inline functions are in their place.
static bool willBeTied(const CallBase &Call, unsigned Depth = 0) {
  constexpr unsigned Deepest = 4;
  const Function *Callee = Call.getCalledFunction();
  return isTiedToItsFunction(Call) ||
         (Callee && Callee->hasFnAttribute(Attribute::AlwaysInline) &&
          Depth != Deepest &&
          any_of(instructions(*Callee), [&](const Instruction &I) {
            return isa<CallBase>(I) && willBeTied(cast<CallBase>(I), Depth + 1);
          }));
}

bool bpf::canInline(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || Callee->isDeclaration() || Callee->isInterposable() ||
      Callee->isVarArg() || Callee->hasFnAttribute(Attribute::Naked) ||
      Callee == Call.getFunction() || !isa<CallInst>(Call))
    return false;
  bool IsCopied = !Callee->hasLocalLinkage() || !Callee->hasOneUse();
  return none_of(instructions(*Callee), [&](const Instruction &I) {
    const auto *Inner = dyn_cast<CallBase>(&I);
    return I.getParent()->hasAddressTaken() ||
           (Inner && ((Callee->hasFnAttribute(Attribute::AlwaysInline)
                           ? isTiedToItsFunction(*Inner)
                           : willBeTied(*Inner)) ||
                      (IsCopied && !getLabels(*Inner).empty())));
  });
}

bool ExpansionContext::inlineCall(CallBase &Call) {
  InlineFunctionInfo Info;
  return canInline(Call) && InlineFunction(Call, Info).isSuccess();
}

void ExpansionContext::erase(Function &F) {
  FAM.clear(F, F.getName());
  F.eraseFromParent();
}

void ExpansionContext::eraseIfUnused(Function &F) {
  F.removeDeadConstantUsers();
  if (F.use_empty() && (F.hasLocalLinkage() || F.isDeclaration()))
    erase(F);
}
