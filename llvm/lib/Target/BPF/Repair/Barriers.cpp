//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Puts barriers where the optimizer is known to hide a check from the verifier,
// and takes them out when it has finished.
//
//===----------------------------------------------------------------------===//

#include "Repair/Barriers.h"
#include "Analysis/Comparison.h"
#include "CORE/Relocation.h"
#include "Support/Diagnostics.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsBPF.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/CommandLine.h"

#include "Kernel/CallSites.h"
#include "Kernel/Helpers.h"
#include "Kernel/Symbols.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

static cl::opt<bool> AllowMergedChecks(
    "bpf-disable-serialize-icmp", cl::Hidden,
    cl::desc("BPF: let the optimizer merge two comparisons of one value"));
static cl::opt<bool> AllowSpeculation(
    "bpf-disable-avoid-speculation", cl::Hidden,
    cl::desc("BPF: let the optimizer use an index above its check"));

Value *bpf::createExactCompare(IRBuilderBase &Builder,
                               CmpInst::Predicate Predicate, Value *LHS,
                               Value *RHS) {
  return Builder.CreateIntrinsic(Intrinsic::bpf_compare,
                                 {LHS->getType(), RHS->getType()},
                                 {Builder.getInt32(Predicate), LHS, RHS});
}

/// `x < 1 || x > 7` would become a test of `x - 1`, and leave x unbounded.
static Use *findMergeableOperand(Instruction &I) {
  Value *X;
  if (I.getType()->isIntegerTy(1) &&
      match(&I, m_LogicalOr(m_ICmp(m_Value(X), m_Value()),
                            m_ICmp(m_Deferred(X), m_Value()))))
    return &I.getOperandUse(0);
  return nullptr;
}

static ICmpInst *getBranchCompare(BasicBlock &BB) {
  auto *Branch = dyn_cast<BranchInst>(BB.getTerminator());
  return Branch && Branch->isConditional()
             ? dyn_cast<ICmpInst>(Branch->getCondition())
             : nullptr;
}

/// The same, where \p BB does nothing but test the second bound.
static Use *findMergeableBranch(BasicBlock &BB) {
  BasicBlock *Before = BB.getSinglePredecessor();
  ICmpInst *First = Before ? getBranchCompare(*Before) : nullptr;
  ICmpInst *Second = getBranchCompare(BB);
  if (!First || Second != &*BB.getFirstNonPHIIt() ||
      First->getOperand(0) != Second->getOperand(0) || First->isEquality() ||
      Second->isEquality() || First->isSigned() != Second->isSigned())
    return nullptr;
  auto IsLess = [](const ICmpInst *Compare) {
    return ICmpInst::isLT(Compare->getStrictPredicate());
  };
  if (IsLess(First) == IsLess(Second))
    return nullptr;
  return &Before->getTerminator()->getOperandUse(0);
}

/// Whether something before \p I already keeps its block from being speculated.
static bool followsMemoryOrCall(const Instruction &I) {
  return any_of(make_range(I.getParent()->begin(), I.getIterator()),
                [](const Instruction &Earlier) {
                  return isa<CallInst, LoadInst, StoreInst>(Earlier);
                });
}

/// Pointer arithmetic on a checked value must stay below the check.
static void findSpeculatableUses(Instruction &I, SmallVectorImpl<Use *> &Uses) {
  if (!isa<LoadInst, CallInst>(I) || !I.getType()->isIntegerTy())
    return;
  auto IsCheck = [](User *U) {
    return match(U, m_ICmp(m_Value(), m_Constant()));
  };
  if (none_of(I.users(), IsCheck))
    return;
  for (Use &U : I.uses()) {
    auto *User = cast<Instruction>(U.getUser());
    if (isa<ZExtInst, SExtInst, GetElementPtrInst>(User) &&
        User->getParent() != I.getParent() && !followsMemoryOrCall(*User))
      Uses.push_back(&U);
  }
}

/// `(u32)x < 16` would become a test of masked bits, which bounds nothing.
static bool wouldBecomeMaskTest(const Instruction &I) {
  CmpPredicate Predicate;
  const APInt *Limit;
  if (!I.getType()->isIntegerTy(1) ||
      !match(&I, m_ICmp(Predicate, m_Trunc(m_Value()), m_APInt(Limit))))
    return false;
  if (Predicate == CmpInst::ICMP_ULT || Predicate == CmpInst::ICMP_UGE)
    return Limit->isPowerOf2();
  return CmpInst::isUnsigned(Predicate) && (*Limit + 1).isPowerOf2();
}

