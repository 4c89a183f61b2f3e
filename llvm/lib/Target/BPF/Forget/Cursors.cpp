//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds the positions in buffers that the verifier is better off not knowing.
//
//===----------------------------------------------------------------------===//

#include "Forget/Cursors.h"
#include "Analysis/Ranges.h"
#include "Compat/MC.h"
#include "Expand/Builders.h"
#include "Expand/Queries.h"
#include "Expand/Room.h"
#include "Forget/CursorUses.h"
#include "Forget/Varieties.h"
#include "Kernel/Helpers.h"
#include "MCTargetDesc/BPFMCTargetDesc.h"
#include "Optimize/NumberReads.h"
#include "Recover/Disguises.h"
#include "Support/Remedies.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-forget-cursors"
ALWAYS_ENABLED_STATISTIC(NumForgotten, "Positions that the verifier forgets");

namespace {
class CursorFinder {
public:
  CursorFinder(Function &F, FunctionAnalysisManager &FAM, unsigned JumpWidth);
  void visit(PHINode &Phi);

private:
  ScalarEvolution &getEvolution() {
    return FAM.getResult<ScalarEvolutionAnalysis>(F);
  }
  bool isCounter(PHINode &Phi);
  bool isUsedForLong(const Instruction &Cursor, const CursorUses &Uses) const;
  bool vouchesForOthers(Instruction &Cursor, const CursorUses &Uses);
  Value *createUnknown(IRBuilderBase &B, Value *Number, bool FitsWord);
  bool tryToForget(Instruction &Cursor, const CursorUses &Uses,
                   const std::optional<ConstantRange> &Kept);
  void consider(Instruction &Cursor, bool IsNextRound);

  Function &F;
  FunctionAnalysisManager &FAM;
  LoopInfo &Loops;
  Varieties Estimates;
  unsigned JumpWidth;
  std::optional<bool> HasRoom;
  /// Each takes a new analysis of the function.
  unsigned TrialsLeft = 32;
};
} // namespace

CursorFinder::CursorFinder(Function &F, FunctionAnalysisManager &FAM,
                           unsigned JumpWidth)
    : F(F), FAM(FAM), Loops(FAM.getResult<LoopAnalysis>(F)), Estimates(Loops),
      JumpWidth(JumpWidth) {}

bool CursorFinder::isCounter(PHINode &Phi) {
  return Loops.isLoopHeader(Phi.getParent()) &&
         getEvolution().isSCEVable(Phi.getType()) &&
         isa<SCEVAddRecExpr>(getEvolution().getSCEV(&Phi));
}

/// The verifier takes paths for one as soon as the cursor is dead.
bool CursorFinder::isUsedForLong(const Instruction &Cursor,
                                 const CursorUses &Uses) const {
  constexpr size_t FewInstructions = 32;
  const BasicBlock *Home = Cursor.getParent();
  SmallSetVector<const BasicBlock *, 8> Crossed;
  size_t Length = 0;
  for (const Use *U : Uses.getAccesses()) {
    const auto *I = cast<Instruction>(U->getUser());
    const Loop *L = Loops.getLoopFor(I->getParent());
    if (L && !L->contains(Home))
      return true;
    if (I->getParent() != Home)
      Crossed.insert(I->getParent());
    else if (Cursor.comesBefore(I))
      Length = std::max<size_t>(
          Length, std::distance(Cursor.getIterator(), I->getIterator()));
  }
  for (size_t Next = 0; Next != Crossed.size() && Length <= FewInstructions;
       ++Next) {
    Length += Crossed[Next]->size();
    for (const BasicBlock *Before : predecessors(Crossed[Next]))
      if (Before != Home)
        Crossed.insert(Before);
  }
  return Length > FewInstructions;
}

