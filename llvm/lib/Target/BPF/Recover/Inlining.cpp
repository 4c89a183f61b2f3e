//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The context of a callback is then a set of variables like any other.
//
//===----------------------------------------------------------------------===//

#include "Recover/Inlining.h"
#include "Analysis/PointerKind.h"
#include "Expand/Expansions.h"
#include "Expand/Functions.h"
#include "Kernel/Helpers.h"
#include "Kernel/Limits.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"

using namespace llvm;
using namespace llvm::bpf;

static Function *getLoopCallback(CallInst &Call) {
  if (getHelperNumber(Call) != RunLoop || Call.arg_size() != 4 ||
      !Call.getType()->isIntegerTy() ||
      !Call.getArgOperand(0)->getType()->isIntegerTy() ||
      !Call.getArgOperand(2)->getType()->isPointerTy() ||
      !PatternMatch::match(Call.getArgOperand(3), PatternMatch::m_Zero()))
    return nullptr;
  auto *Callback = dyn_cast<Function>(Call.getArgOperand(1));
  if (!Callback || !Callback->hasLocalLinkage() || Callback->arg_size() > 2 ||
      !Callback->getReturnType()->isIntegerTy())
    return nullptr;
  return all_of(Callback->args(),
                [](const Argument &A) {
                  return A.getArgNo() ? A.getType()->isPointerTy()
                                      : A.getType()->isIntegerTy();
                })
             ? Callback
             : nullptr;
}

/// The helper returns the number of rounds, or -E2BIG if it is asked for too
/// many.
static void expandLoop(CallInst &Call, Function &Callback) {
  constexpr int64_t TooBig = -7;
  BasicBlock *Before = Call.getParent(),
             *After = Before->splitBasicBlock(&Call);
  auto MakeBlock = [&] {
    return BasicBlock::Create(Call.getContext(), "", Call.getFunction(), After);
  };
  BasicBlock *Start = MakeBlock(), *Body = MakeBlock(), *Latch = MakeBlock();
  IRBuilder<> B(&Call);
  PHINode *Result = B.CreatePHI(B.getInt32Ty(), 4);
  Call.replaceAllUsesWith(B.CreateSExtOrTrunc(Result, Call.getType()));
  Before->getTerminator()->eraseFromParent();
  auto LeaveIf = [&](Value *Condition, Value *Returned, BasicBlock *Otherwise) {
    B.CreateCondBr(Condition, After, Otherwise);
    Result->addIncoming(Returned, B.GetInsertBlock());
    B.SetInsertPoint(Otherwise);
  };

  B.SetInsertPoint(Before);
  Value *Count = B.CreateZExtOrTrunc(Call.getArgOperand(0), B.getInt32Ty());
  LeaveIf(B.CreateICmpUGT(Count, B.getInt32(MaxLoopRounds)),
          ConstantInt::getSigned(B.getInt32Ty(), TooBig), Start);
  LeaveIf(B.CreateIsNull(Count), B.getInt32(0), Body);
  PHINode *Index = B.CreatePHI(B.getInt32Ty(), 2);
  SmallVector<Value *, 2> Arguments;
  for (Argument &A : Callback.args())
    Arguments.push_back(A.getArgNo() ? Call.getArgOperand(2)
                                     : B.CreateZExtOrTrunc(Index, A.getType()));
  Value *Ends = B.CreateIsNotNull(createRoutineCall(B, &Callback, Arguments));
  Value *Next = B.CreateAdd(Index, B.getInt32(1));
  LeaveIf(Ends, Next, Latch);
  LeaveIf(B.CreateICmpUGE(Next, Count), Next, Body);
  Index->addIncoming(B.getInt32(0), Start);
  Index->addIncoming(Next, Latch);
  Call.eraseFromParent();
}

/// Every kernel lets such a function be a global one.
static bool hasOnlyNumbersAndContext(const Function &F) {
  return F.getReturnType()->isIntegerTy() &&
         all_of(F.args(), [](const Argument &A) {
           return !A.getType()->isPointerTy() ||
                  PointerKinds().getKind(&A) == PointerKind::Context;
         });
}

/// That is how the source keeps a target for `freplace`. libbpf's SEC() adds
/// the mark unasked.
static bool isMarkedAsUsed(const Function &F) {
  if (F.hasSection())
    return false;
  SmallVector<GlobalValue *> Used;
  for (bool ByCompiler : {false, true})
    collectUsedGlobalVariables(*F.getParent(), Used, ByCompiler);
  return is_contained(Used, &F);
}

static bool mayInline(const Function &Callee, Remedy Means) {
  if (Callee.hasLocalLinkage())
    return any(Means & Remedy::Inline);
  return !Callee.isInterposable() &&
         (any(Means & Remedy::InlineGlobals) ||
          (any(Means & Remedy::InlineUnfitGlobals) &&
           !hasOnlyNumbersAndContext(Callee))) &&
         !isMarkedAsUsed(Callee);
}

void bpf::inlineCallees(Function &F, Remedy Means, ExpansionContext &Context) {
  constexpr unsigned MostInstructions = 10000;
  for (unsigned Depth = 0; Depth < 2 * MaxCallFrames; ++Depth) {
    SmallVector<CallInst *> Calls;
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I))
        Calls.push_back(Call);
    bool Changed = false;
    for (CallInst *Call : Calls) {
      Function *Callback = getLoopCallback(*Call);
      Function *Callee = Callback ? Callback : Call->getCalledFunction();
      if (!Callee || Callee->isDeclaration() || Callee == &F ||
          !mayInline(*Callee, Means) ||
          F.getInstructionCount() + Callee->getInstructionCount() >
              MostInstructions)
        continue;
      if (Callback)
        expandLoop(*Call, *Callback);
      Changed |= Callback || Context.inlineCall(*Call);
    }
    if (!Changed)
      break;
  }
  Context.simplify(F);
  Context.run(EarlyCSEPass(), F);
}
