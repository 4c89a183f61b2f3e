//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Turns a probe read of a variable into a store of its value.
//
//===----------------------------------------------------------------------===//

#include "Optimize/CopyDirectly.h"
#include "Analysis/PointerKind.h"
#include "CORE/Relocation.h"
#include "Expand/Queries.h"
#include "Kernel/Helpers.h"
#include "Optimize/NumberReads.h"
#include "Support/Options.h"
#include "Support/Rewrites.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

#define DEBUG_TYPE "bpf-copy-directly"
ALWAYS_ENABLED_STATISTIC(NumCopies, "Probe reads of variables made stores");

/// The verifier keeps no track of the target, so the call hides nothing from
/// it. A copy to the stack is the usual way to make a number of a pointer.
static bool isCopyToRecord(const Use &Source, Type *Number) {
  const auto *Read = dyn_cast<CallInst>(Source.getUser());
  return Read && isProbeRead(*Read) && Source.getOperandNo() == 2 &&
         getHelperNumber(*Read) != ProbeReadUser &&
         Read->getType()->isIntegerTy() &&
         match(Read->getArgOperand(1),
               m_SpecificInt(Number->getIntegerBitWidth() / 8)) &&
         Read->getArgOperand(0)->getType()->isPointerTy() &&
         is_contained({PointerKind::MapValue, PointerKind::Memory},
                      PointerKinds().getKind(Read->getArgOperand(0))) &&
         none_of(getChoices(Read->getArgOperand(0)), isRelocatedAddress);
}

/// The reads that alone keep \p Variable on the stack. An old verifier would
/// refuse a load of one that some path has not set.
static SmallVector<CallInst *> findCopies(AllocaInst &Variable) {
  Type *Number = Variable.getAllocatedType();
  // The target is seldom aligned, and eight bytes would take fifteen slots.
  if (!Number->isIntegerTy(8) && !Number->isIntegerTy(16) &&
      !Number->isIntegerTy(32))
    return {};
  // A store of nothing would vanish, with any mistake in its address.
  if (none_of(Variable.users(), IsaPred<StoreInst>))
    return {};
  SmallVector<CallInst *> Copies;
  for (Use &U : Variable.uses()) {
    auto *I = cast<Instruction>(U.getUser());
    if (isCopyToRecord(U, Number))
      Copies.push_back(cast<CallInst>(I));
    else if (!isa<LifetimeIntrinsic>(I) &&
             (getLoadStorePointerOperand(I) != &Variable || I->isVolatile() ||
              getLoadStoreType(I) != Number))
      return {};
  }
  return Copies;
}

PreservedAnalyses CopyDirectlyPass::run(Function &F,
                                        FunctionAnalysisManager &FAM) {
  if (F.hasOptSize() || F.hasOptNone() || keepsProbeReads() ||
      !hasLinuxHelpers(*F.getParent()))
    return PreservedAnalyses::all();
  SmallVector<AllocaInst *> Variables;
  SmallVector<CallInst *> Reads;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Variable = dyn_cast<AllocaInst>(&I))
      if (SmallVector<CallInst *> Copies = findCopies(*Variable);
          !Copies.empty()) {
        Variables.push_back(Variable);
        Reads.append(Copies);
      }
  if (Variables.empty())
    return PreservedAnalyses::all();

  for (CallInst *Read : Reads) {
    auto *Variable = cast<AllocaInst>(Read->getArgOperand(2));
    noteRewrite(NumCopies, *Read);
    IRBuilder<> B(Read);
    Value *Target = Read->getArgOperand(0);
    B.CreateAlignedStore(B.CreateLoad(Variable->getAllocatedType(), Variable),
                         Target,
                         getVerifiedAlignment(Target, F.getDataLayout()));
    replaceAndRecursivelySimplify(Read,
                                  Constant::getNullValue(Read->getType()));
    Read->eraseFromParent();
  }
  erase_if(Variables, std::not_fn(isAllocaPromotable));
  PromoteMemToReg(Variables, FAM.getResult<DominatorTreeAnalysis>(F));
  for (BasicBlock &BB : F)
    ConstantFoldTerminator(&BB, /*DeleteDeadConditions=*/true);
  EliminateUnreachableBlocks(F);
  return PreservedAnalyses::none();
}