/// Whether a test of \p Cursor may be all that shows another value to be safe,
/// as `index >= 0` does a pointer that was set with the index.
bool CursorFinder::vouchesForOthers(Instruction &Cursor,
                                    const CursorUses &Uses) {
  if (!Uses.isTested())
    return false;
  SmallSetVector<Instruction *, 16> Sources;
  SmallPtrSet<BasicBlock *, 8> Joins;
  Sources.insert(&Cursor);
  for (size_t Next = 0; Next != Sources.size(); ++Next)
    for (Value *Operand : Sources[Next]->operand_values())
      if (isFollowed(*Operand) && Operand->getType()->isIntegerTy())
        Sources.insert(cast<Instruction>(Operand));
  for (Instruction *I : Sources)
    if (isa<PHINode>(I) && Joins.insert(I->getParent()).second)
      for (PHINode &Other : I->getParent()->phis()) {
        if (Sources.contains(&Other) || isCounter(Other) ||
            Other.hasConstantValue())
          continue;
        std::optional<CursorUses> Its = CursorUses::find(Other);
        if (Other.getType()->isPointerTy()
                ? !Its || !Its->getAccesses().empty()
                : Its && !Its->getAccesses().empty() &&
                      !Its->areAccessesSafe(JumpWidth))
          return true;
      }
  return false;
}

Value *CursorFinder::createUnknown(IRBuilderBase &B, Value *Number,
                                   bool FitsWord) {
  if (!HasRoom)
    HasRoom = hasStackToSpare(F);
  if (FitsWord && *HasRoom)
    return createForgottenWord(B, Number);
  // A loader that may read the kernel may also subtract pointers. The
  // conversion needs no such right, but Linux 7 sees through it.
  return findInstructions<CallInst>(F, isProbeRead).empty()
             ? createConversionInPlace(B, B.CreateZExt(Number, B.getInt64Ty()))
             : createForgotten(B, Number);
}

/// \p Kept is the cursor's true range, if the verifier is to know that much.
bool CursorFinder::tryToForget(Instruction &Cursor, const CursorUses &Uses,
                               const std::optional<ConstantRange> &Kept) {
  auto Readers = to_vector(make_pointer_range(Cursor.uses()));
  SmallVector<Instruction *> Made;
  IRBuilder<ConstantFolder, IRBuilderCallbackInserter> B(
      F.getContext(), ConstantFolder(),
      IRBuilderCallbackInserter([&](Instruction *I) { Made.push_back(I); }));
  B.SetInsertPoint(*Cursor.getInsertionPointAfterDef());
  Type *Ty = Cursor.getType();
  int64_t Bias =
      Kept ? std::max<int64_t>(-Kept->getSignedMin().getSExtValue(), 0) : 0;
  Value *Unknown = createUnknown(
      B, Bias ? B.CreateAdd(&Cursor, ConstantInt::get(Ty, Bias)) : &Cursor,
      Kept || Ty->isIntegerTy(32));
  Value *Copy = Unknown;
  if (Kept)
    Copy = B.CreateBinaryIntrinsic(
        Intrinsic::umin, Copy,
        B.getInt64(Kept->getSignedMax().getSExtValue() + Bias));
  Copy = B.CreateTrunc(Copy, Ty);
  if (Bias)
    Copy = B.CreateSub(Copy, ConstantInt::get(Ty, Bias));
  for (Use *U : Readers)
    U->set(Copy);
  if (Uses.areAccessesSafe(JumpWidth)) {
    noteRewrite(NumForgotten, Cursor);
    noteForgetful(F);
    Estimates.noteForgotten(*Unknown);
    return true;
  }
  for (Use *U : Readers)
    U->set(&Cursor);
  for (Instruction *I : reverse(Made))
    I->eraseFromParent();
  return false;
}

void CursorFinder::consider(Instruction &Cursor, bool IsNextRound) {
  constexpr unsigned LongestLimit = 16;
  std::optional<CursorUses> Uses = CursorUses::find(Cursor);
  if (!Uses)
    return;
  // Whether a test alone keeps paths apart, only a walk can tell.
  bool Matters = IsNextRound
                     ? !Uses->getAccesses().empty() ||
                           (Uses->isTested() && needs(F, Remedy::ForgetMore))
                     : isUsedForLong(Cursor, *Uses);
  // What else a test tells the verifier, only the check can find out.
  if (!Matters || (Uses->isTested() && !mayGetRemedy(F)))
    return;
  --TrialsLeft;
  if (!Uses->addCompared(FAM.getResult<DominatorTreeAnalysis>(F)) ||
      !Uses->doLoopsEnd(Loops, getEvolution()) ||
      vouchesForOthers(Cursor, *Uses) ||
      tryToForget(Cursor, *Uses, std::nullopt))
    return;
  // A loop's own test may have bounded it.
  ConstantRange True = Ranges()
                           .getRange(&Cursor, {Cursor.getParent()})
                           .intersectWith(getEvolution().getSignedRange(
                               getEvolution().getSCEV(&Cursor)));
  if (!True.isEmptySet() && True.getMinSignedBits() <= LongestLimit)
    tryToForget(Cursor, *Uses, True);
}

