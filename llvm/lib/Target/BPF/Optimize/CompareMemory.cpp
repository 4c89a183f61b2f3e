//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Expands tests of memory for equality.
//
//===----------------------------------------------------------------------===//

#include "Optimize/CompareMemory.h"
#include "Support/Rewrites.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-compare-memory"
ALWAYS_ENABLED_STATISTIC(NumExpanded, "Comparisons of memory expanded");

bool bpf::isFixedMemCmp(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->isDeclaration() && Callee->getName() == "memcmp" &&
         !Callee->hasSection() && Call->arg_size() == 3 &&
         Call->getArgOperand(0)->getType()->isPointerTy() &&
         Call->getArgOperand(1)->getType()->isPointerTy() &&
         isa<ConstantInt>(Call->getArgOperand(2));
}

static uint64_t getLength(const CallInst &Call) {
  return cast<ConstantInt>(Call.getArgOperand(2))->getZExtValue();
}

static Constant *readConstant(Value *Object, Type *Ty, uint64_t Offset,
                              const DataLayout &DL) {
  auto *Address = dyn_cast<Constant>(Object);
  return Address
             ? ConstantFoldLoadFromConstPtr(Address, Ty, APInt(64, Offset), DL)
             : nullptr;
}

static uint64_t getWidth(const CallInst &Call) {
  uint64_t Width = 8;
  for (unsigned Side : {0, 1})
    if (readConstant(Call.getArgOperand(Side),
                     Type::getInt8Ty(Call.getContext()), 0,
                     Call.getDataLayout()))
      Width = std::min<uint64_t>(Width, 4); // It is then an immediate.
    else
      Width = std::min(Width, Call.getParamAlign(Side).valueOrOne().value());
  return Width;
}

/// Returns the branch that alone uses the result, if nothing comes between.
static BranchInst *findBranch(CallInst &Call) {
  Instruction *Test = Call.getNextNode();
  if (!Call.hasOneUse() || Call.user_back() != Test || !Test->hasOneUse() ||
      Test->user_back() != Test->getNextNode())
    return nullptr;
  auto *Branch = dyn_cast<BranchInst>(Test->getNextNode());
  return Branch && Branch->getSuccessor(0) != Branch->getSuccessor(1) ? Branch
                                                                      : nullptr;
}

/// Ends the block of \p B, and new ones, with a jump for each piece.
static void comparePieces(CallInst &Call, IRBuilder<> &B, BasicBlock *Equal,
                          BasicBlock *Unequal) {
  uint64_t Width = getWidth(Call), Length = getLength(Call);
  for (uint64_t Done = 0; Done != Length; Done += Width) {
    Width = std::min(Width, bit_floor(Length - Done));
    auto Load = [&](unsigned Side) -> Value * {
      Value *Object = Call.getArgOperand(Side);
      Type *Ty = B.getIntNTy(Width * 8);
      if (Constant *Known =
              readConstant(Object, Ty, Done, Call.getDataLayout()))
        return Known;
      return B.CreateAlignedLoad(
          Ty, B.CreateConstGEP1_64(B.getInt8Ty(), Object, Done),
          commonAlignment(Call.getParamAlign(Side).valueOrOne(), Done));
    };
    Value *First = Load(0), *Differ = B.CreateICmpNE(First, Load(1));
    BasicBlock *Here = B.GetInsertBlock(), *Next = Equal;
    if (Done + Width != Length)
      Next = BasicBlock::Create(B.getContext(), "", Here->getParent(),
                                Here->getNextNode());
    B.CreateCondBr(Differ, Unequal, Next);
    B.SetInsertPoint(Next);
  }
}

static void expand(CallInst &Call) {
  BranchInst *Branch = findBranch(Call);
  IRBuilder<> B(&Call);
  BasicBlock *Head = Call.getParent(), *Rest = Head->splitBasicBlock(&Call);
  Head->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Head);
  auto AddBlock = [&] {
    return BasicBlock::Create(B.getContext(), "", Head->getParent(), Rest);
  };
  BasicBlock *Outcomes[] = {AddBlock(), AddBlock()};
  comparePieces(Call, B, Outcomes[0], Outcomes[1]);

  if (Branch) {
    bool TestsEqual = cast<ICmpInst>(Branch->getCondition())->getPredicate() ==
                      CmpInst::ICMP_EQ;
    for (auto [Differs, Outcome] : enumerate(Outcomes)) {
      BasicBlock *Target = Branch->getSuccessor(TestsEqual == bool(Differs));
      B.SetInsertPoint(Outcome);
      B.CreateBr(Target);
      for (PHINode &PHI : Target->phis())
        PHI.addIncoming(PHI.getIncomingValueForBlock(Rest), Outcome);
    }
    return DeleteDeadBlock(Rest);
  }
  for (BasicBlock *Outcome : Outcomes) {
    B.SetInsertPoint(Outcome);
    B.CreateBr(Rest);
  }
  for (User *Test : make_early_inc_range(Call.users())) {
    bool TestsEqual = cast<ICmpInst>(Test)->getPredicate() == CmpInst::ICMP_EQ;
    PHINode *Holds = PHINode::Create(Test->getType(), 2, "", Rest->begin());
    for (auto [Differs, Outcome] : enumerate(Outcomes))
      Holds->addIncoming(B.getInt1(TestsEqual != bool(Differs)), Outcome);
    Test->replaceAllUsesWith(Holds);
    cast<Instruction>(Test)->eraseFromParent();
  }
  Call.eraseFromParent();
}

PreservedAnalyses CompareMemoryPass::run(Function &F,
                                         FunctionAnalysisManager &) {
  if (!F.getParent()->getFunction("memcmp"))
    return PreservedAnalyses::all();
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (isFixedMemCmp(I) && getLength(cast<CallInst>(I)) &&
        isOnlyUsedInZeroEqualityComparison(&I))
      Calls.push_back(cast<CallInst>(&I));
  for (CallInst *Call : Calls) {
    noteRewrite(NumExpanded, *Call);
    expand(*Call);
  }
  return Calls.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}
