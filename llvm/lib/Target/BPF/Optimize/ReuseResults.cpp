//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Gives a call of a helper the result of an earlier one that asked the same.
//
//===----------------------------------------------------------------------===//

#include "Optimize/ReuseResults.h"
#include "Analysis/Helpers.h"
#include "Analysis/ObjectExtent.h"
#include "CORE/Relocation.h"
#include "Expand/Queries.h"
#include "Expand/Room.h"
#include "Kernel/Maps.h"
#include "Optimize/Fetches.h"
#include "Optimize/NumberReads.h"
#include "Support/Remedies.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/Loads.h"
#include "llvm/Analysis/MemoryLocation.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-reuse-results"
ALWAYS_ENABLED_STATISTIC(NumQueries, "Questions about the task asked once");
ALWAYS_ENABLED_STATISTIC(NumLookups, "Lookups in an array made once");
ALWAYS_ENABLED_STATISTIC(NumLinks, "Pointers of the kernel's read once");

/// Over more calls than this, results would pile up on the stack. At 16 for
/// links, three more of Tracee's programs take more stack than stock's.
static constexpr unsigned FarthestLink = 12, FarthestResult = 8;

namespace {
/// A stretch of code in which nothing has changed the kernel's memory, or shown
/// that the program expects it to change. It is named by its first block, or by
/// the instruction before it.
using Span = const Value *;

struct Question {
  /// Two questions are the same if these are.
  SmallVector<Value *, 3> Parts;
  /// The helper or the map that is asked.
  const Value *Subject;
  /// Null if the answer lasts for the whole run.
  Span Within = nullptr;
  Instruction *Answer = nullptr;
  /// The calls that were made before its last use.
  unsigned Time = 0;
};

class Reuser {
public:
  Reuser(Function &F, DominatorTree &Dominators, std::optional<bool> &Leaks)
      : F(F), Dominators(Dominators), Fetched(F, Leaks) {}
  bool run();

private:
  bool endsSpan(const Instruction &I);
  std::optional<Question> getFetch(Value *V) const;
  std::optional<Question> getChoiceOfFetches(PHINode &Phi) const;
  std::optional<Question> getQuestion(Instruction &I) const;
  bool hasRoom();
  bool mayReplace(Instruction &I, Instruction &Earlier);
  void visit(Instruction &I);
  void replace(Instruction &I, Instruction &Earlier);

  Function &F;
  DominatorTree &Dominators;
  Fetches Fetched;
  PointerKinds Kinds;
  Span Now = nullptr;
  DenseMap<const Value *, Span> SpanOf;
  DenseMap<std::pair<const Value *, Span>, SmallVector<Question, 1>> Asked;
  SmallVector<WeakVH> Replaced;
  unsigned Time = 0;
  std::optional<bool> HasRoom;
};
} // namespace

static bool asksAboutTask(const Instruction &I) {
  return describesTask(getHelper(&I));
}

static bool areEqual(const Value *A, const Value *B, unsigned Depth = 0) {
  constexpr unsigned Deepest = 6;
  const auto *I = dyn_cast<Instruction>(A), *J = dyn_cast<Instruction>(B);
  if (A == B || !I || !J)
    return A == B;
  if (asksAboutTask(*I) && asksAboutTask(*J))
    return I->getType() == J->getType() && getHelper(I) == getHelper(J);
  return Depth != Deepest && I->isSameOperationAs(J) &&
         (isa<CastInst, GetElementPtrInst, BinaryOperator, ICmpInst>(I) ||
          isRelocationLoad(I)) &&
         equal(I->operand_values(), J->operand_values(),
               [&](const Value *Left, const Value *Right) {
                 return areEqual(Left, Right, Depth + 1);
               });
}

bool Reuser::endsSpan(const Instruction &I) {
  auto IsForeign = [&](const Value *Address) {
    return !Kinds.getPossibleKinds(Address).without(getOwnKinds()).empty();
  };
  if (I.isAtomic())
    return true;
  // This builds one of the kernel's structures, which may be read next.
  if (const auto *Store = dyn_cast<StoreInst>(&I);
      Store && isRelocatedAddress(Store->getPointerOperand()))
    return true;
  if (isa<StoreInst>(I) || (isa<LoadInst>(I) && I.isVolatile()))
    return IsForeign(getLoadStorePointerOperand(&I));
  if (const auto *Fill = dyn_cast<MemIntrinsic>(&I))
    return IsForeign(Fill->getRawDest());
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || isa<IntrinsicInst>(I))
    return false;
  if (const auto *Assembly = dyn_cast<InlineAsm>(Call->getCalledOperand()))
    return !Assembly->getAsmString().empty() ||
           Assembly->getConstraintString().contains("memory");
  return !isa<CallInst>(I) || !onlyLooks(getHelper(Call)) ||
         (isProbeRead(cast<CallInst>(I)) &&
          mayWatchForChange(cast<CallInst>(I)));
}

