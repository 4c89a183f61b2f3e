//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Has a probe read fill the place that its result is copied to.
//
//===----------------------------------------------------------------------===//

#include "Optimize/ReadInPlace.h"
#include "Analysis/Helpers.h"
#include "Analysis/PointerKind.h"
#include "CORE/Relocation.h"
#include "Expand/Queries.h"
#include "Kernel/Helpers.h"
#include "Optimize/NumberReads.h"
#include "Support/Rewrites.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

#define DEBUG_TYPE "bpf-read-in-place"
ALWAYS_ENABLED_STATISTIC(NumInPlace, "Probe reads without their temporaries");

/// The store of all that \p Read has put in \p Temporary, if that is the only
/// use of it, and nothing else is accessed until then.
static StoreInst *findCopy(CallInst &Read, AllocaInst &Temporary,
                           uint64_t Size) {
  constexpr unsigned Lookahead = 8;
  LoadInst *Load = nullptr;
  StoreInst *Store = nullptr;
  bool HasEnded = false;
  Instruction *I = Read.getNextNode();
  for (unsigned Count = 0; I && Count != Lookahead && !(Store && HasEnded);
       ++Count, I = I->getNextNode())
    if (match(I, m_Intrinsic<Intrinsic::lifetime_end>()))
      HasEnded |= is_contained(I->operands(), &Temporary);
    else if (!Load && match(I, m_OneUse(m_Load(m_Specific(&Temporary)))))
      Load = cast<LoadInst>(I);
    else if (Load && match(I, m_Store(m_Specific(Load), m_Value())))
      Store = cast<StoreInst>(I);
    else if (I->mayReadOrWriteMemory())
      return nullptr;
  return Store && HasEnded && Load->isSimple() && Store->isSimple() &&
                 Read.getDataLayout().getTypeSizeInBits(Load->getType()) ==
                     Size * 8
             ? Store
             : nullptr;
}

/// Whether only helpers read this part of the stack. The verifier can link two
/// loads of what was stored, but not of what a helper wrote.
static bool isNeverLoaded(const Value &Pointer) {
  return all_of(Pointer.uses(), [](const Use &U) {
    const auto *I = cast<Instruction>(U.getUser());
    if (isa<GetElementPtrInst>(I))
      return isNeverLoaded(*I);
    if (isa<StoreInst, MemIntrinsic>(I))
      return U.getOperandNo() == (isa<StoreInst>(I) ? 1 : 0);
    const auto *Call = dyn_cast<CallInst>(I);
    return I->isLifetimeStartOrEnd() || (Call && getHelperNumber(*Call));
  });
}

static bool readInPlace(CallInst &Read, bool HasDynptr) {
  uint64_t Size;
  // The kernel copies other sizes in steps, and the target may overlap the
  // source.
  if (!match(Read.getArgOperand(1), m_ConstantInt(Size)) || Size > 8 ||
      !has_single_bit(Size))
    return false;
  auto *Temporary = dyn_cast<AllocaInst>(Read.getArgOperand(0));
  StoreInst *Copy = Temporary ? findCopy(Read, *Temporary, Size) : nullptr;
  if (!Copy)
    return false;

  // A relocated field may have another size in the kernel.
  Value *Target = Copy->getPointerOperand();
  APInt Offset(64, 0);
  Value *Base = Target->stripAndAccumulateConstantOffsets(
      Read.getDataLayout(), Offset, /*AllowNonInbounds=*/true);
  if (isa<GetElementPtrInst, IntrinsicInst>(Base) ||
      any_of(getChoices(Base), isRelocatedAddress) || Base == Temporary ||
      Base == getUnderlyingObject(Read.getArgOperand(2)))
    return false;
  if (isa<AllocaInst>(Base)
          ? HasDynptr || !isNeverLoaded(*Base)
          : !is_contained({PointerKind::MapValue, PointerKind::Memory},
                          PointerKinds().getKind(Base)))
    return false;
  if (auto *Late = dyn_cast<Instruction>(Base);
      Late && Late->getParent() == Read.getParent() &&
      !Late->comesBefore(&Read))
    return false;

  noteRewrite(NumInPlace, Read);
  Read.setArgOperand(0, IRBuilder<>(&Read).CreatePtrAdd(
                            Base, ConstantInt::get(Read.getContext(), Offset)));
  Read.setAttributes(
      Read.getAttributes().removeParamAttributes(Read.getContext(), 0));
  auto *Load = cast<Instruction>(Copy->getValueOperand());
  Copy->eraseFromParent();
  Load->eraseFromParent();
  eraseIfUnused(*Temporary);
  return true;
}

PreservedAnalyses ReadInPlacePass::run(Function &F, FunctionAnalysisManager &) {
  auto Calls = findInstructions<CallInst>(F, isProbeRead);
  if (Calls.empty() || !hasLinuxHelpers(*F.getParent()))
    return PreservedAnalyses::all();
  bool Changed = false, HasDynptr = hasDynptrVariable(F);
  for (CallInst *Call : Calls)
    Changed |= readInPlace(*Call, HasDynptr);
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}