void CursorFinder::visit(PHINode &Phi) {
  if (!Phi.getType()->isIntegerTy() || !TrialsLeft || mayBeFlag(Phi))
    return;
  if (!Loops.isLoopHeader(Phi.getParent())) {
    if (Estimates.get(Phi) >= Varieties::Many)
      consider(Phi, /*IsNextRound=*/false);
    return;
  }
  // The next round's value is forgotten before it is tested.
  Loop &L = *Loops.getLoopFor(Phi.getParent());
  for (BasicBlock *From : Phi.blocks())
    if (auto *Next = dyn_cast<Instruction>(Phi.getIncomingValueForBlock(From));
        Next && TrialsLeft && L.contains(Next) && Next != &Phi &&
        !Next->isTerminator() && Estimates.differsWithinRound(*Next, L) &&
        !isCounter(Phi))
      consider(*Next, /*IsNextRound=*/true);
}

/// Unrolled loops mostly come with a program that has been tuned to the
/// verifier. In a large file of those, checking each for every kernel takes too
/// long.
static bool isInLargeFile(const Function &F) {
  constexpr size_t MostBlocks = 4000;
  size_t Blocks = 0;
  return any_of(*F.getParent(), [&](const Function &Any) {
    return (Blocks += 1 + Any.size()) > MostBlocks;
  });
}

ForgetCursorsPass::ForgetCursorsPass(const TargetMachine &TM)
    : JumpWidth(getJumpWidth(compat::deref(TM.getMCSubtargetInfo()))) {}

PreservedAnalyses ForgetCursorsPass::run(Function &F,
                                         FunctionAnalysisManager &FAM) {
  if (F.hasOptNone() || needs(F, Remedy::ForgetNothing) ||
      !hasLinuxHelpers(*F.getParent()))
    return PreservedAnalyses::all();
  // With a block and a phi at each exit, what leaves a loop has one place.
  auto &Loops = FAM.getResult<LoopAnalysis>(F);
  auto &Dominators = FAM.getResult<DominatorTreeAnalysis>(F);
  bool OnlyAtLoops = isInLargeFile(F);
  if (OnlyAtLoops && Loops.empty())
    return PreservedAnalyses::all();
  SmallPtrSet<Value *, 16> Before;
  if (!Loops.empty())
    for (BasicBlock &BB : F) {
      Before.insert(&BB);
      Before.insert_range(make_pointer_range(BB.phis()));
    }
  for (Loop *L : Loops.getLoopsInPreorder())
    formDedicatedExitBlocks(L, &Dominators, &Loops, nullptr, false);
  for (Loop *L : Loops)
    formLCSSARecursively(*L, Dominators, &Loops, nullptr);

  ReversePostOrderTraversal<Function *> Order(&F);
  CursorFinder Finder(F, FAM, JumpWidth);
  for (BasicBlock *BB : Order)
    if (!OnlyAtLoops || Loops.getLoopFor(BB) ||
        any_of(predecessors(BB),
               [&](BasicBlock *From) { return Loops.getLoopFor(From); }))
      for (PHINode &Phi : BB->phis())
        Finder.visit(Phi);

  if (Loops.empty())
    return PreservedAnalyses::allInSet<CFGAnalyses>();
  for (BasicBlock *BB : Order)
    for (PHINode &Phi : make_early_inc_range(BB->phis()))
      if (Value *Only =
              Before.contains(&Phi) ? nullptr : Phi.hasConstantValue()) {
        Phi.replaceAllUsesWith(Only);
        Phi.eraseFromParent();
      }
  for (BasicBlock *BB : Order)
    if (!Before.contains(BB) && BB->getFirstNonPHIIt()->isTerminator())
      TryToSimplifyUncondBranchFromEmptyBlock(BB);
  return PreservedAnalyses::none();
}
