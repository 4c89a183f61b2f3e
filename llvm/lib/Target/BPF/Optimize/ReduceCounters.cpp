//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Strength reduction of the counters that the verifier knows exactly.
//
//===----------------------------------------------------------------------===//

#include "Optimize/ReduceCounters.h"
#include "Kernel/Symbols.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

#define DEBUG_TYPE "bpf-reduce-counters"
ALWAYS_ENABLED_STATISTIC(NumCounters, "Exact counters found");

/// With counts and scales this small, no product overflows 32 bits.
static constexpr unsigned CountBits = 20, ScaleBits = 10;

namespace {
/// `for (Now = Start; ...; Now = Next = Now + Step)`
struct Counter {
  PHINode *Now;
  Instruction *Next;
  int64_t Start, Step;
  BasicBlock *Entry, *Latch;
  /// It is never negative, and has fewer than CountBits.
  bool IsShort = false;
};

/// `Base + Offset + Scale * Index`
struct Element {
  Value *Base;
  int64_t Offset, Scale;
};
} // namespace

static std::optional<int64_t> getCount(const Value *V) {
  const auto *Number = dyn_cast<ConstantInt>(V);
  if (!Number || !Number->getValue().isSignedIntN(CountBits))
    return std::nullopt;
  return Number->getSExtValue();
}

static std::optional<Counter> matchCounter(PHINode &PHI) {
  if (PHI.getNumIncomingValues() != 2 ||
      (!PHI.getType()->isIntegerTy(32) && !PHI.getType()->isIntegerTy(64)))
    return std::nullopt;
  unsigned Back = isa<Constant>(PHI.getIncomingValue(0));
  Value *Next = PHI.getIncomingValue(Back), *Added = nullptr;
  if (!match(Next, m_Add(m_Specific(&PHI), m_Value(Added))))
    return std::nullopt;
  std::optional<int64_t> Start = getCount(PHI.getIncomingValue(!Back)),
                         Step = getCount(Added);
  if (!Start || !Step)
    return std::nullopt;
  return Counter{
      &PHI,  cast<Instruction>(Next),     *Start,
      *Step, PHI.getIncomingBlock(!Back), PHI.getIncomingBlock(Back)};
}

static std::optional<Element> matchElement(User *U, Value *Index) {
  auto *GEP = dyn_cast<GetElementPtrInst>(U);
  if (!GEP || GEP->getType() != PointerType::getUnqual(U->getContext()) ||
      !Index->getType()->isIntegerTy(64))
    return std::nullopt;
  SmallMapVector<Value *, APInt, 4> Scales;
  APInt Offset(64, 0);
  if (!GEP->collectOffset(GEP->getDataLayout(), 64, Scales, Offset) ||
      Scales.size() != 1 || count(GEP->indices(), Index) != 1 ||
      !Scales.contains(Index) || !Scales[Index].isIntN(ScaleBits) ||
      !Offset.isSignedIntN(CountBits))
    return std::nullopt;
  return Element{GEP->getPointerOperand(), Offset.getSExtValue(),
                 Scales[Index].getSExtValue()};
}

/// What \p U multiplies \p Index by; 1 if it needs the index itself.
static int64_t getScale(User *U, Value *Index) {
  uint64_t Number = 0;
  if (match(U, m_Shl(m_Specific(Index), m_ConstantInt(Number))))
    return Number < ScaleBits ? 1 << Number : 1;
  if (match(U, m_Mul(m_Specific(Index), m_ConstantInt(Number))))
    return isUInt<ScaleBits>(Number) ? int64_t(Number) : 1;
  std::optional<Element> Indexed = matchElement(U, Index);
  return Indexed ? Indexed->Scale : 1;
}

/// The constant that \p U compares with, if it does.
static std::optional<int64_t> getLimit(const User *U) {
  return isa<ICmpInst>(U) ? getCount(U->getOperand(1)) : std::nullopt;
}

static void setCount(Use &U, int64_t Count) {
  U.set(ConstantInt::getSigned(U->getType(), Count));
}

static void replaceElement(Instruction &GEP, Value *Pointer, int64_t Offset) {
  IRBuilder<> B(&GEP);
  GEP.replaceAllUsesWith(Offset ? B.CreatePtrAdd(Pointer, B.getInt64(Offset))
                                : Pointer);
  GEP.eraseFromParent();
}