/// The one constant that is ever in \p Variable, as in `int zero = 0`.
static Value *findOnlyValue(AllocaInst &Variable) {
  Value *Only = nullptr;
  for (Use &U : Variable.uses()) {
    auto *I = cast<Instruction>(U.getUser());
    if (isa<StoreInst>(I) && isa<ConstantInt>(I->getOperand(0)) &&
        I->getOperand(0)->getType()->isIntegerTy(32) &&
        (!Only || Only == I->getOperand(0)))
      Only = I->getOperand(0);
    else if (!isa<LoadInst, LifetimeIntrinsic>(I) &&
             !is_contained({MapLookup, MapUpdate, MapDelete}, getHelper(I)))
      return nullptr;
  }
  return Only;
}

/// A loader may make a hash table of an array, whose updates move its entries.
static bool hasFixedEntries(const GlobalVariable &Map) {
  return is_contained({MapType::Array, MapType::PerCpuArray},
                      MapType(getMapNumber(&Map, "type"))) &&
         all_of(Map.users(), [](const User *U) {
           return getHelper(U) == MapLookup || isa<Constant>(U);
         });
}

static std::optional<Question> getLookup(CallInst &Call) {
  auto *Map = Call.arg_size() == 2
                  ? dyn_cast<GlobalVariable>(Call.getArgOperand(0))
                  : nullptr;
  auto *Key = Map ? dyn_cast<AllocaInst>(Call.getArgOperand(1)) : nullptr;
  if (!Key || !Call.getType()->isPointerTy())
    return std::nullopt;
  BasicBlock::iterator From = Call.getIterator();
  Value *Index = findAvailablePtrLoadStore(
      MemoryLocation(Key, LocationSize::precise(4)),
      Type::getInt32Ty(Call.getContext()), /*AtLeastAtomic=*/false,
      Call.getParent(), From, DefMaxInstsToScan, nullptr, nullptr, nullptr);
  if (!Index)
    Index = findOnlyValue(*Key);
  if (!Index)
    return std::nullopt;
  return Question{{Index}, Map};
}

std::optional<Question> Reuser::getFetch(Value *V) const {
  CallInst *Read = Fetched.getRead(V);
  if (!Read)
    return std::nullopt;
  Value *Address = Read->getArgOperand(2);
  return Question{{Read->getCalledOperand(), Address},
                  Read->getCalledOperand(),
                  SpanOf.lookup(Read)};
}

/// Portable code reads one field or another, whichever the kernel has.
std::optional<Question> Reuser::getChoiceOfFetches(PHINode &Phi) const {
  BasicBlock *IfTrue, *IfFalse;
  auto *Branch = Fetched.getRead(Phi.getIncomingValue(0))
                     ? GetIfCondition(Phi.getParent(), IfTrue, IfFalse)
                     : nullptr;
  if (!Branch)
    return std::nullopt;
  Question Choice{{Branch->getCondition()}, nullptr, Now};
  for (BasicBlock *Arm : {IfTrue, IfFalse}) {
    Value *Field = Phi.getIncomingValueForBlock(Arm);
    std::optional<Question> One = getFetch(Field);
    if (!One || One->Within != Now || !Field->hasOneUse())
      return std::nullopt;
    Choice.Parts.append(One->Parts);
  }
  return Choice;
}

std::optional<Question> Reuser::getQuestion(Instruction &I) const {
  if (isa<LoadInst>(I))
    return getFetch(&I);
  if (auto *Phi = dyn_cast<PHINode>(&I))
    return getChoiceOfFetches(*Phi);
  auto *Call = dyn_cast<CallInst>(&I);
  if (!Call)
    return std::nullopt;
  unsigned Helper = getHelper(Call);
  if (Helper == MapLookup)
    return getLookup(*Call);
  // To ask for the task itself costs as little as to keep it.
  if (Helper == GetCurrentPidTgid || Helper == GetCurrentUidGid)
    return Question{{}, Call->getCalledOperand()};
  return std::nullopt;
}

