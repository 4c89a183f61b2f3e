//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lets one check of the packet's end stand for later ones.
//
//===----------------------------------------------------------------------===//

#include "Optimize/MergePacketChecks.h"
#include "Analysis/Comparison.h"
#include "Analysis/PointerKind.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

#define DEBUG_TYPE "bpf-merge-packet-checks"
ALWAYS_ENABLED_STATISTIC(NumWidened, "Checks that took in later ones");

namespace {
/// `if (Start + Length > End) goto Short; else goto Long;`
struct Check {
  BranchInst *Branch;
  Value *Start, *End;
  uint64_t Length;
  BasicBlock *Short, *Long;
};

/// Explores what follows one check.
class Widener {
public:
  explicit Widener(const Check &First) : First(First) {}
  bool run();

private:
  static constexpr uint64_t Any = UINT64_MAX;

  uint64_t getNeededLength(BasicBlock *From, BasicBlock *To);
  bool endsAlike(const BasicBlock *From, const BasicBlock *To) const;
  bool isUnseen(const Instruction &I) const;

  const Check &First;
  SmallVector<Check, 4> Later;
  unsigned BlocksLeft = 32;
};
} // namespace

static std::optional<Check> matchCheck(BasicBlock &BB) {
  auto *Branch = dyn_cast<BranchInst>(BB.getTerminator());
  if (!Branch || !Branch->isConditional() ||
      Branch->getSuccessor(0) == Branch->getSuccessor(1))
    return std::nullopt;
  std::optional<Comparison> Test = matchComparison(Branch->getCondition());
  if (!Test || !CmpInst::isUnsigned(Test->Predicate) ||
      BB.getDataLayout().getTypeSizeInBits(Test->LHS->getType()) != 64)
    return std::nullopt;
  bool IsInverted = CmpInst::isNonStrictPredicate(Test->Predicate);
  if (IsInverted)
    Test = Test->inverted();
  if (Test->Predicate == CmpInst::ICMP_ULT)
    Test = Test->swapped();

  APInt Length(64, 0);
  Value *Start = Test->LHS;
  if (const APInt *Added;
      match(Test->LHS, m_Add(m_Value(Start), m_APInt(Added))))
    Length = *Added;
  else if (Test->LHS->getType()->isPointerTy())
    Start = Test->LHS->stripAndAccumulateConstantOffsets(
        BB.getDataLayout(), Length, /*AllowNonInbounds=*/true);
  // The verifier takes no packet to be longer.
  if (Length.isZero() || !Length.isIntN(16) ||
      Start->getType() != Test->RHS->getType())
    return std::nullopt;
  return Check{Branch,
               Start,
               Test->RHS,
               Length.getZExtValue(),
               Branch->getSuccessor(IsInverted),
               Branch->getSuccessor(!IsInverted)};
}

/// CodeGenPrepare gives each block a cast of its own.
static bool isSameAddress(const Value *A, const Value *B) {
  return A == B || (isa<IntToPtrInst>(A) && isa<IntToPtrInst>(B) &&
                    cast<Instruction>(A)->isIdenticalTo(cast<Instruction>(B)));
}

/// Whether the edge does what the first check does with a short packet.
bool Widener::endsAlike(const BasicBlock *From, const BasicBlock *To) const {
  return To == First.Short && all_of(To->phis(), [&](const PHINode &PHI) {
           return PHI.getIncomingValueForBlock(From) ==
                  PHI.getIncomingValueForBlock(First.Branch->getParent());
         });
}

/// Whether a path that ends as a short packet's does could do without \p I.
bool Widener::isUnseen(const Instruction &I) const {
  if (!I.mayHaveSideEffects() || I.isLifetimeStartOrEnd())
    return true;
  const Value *Written = isa<StoreInst>(I)      ? I.getOperand(1)
                         : isa<MemIntrinsic>(I) ? I.getOperand(0)
                                                : nullptr;
  return Written && !I.isVolatile() &&
         isa<AllocaInst>(getUnderlyingObject(Written)) &&
         isa<ReturnInst>(First.Short->getTerminator()) &&
         all_of(*First.Short, [](const Instruction &Last) {
           return Last.isLifetimeStartOrEnd() || !Last.mayReadFromMemory();
         });
}

/// A packet that takes this edge, and is shorter than the result, ends as if it
/// had failed the first check.
uint64_t Widener::getNeededLength(BasicBlock *From, BasicBlock *To) {
  if (endsAlike(From, To))
    return Any;
  if (!To->getUniquePredecessor() || !BlocksLeft ||
      !isa<BranchInst>(To->getTerminator()) ||
      !all_of(*To, [&](const Instruction &I) { return isUnseen(I); }))
    return 0;
  --BlocksLeft;
  if (std::optional<Check> Next = matchCheck(*To);
      Next && isSameAddress(Next->Start, First.Start) &&
      isSameAddress(Next->End, First.End) && endsAlike(To, Next->Short)) {
    Later.push_back(*Next);
    return std::max(Next->Length, getNeededLength(To, Next->Long));
  }
  uint64_t Needed = Any;
  for (BasicBlock *Succ : successors(To))
    Needed = std::min(Needed, getNeededLength(To, Succ));
  return Needed;
}

bool Widener::run() {
  uint64_t Length = getNeededLength(First.Branch->getParent(), First.Long);
  if (Length == Any || Length <= First.Length)
    return false;
  IRBuilder<> B(First.Branch);
  Value *Past = First.Start->getType()->isPointerTy()
                    ? B.CreatePtrAdd(First.Start, B.getInt64(Length))
                    : B.CreateAdd(First.Start, B.getInt64(Length));
  SmallVector<WeakTrackingVH> Unused = {First.Branch->getCondition()};
  First.Branch->setCondition(B.CreateICmp(
      First.Branch->getSuccessor(0) == First.Short ? CmpInst::ICMP_UGT
                                                   : CmpInst::ICMP_ULE,
      Past, First.End));
  for (const Check &C : Later) {
    if (C.Length > Length)
      continue;
    Unused.push_back(C.Branch->getCondition());
    C.Short->removePredecessor(C.Branch->getParent(),
                               /*KeepOneInputPHIs=*/true);
    ReplaceInstWithInst(C.Branch, BranchInst::Create(C.Long));
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
  return true;
}

/// A packet's length has the kind of its addresses, but may be any number.
static bool cannotWrap(const Value &Start, const DataLayout &DL) {
  return Start.getType()->isPointerTy() || isa<PtrToIntInst>(Start) ||
         isKnownNonNegative(&Start, DL);
}

PreservedAnalyses MergePacketChecksPass::run(Function &F,
                                             FunctionAnalysisManager &) {
  bool Changed = false;
  PointerKinds Kinds;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
    if (std::optional<Check> C = matchCheck(*BB);
        C && Kinds.getKind(C->Start) == PointerKind::Packet &&
        Kinds.getKind(C->End) == PointerKind::Packet &&
        cannotWrap(*C->Start, F.getDataLayout()) && Widener(*C).run()) {
      noteRewrite(NumWidened, *BB->getTerminator());
      Changed = true;
      Kinds = PointerKinds();
    }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