/// A test of the old count at the end of a round keeps both counts alive.
static void testNextCount(const Counter &C) {
  auto *Branch = dyn_cast<BranchInst>(C.Latch->getTerminator());
  auto *Test = Branch && Branch->isConditional()
                   ? dyn_cast<ICmpInst>(Branch->getCondition())
                   : nullptr;
  if (!Test || Test->getOperand(0) != C.Now || !Test->hasOneUse() || C.Step < 0)
    return;
  if (std::optional<int64_t> Limit = getLimit(Test); Limit && *Limit >= 0) {
    Test->moveBefore(Branch->getIterator());
    Test->setOperand(0, C.Next);
    setCount(Test->getOperandUse(1), *Limit + C.Step);
  }
}

/// Counts in the unit that every user multiplies by.
static void rescale(Counter &C) {
  SmallVector<std::pair<Instruction *, Instruction *>> Uses;
  int64_t Scale = 0;
  for (Instruction *Count : {cast<Instruction>(C.Now), C.Next})
    for (User *U : Count->users()) {
      if (U == C.Now || U == C.Next)
        continue;
      Uses.emplace_back(cast<Instruction>(U), Count);
      if (getLimit(U))
        continue;
      int64_t Own = getScale(U, Count);
      if (Own <= 1 || (Scale && Own != Scale))
        return;
      Scale = Own;
    }
  if (!Scale)
    return;
  for (Instruction *Count : {cast<Instruction>(C.Now), C.Next}) {
    SmallVector<DbgVariableRecord *> Records;
    findDbgUsers(Count, Records);
    for (DbgVariableRecord *Record : Records)
      for (unsigned Index : seq(Record->getNumVariableLocationOps()))
        if (Record->getVariableLocationOp(Index) == Count)
          Record->setExpression(DIExpression::appendOpsToArg(
              Record->getExpression(),
              {dwarf::DW_OP_constu, uint64_t(Scale), dwarf::DW_OP_div}, Index,
              /*StackValue=*/true));
  }
  C.Start *= Scale;
  C.Step *= Scale;
  setCount(C.Now->getOperandUse(C.Now->getBasicBlockIndex(C.Entry)), C.Start);
  setCount(C.Next->getOperandUse(1), C.Step);
  for (auto [U, Count] : Uses)
    if (std::optional<int64_t> Limit = getLimit(U)) {
      setCount(U->getOperandUse(1), *Limit * Scale);
    } else if (std::optional<Element> E = matchElement(U, Count)) {
      replaceElement(*U, IRBuilder<>(U).CreatePtrAdd(E->Base, Count),
                     E->Offset);
    } else {
      U->replaceAllUsesWith(Count);
      U->eraseFromParent();
    }
}

static bool hasSpareRegisters(const Loop &L) {
  constexpr size_t MostInstructions = 40;
  size_t Size = 0;
  return all_of(L.blocks(), [&](const BasicBlock *BB) {
    Size += BB->size();
    return Size <= MostInstructions && none_of(*BB, [](const Instruction &I) {
             return isa<CallInst>(I) && !isa<IntrinsicInst>(I);
           });
  });
}

/// Gives an array that is indexed in every round a pointer that moves along it.
/// The pointer starts as a plain copy, for it may not have been checked yet.
static void stepPointers(const Counter &C, const Loop &L,
                         const DominatorTree &Dominators) {
  if (C.Start != 0)
    return;
  for (User *U : to_vector(C.Now->users())) {
    std::optional<Element> E = matchElement(U, C.Now);
    auto *GEP = cast<Instruction>(U);
    if (!E || !L.isLoopInvariant(E->Base) || !L.contains(GEP) ||
        !Dominators.dominates(GEP->getParent(), C.Latch))
      continue;
    // The address would be taken even if the loop ends before the access.
    if (const auto *Global =
            dyn_cast<GlobalValue>(getUnderlyingObject(E->Base));
        Global && isOptional(*Global) && GEP->getParent() != L.getHeader())
      continue;
    bool FreesBase =
        E->Base->hasOneUse() && !isa<Constant, AllocaInst>(E->Base);
    if (!FreesBase && !hasSpareRegisters(L))
      continue;
    IRBuilder<> B(C.Now);
    PHINode *Pointer = B.CreatePHI(GEP->getType(), 2);
    B.SetInsertPoint(C.Latch->getTerminator());
    Pointer->addIncoming(E->Base, C.Entry);
    Pointer->addIncoming(B.CreatePtrAdd(Pointer, B.getInt64(E->Scale * C.Step)),
                         C.Latch);
    replaceElement(*GEP, Pointer, E->Offset);
  }
}