bool Reuser::hasRoom() {
  if (!HasRoom)
    HasRoom = hasStackToSpare(F);
  return *HasRoom;
}

bool Reuser::mayReplace(Instruction &I, Instruction &Earlier) {
  if (I.getType() != Earlier.getType() || !Dominators.dominates(&Earlier, &I))
    return false;
  if (asksAboutTask(I))
    return true;
  // A result that may be null would keep the verifier's paths apart until here.
  // It also tells locks apart by their lookups, whatever the key.
  if (isa<CallInst>(I))
    return isKnownNonZero(&Earlier, SimplifyQuery(F.getDataLayout(),
                                                  &Dominators, nullptr, &I)) &&
           hasFixedEntries(*cast<GlobalVariable>(I.getOperand(0))) &&
           !mayHoldLock(F);
  return isLink(I) && all_of(getChoices(&I), [&](const Value *Field) {
           return Fetched.isKernelMemory(
               Fetched.getRead(Field)->getArgOperand(2), Kinds);
         });
}

void Reuser::replace(Instruction &I, Instruction &Earlier) {
  noteRewrite(asksAboutTask(I)   ? NumQueries
              : isa<CallInst>(I) ? NumLookups
                                 : NumLinks,
              I);
  Replaced.push_back(&I);
  for (User *U : I.users())
    if (auto *Test = dyn_cast<ICmpInst>(U);
        Test && isa<CallInst>(I) && Test->isEquality() &&
        isa<ConstantPointerNull>(Test->getOperand(1)))
      Test->replaceAllUsesWith(ConstantInt::getBool(
          Test->getType(), Test->getPredicate() == ICmpInst::ICMP_NE));
  I.replaceAllUsesWith(&Earlier);
}

void Reuser::visit(Instruction &I) {
  if (endsSpan(I))
    Now = &I;
  if (isa<CallInst>(I) && !isa<IntrinsicInst>(I)) {
    SpanOf[&I] = Now;
    ++Time;
  }
  std::optional<Question> Q = getQuestion(I);
  if (!Q)
    return;
  auto &Before = Asked[{Q->Subject, Q->Within}];
  erase_if(Before, [&](const Question &Old) {
    return Time - Old.Time > (Q->Within ? FarthestLink : FarthestResult);
  });
  for (Question &Old : reverse(Before))
    if (equal(Old.Parts, Q->Parts,
              [](Value *A, Value *B) { return areEqual(A, B); }) &&
        mayReplace(I, *Old.Answer) && hasRoom()) {
      Old.Time = Time;
      return replace(I, *Old.Answer);
    }
  Q->Answer = &I;
  Q->Time = Time;
  Before.push_back(std::move(*Q));
}

bool Reuser::run() {
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F)) {
    // The end of a loop has no span yet, so each round starts a new one.
    auto Ends = map_range(predecessors(BB), [&](BasicBlock *From) {
      return SpanOf.lookup(From);
    });
    Now = !Ends.empty() && all_equal(Ends) ? *Ends.begin() : BB;
    // Nothing is kept over a loop, which needs its registers.
    if (is_contained(Ends, nullptr))
      Asked.clear();
    for (Instruction &I : *BB)
      visit(I);
    SpanOf[BB] = Now;
  }
  for (Value *V : Replaced)
    if (auto *Call = dyn_cast_or_null<CallInst>(V))
      Call->eraseFromParent();
    else if (V)
      RecursivelyDeleteTriviallyDeadInstructions(V);
  bool Removed = Fetched.removeUnused();
  if (Replaced.empty())
    return Removed;
  for (BasicBlock &BB : F)
    ConstantFoldTerminator(&BB, /*DeleteDeadConditions=*/true);
  EliminateUnreachableBlocks(F);
  return true;
}

PreservedAnalyses ReuseResultsPass::run(Module &M, ModuleAnalysisManager &MAM) {
  if (!hasLinuxHelpers(M))
    return PreservedAnalyses::all();
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  std::optional<bool> Leaks;
  bool Changed = false;
  for (Function &F : M)
    if (!F.isDeclaration() && !F.hasOptNone() && !needs(F, Remedy::ComputeLate))
      Changed |=
          Reuser(F, FAM.getResult<DominatorTreeAnalysis>(F), Leaks).run();
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