static PreservedAnalyses keepControlFlow(bool Changed) {
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}

PreservedAnalyses InsertBarriersPass::run(Function &F,
                                          FunctionAnalysisManager &) {
  SmallVector<Use *> Hidden;
  SmallVector<ICmpInst *> Kept;
  SmallVector<CallInst *> Apart;
  for (BasicBlock &BB : F) {
    if (Use *U = AllowMergedChecks ? nullptr : findMergeableBranch(BB))
      Hidden.push_back(U);
    for (Instruction &I : BB) {
      if (Use *U = AllowMergedChecks ? nullptr : findMergeableOperand(I))
        Hidden.push_back(U);
      if (!AllowSpeculation)
        findSpeculatableUses(I, Hidden);
      if (wouldBecomeMaskTest(I))
        Kept.push_back(cast<ICmpInst>(&I));
      // Two calls would become one, with a choice of arguments.
      if (auto *Call = dyn_cast<CallInst>(&I);
          Call && !Call->arg_empty() && needsSameArguments(*Call))
        Apart.push_back(Call);
    }
  }

  for (Use *U : Hidden) {
    IRBuilder<> Builder(cast<Instruction>(U->getUser()));
    U->set(createPassthrough(Builder, U->get()));
  }
  for (ICmpInst *Compare : Kept) {
    IRBuilder<> Builder(Compare);
    Compare->replaceAllUsesWith(
        createExactCompare(Builder, Compare->getPredicate(),
                           Compare->getOperand(0), Compare->getOperand(1)));
    Compare->eraseFromParent();
  }
  for (CallInst *Call : Apart)
    Call->setCannotMerge();
  return keepControlFlow(!Hidden.empty() || !Kept.empty() || !Apart.empty());
}

static void replaceByPlainCompare(Instruction &Call, const Comparison &C) {
  IRBuilder<> Builder(&Call);
  Call.replaceAllUsesWith(Builder.CreateICmp(C.Predicate, C.LHS, C.RHS));
  Call.eraseFromParent();
}

PreservedAnalyses FoldBarriersPass::run(Function &F,
                                        FunctionAnalysisManager &) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!isa<IntrinsicInst>(I))
      continue;
    ConstantInt *Known;
    if (match(&I, m_Intrinsic<Intrinsic::bpf_passthrough>(
                      m_Value(), m_ConstantInt(Known)))) {
      I.replaceAllUsesWith(Known);
      I.eraseFromParent();
      Changed = true;
    } else if (std::optional<Comparison> C = matchComparison(&I);
               C && isa<Constant>(C->LHS) && isa<Constant>(C->RHS)) {
      replaceByPlainCompare(I, *C);
      Changed = true;
    }
  }
  return keepControlFlow(Changed);
}

PreservedAnalyses RemoveBarriersPass::run(Module &M,
                                          ModuleAnalysisManager &MAM) {
  SmallPtrSet<Function *, 16> HadBarriers;
  for (Function &F : M)
    if (Merges && F.getIntrinsicID() == Intrinsic::bpf_passthrough)
      for (User *U : F.users())
        HadBarriers.insert(cast<Instruction>(U)->getFunction());
  bool Changed = removePassthroughs(M);
  for (Function &F : M) {
    if (F.getIntrinsicID() != Intrinsic::bpf_compare)
      continue;
    for (User *U : make_early_inc_range(F.users())) {
      auto &Call = *cast<Instruction>(U);
      if (std::optional<Comparison> C = matchComparison(&Call)) {
        replaceByPlainCompare(Call, *C);
      } else {
        reportError(Call, "llvm.bpf.compare needs a constant integer "
                          "predicate and two operands of one type");
        Call.replaceAllUsesWith(PoisonValue::get(Call.getType()));
        Call.eraseFromParent();
      }
      Changed = true;
    }
  }
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function &F : M)
    if (HadBarriers.contains(&F) && !F.hasOptNone())
      EarlyCSEPass().run(F, FAM);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
