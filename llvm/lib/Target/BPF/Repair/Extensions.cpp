//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A narrow number is compared in an extended copy, and the verifier learns only
// about that. So the tests and the uses of one number must share their copy.
//
//===----------------------------------------------------------------------===//

#include "CORE/Relocation.h"
#include "Expand/Queries.h"
#include "Repair/Barriers.h"
#include "Repair/Repairs.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

static BasicBlock::iterator getPlaceAfter(Value *V, Function &F) {
  auto *Definition = dyn_cast<Instruction>(V);
  return Definition ? *Definition->getInsertionPointAfterDef()
                    : F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
}

void bpf::extendOnce(Value *V, Repairer &R, unsigned Width) {
  Viewpoint View = R.Verifier.getViewpoint();
  Instruction *Copied = nullptr;
  bool IsSigned = false;
  for (User *U : V->users())
    if (std::optional<Comparison> C = matchComparison(U);
        C && !U->use_empty()) {
      IsSigned |= CmpInst::isSigned(C->Predicate);
      if (!View.isComparedInPlace(V, IsSigned))
        Copied = C->Source;
    }
  auto *Definition = dyn_cast<Instruction>(V);
  if (!Copied || (Definition && Definition->isTerminator()))
    return;

  R.remark(*Copied, "ExtendedOnce",
           "made a check and the uses of a narrow value share one register");
  SmallVector<Use *> Uses(make_pointer_range(V->uses()));
  IRBuilder<> Builder(&*getPlaceAfter(V, *Copied->getFunction()));
  Type *Ty = Builder.getIntNTy(Width);
  Value *Wide =
      createPassthrough(Builder, Builder.CreateIntCast(V, Ty, IsSigned));
  for (Use *U : Uses) {
    auto *User = cast<Instruction>(U->getUser());
    if (U->get() != V)
      continue;
    Builder.SetInsertPoint(getInsertionPoint(*U));
    auto Extend = [&](Value *X) {
      return X == V ? Wide : Builder.CreateIntCast(X, Ty, IsSigned);
    };
    // With these flags a call does not extend it again, and lose its bounds.
    auto Narrow = [&](Value *X) {
      return Builder.CreateTrunc(X, V->getType(), "", /*IsNUW=*/!IsSigned,
                                 /*IsNSW=*/IsSigned);
    };
    // Sign extension keeps unsigned order too.
    std::optional<Comparison> C = matchComparison(User);
    if (C && (IsSigned || !CmpInst::isSigned(C->Predicate))) {
      Value *LHS = Extend(C->LHS);
      R.replace(*User,
                createExactCompare(Builder, C->Predicate, LHS, Extend(C->RHS)));
    } else if (auto *Limit = dyn_cast<MinMaxIntrinsic>(User);
               Limit && (IsSigned || !Limit->isSigned())) {
      Value *LHS = Extend(Limit->getLHS());
      Value *Chosen = Builder.CreateBinaryIntrinsic(
          Limit->getIntrinsicID(), LHS, Extend(Limit->getRHS()));
      R.replace(*User, Narrow(Chosen));
    } else if (isa<ZExtInst>(User) ? !IsSigned || User->hasNonNeg()
                                   : IsSigned && isa<SExtInst>(User)) {
      R.replace(*User, Builder.CreateIntCast(Wide, User->getType(), IsSigned));
    } else {
      R.replace(*U, Narrow(Wide));
    }
  }
}

void bpf::rejoinTruncations(Value *V, Repairer &R) {
  SmallDenseMap<Type *, Value *, 2> Narrow;
  if (Value *Source; match(V, m_ZExtOrSExt(m_Value(Source))))
    Narrow[Source->getType()] = Source;
  auto *Definition = dyn_cast<Instruction>(V);
  if (Definition && Definition->isTerminator())
    return;
  for (User *U : to_vector(V->users())) {
    auto *Trunc = dyn_cast<TruncInst>(U);
    if (!Trunc || Trunc->use_empty())
      continue;
    auto [Entry, IsNew] = Narrow.try_emplace(Trunc->getType(), Trunc);
    if (IsNew)
      continue;
    if (auto *First = dyn_cast<TruncInst>(Entry->second);
        First && First->getOperand(0) == V) {
      First->dropPoisonGeneratingFlags();
      First->moveBefore(getPlaceAfter(V, *First->getFunction()));
    }
    R.replace(*Trunc, Entry->second);
  }
}

static unsigned countOrderedTests(Value &V) {
  return count_if(V.users(), [](User *U) {
    std::optional<Comparison> C = matchComparison(U);
    return C && !U->use_empty() && !ICmpInst::isEquality(C->Predicate);
  });
}

/// Extends once each `char` or `short` whose tests would all make a copy.
static void shareCopies(Function &F, Repairer &R) {
  Viewpoint View = R.Verifier.getViewpoint();
  auto Tested = findInstructions<Instruction>(F, [&](Instruction &I) {
    return (I.getType()->isIntegerTy(8) || I.getType()->isIntegerTy(16)) &&
           countOrderedTests(I) && !View.isComparedInPlace(&I);
  });
  for (Instruction *I : Tested)
    if (isa<TruncInst>(I) && !isa<Constant>(I->getOperand(0)))
      rejoinTruncations(I->getOperand(0), R);
  for (Instruction *I : Tested)
    if (countOrderedTests(*I) > 1)
      extendOnce(I, R, View.JumpWidth);
}

/// Whether \p I takes instructions to extend a number.
static bool isCostlyExtension(Instruction &I, Viewpoint View) {
  return I.getType()->isIntegerTy() &&
         (isa<SExtInst>(I) ||
          match(&I,
                m_AShr(m_Shl(m_Value(), m_ConstantInt()), m_ConstantInt())) ||
          (isa<ZExtInst>(I) && !View.isComparedInPlace(I.getOperand(0))));
}

/// Selection would make a test in the block of \p Extension one of its source,
/// and leave the tests in other blocks as they are.
static bool isTestedAtHome(Instruction &Extension) {
  bool AtHome = false, Elsewhere = false;
  for (User *U : Extension.users())
    if (match(U, m_ICmp(m_Value(), m_ConstantInt())))
      (cast<Instruction>(U)->getParent() == Extension.getParent() ? AtHome
                                                                  : Elsewhere) =
          true;
  return AtHome && Elsewhere;
}

void bpf::joinNarrowTests(Function &F, Repairer &R) {
  shareCopies(F, R);
  for (auto *Extension : findInstructions<Instruction>(F, [&](Instruction &I) {
         return isCostlyExtension(I, R.Verifier.getViewpoint()) &&
                isTestedAtHome(I);
       })) {
    R.remark(*Extension, "ExtendedOnce",
             "made the checks of a narrow value share one register");
    SmallVector<Use *> Uses(make_pointer_range(Extension->uses()));
    IRBuilder<> Builder(Extension->getNextNode());
    Value *Pinned = createPassthrough(Builder, Extension);
    for (Use *U : Uses)
      R.replace(*U, Pinned);
  }
}