/// Without 32-bit arithmetic, each test of a narrow count would extend it.
/// The count must be neither negative nor overflow.
static void widen(const Counter &C) {
  IRBuilder<> B(C.Now);
  Type *Wide = B.getInt64Ty();
  PHINode *Now = B.CreatePHI(Wide, 2);
  B.SetInsertPoint(C.Next);
  auto *Next = cast<Instruction>(B.CreateNSWAdd(Now, B.getInt64(C.Step)));
  Now->addIncoming(B.getInt64(C.Start), C.Entry);
  Now->addIncoming(Next, C.Latch);
  auto Replace = [&](Instruction &Narrow, Instruction &Count, bool IsNatural) {
    for (User *U : SmallSetVector<User *, 8>(from_range, Narrow.users())) {
      auto *I = cast<Instruction>(U);
      B.SetInsertPoint(I);
      if (auto *Test = dyn_cast<ICmpInst>(I)) {
        // Extending signs keeps the unsigned order too.
        bool IsSigned = Test->isSigned() || !IsNatural;
        for (Use &Operand : Test->operands())
          Operand.set(Operand == &Narrow
                          ? &Count
                          : B.CreateIntCast(Operand, Wide, IsSigned));
        Test->setSameSign(false);
      } else if (I->getType() == Wide &&
                 (isa<SExtInst>(I) || (isa<ZExtInst>(I) && IsNatural))) {
        I->replaceAllUsesWith(&Count);
        I->eraseFromParent();
      }
    }
    B.SetInsertPoint(*Count.getInsertionPointAfterDef());
    Narrow.replaceAllUsesWith(B.CreateTrunc(&Count, Narrow.getType()));
    Narrow.eraseFromParent();
  };
  Replace(*C.Next, *Next, /*IsNatural=*/C.Step >= 0);
  Replace(*C.Now, *Now, /*IsNatural=*/true);
}

PreservedAnalyses ReduceCountersPass::run(Function &F,
                                          FunctionAnalysisManager &FAM) {
  SmallVector<Counter> Counters;
  for (BasicBlock &BB : F)
    for (PHINode &PHI : BB.phis())
      if (std::optional<Counter> C = matchCounter(PHI))
        Counters.push_back(*C);
  auto GetLoop = [&](const Counter &C) {
    return FAM.getResult<LoopAnalysis>(F).getLoopFor(C.Now->getParent());
  };
  auto IsShort = [&](const Counter &C) {
    auto &Evolution = FAM.getResult<ScalarEvolutionAnalysis>(F);
    return Evolution.getUnsignedRange(Evolution.getSCEV(C.Now))
               .getActiveBits() < CountBits;
  };
  erase_if(Counters, [&](const Counter &C) {
    const Loop *L = GetLoop(C);
    return !L || L->getHeader() != C.Now->getParent() || L->contains(C.Entry) ||
           !L->contains(C.Latch);
  });
  for (Counter &C : Counters)
    C.IsShort = IsShort(C);
  for (Counter &C : Counters) {
    if (C.IsShort) {
      noteRewrite(NumCounters, *C.Now);
      testNextCount(C);
      stepPointers(C, *GetLoop(C), FAM.getResult<DominatorTreeAnalysis>(F));
      rescale(C);
    }
    if (!HasAlu32 && C.Now->getType()->isIntegerTy(32) &&
        (C.IsShort ||
         (C.Start >= 0 && C.Step > 0 && C.Next->hasNoSignedWrap())))
      widen(C);
  }
  return Counters.empty() ? PreservedAnalyses::all()
                          : PreservedAnalyses::none();
}
