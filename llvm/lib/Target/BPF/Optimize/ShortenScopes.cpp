//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Puts the marks of a variable's lifetime around its accesses.
//
//===----------------------------------------------------------------------===//

#include "Optimize/ShortenScopes.h"
#include "Analysis/Helpers.h"
#include "Analysis/PointerKind.h"
#include "Kernel/Prototypes.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsBPF.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

#define DEBUG_TYPE "bpf-shorten-scopes"
ALWAYS_ENABLED_STATISTIC(NumShortened, "Scopes cut down to their accesses");
ALWAYS_ENABLED_STATISTIC(NumApart, "Flags that share no slot");

namespace {
struct Scope {
  SmallVector<Instruction *, 4> Accesses, Marks;
};
} // namespace

/// Whether nothing has \p Address any more when its user is done.
static bool isOnlyAccessed(const Use &Address) {
  const User *U = Address.getUser();
  unsigned Index = Address.getOperandNo();
  // A volatile variable may be there to take up room.
  if (cast<Instruction>(U)->isVolatile())
    return false;
  if (isa<LoadInst, MemIntrinsic>(U))
    return true;
  // Without privileges, nothing narrower may be written over a pointer.
  if (const auto *Store = dyn_cast<StoreInst>(U))
    return Index == 1 && !Store->getValueOperand()->getType()->isPointerTy();
  const auto *Call = dyn_cast<CallInst>(U);
  if (const auto *Asm =
          Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr)
    return Asm->getAsmString().empty() && Call->use_empty() &&
           none_of(Asm->ParseConstraints(),
                   std::mem_fn(&InlineAsm::ConstraintInfo::hasMatchingInput));
  unsigned Number = getHelper(U);
  const HelperPrototype *Helper = getPrototype(Number);
  if (!Helper || Index >= NumArgumentRegisters)
    return false;
  // To the verifier, the source of a probe read is only a number.
  return is_contained({HelperArgument::MapKey, HelperArgument::MapValue,
                       HelperArgument::Memory},
                      Helper->Arguments[Index].Takes) ||
         is_contained(
             {ProbeRead, ProbeReadStr, ProbeReadKernel, ProbeReadKernelStr},
             Number);
}

static bool follow(Value &Pointer, Scope &Found) {
  return all_of(Pointer.uses(), [&](Use &U) {
    auto *I = cast<Instruction>(U.getUser());
    if (isa<GetElementPtrInst>(I) ||
        match(I, m_Intrinsic<Intrinsic::bpf_passthrough>()))
      return follow(*I, Found);
    (I->isLifetimeStartOrEnd() ? Found.Marks : Found.Accesses).push_back(I);
    return I->isLifetimeStartOrEnd() || isOnlyAccessed(U);
  });
}

/// Whether the variable may hold a value from an earlier round at \p First.
static bool mayOutliveRound(const Scope &Found, const Instruction &First,
                            const DominatorTree &Dominators,
                            const CycleInfo &Cycles) {
  const Cycle *Around = Cycles.getCycle(First.getParent());
  return Around && none_of(Found.Marks, [&](const Instruction *Mark) {
           return match(Mark, m_Intrinsic<Intrinsic::lifetime_start>()) &&
                  Cycles.getCycle(Mark->getParent()) == Around &&
                  Around->isReducible() && Dominators.dominates(Mark, &First);
         });
}

static void shorten(AllocaInst &Variable, const DominatorTree &Dominators,
                    const CycleInfo &Cycles) {
  // A long scope has many ends, and little to gain.
  constexpr size_t MostBlocks = 16;
  Scope Found;
  if (!follow(Variable, Found) || Found.Accesses.empty())
    return;
  Instruction *First = Found.Accesses.front();
  for (Instruction *Access : Found.Accesses) {
    if (!Dominators.isReachableFromEntry(Access->getParent()))
      return;
    First = Dominators.findNearestCommonDominator(First, Access);
  }
  if (mayOutliveRound(Found, *First, Dominators, Cycles))
    return;

  // The blocks at whose start, and those at whose end, an access can follow.
  SmallSetVector<BasicBlock *, 8> Entered, Left;
  SmallMapVector<BasicBlock *, Instruction *, 4> LastAccesses;
  for (Instruction *Access : Found.Accesses) {
    Instruction *&Last = LastAccesses[Access->getParent()];
    if (!Last || Last->comesBefore(Access))
      Last = Access;
    if (Access->getParent() != First->getParent())
      Entered.insert(Access->getParent());
  }
  for (size_t Next = 0; Next != Entered.size(); ++Next) {
    if (Next == MostBlocks)
      return;
    for (BasicBlock *Pred : predecessors(Entered[Next]))
      if (Left.insert(Pred) && Pred != First->getParent())
        Entered.insert(Pred);
  }

  noteRewrite(NumShortened, *First);
  IRBuilder<>(First).CreateLifetimeStart(&Variable);
  for (Instruction *Mark : Found.Marks)
    Mark->eraseFromParent();
  for (auto [BB, Last] : LastAccesses)
    if (!Left.contains(BB))
      IRBuilder<>(Last->getNextNode()).CreateLifetimeEnd(&Variable);
  SmallPtrSet<BasicBlock *, 8> Ended;
  for (BasicBlock *BB : Left)
    for (BasicBlock *Succ : successors(BB))
      if (!Entered.contains(Succ) && Ended.insert(Succ).second)
        IRBuilder<>(Succ, Succ->getFirstInsertionPt())
            .CreateLifetimeEnd(&Variable);
}

/// Whether \p Call can tell its caller nothing through memory or a pointer, but
/// for what it leaves in \p Flag.
static bool reportsOnlyIn(const CallInst &Call, const AllocaInst &Flag) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && Callee->hasLocalLinkage() &&
         !Call.getType()->isPointerTy() &&
         none_of(Call.args(), [&](const Value *Argument) {
           return Argument != &Flag && Argument->getType()->isPointerTy() &&
                  PointerKinds().getPossibleKinds(Argument).contains(
                      PointerKind::Stack);
         });
}

/// The verifier remembers the byte that starts a slot, and walks the rest of
/// the program once for each value of a flag there. Alone, a byte ends a slot.
static bool keepApartIfFlag(AllocaInst &Variable) {
  if (!Variable.getAllocatedType()->isIntegerTy(8))
    return false;
  SmallVector<Instruction *> Marks;
  bool IsPassed = false;
  for (User *U : Variable.users()) {
    auto *I = cast<Instruction>(U);
    if (I->isLifetimeStartOrEnd())
      Marks.push_back(I);
    else if (auto *Call = dyn_cast<CallInst>(I);
             Call && reportsOnlyIn(*Call, Variable))
      IsPassed = true;
    else if (!match(I, m_Store(m_ConstantInt(), m_Value())) &&
             !(isa<LoadInst>(I) && (I->hasMetadata(LLVMContext::MD_range) ||
                                    all_of(I->users(), IsaPred<ICmpInst>))))
      return false;
  }
  if (!IsPassed)
    return false;
  noteRewrite(NumApart, Variable);
  for (Instruction *Mark : Marks)
    Mark->eraseFromParent();
  return true;
}

PreservedAnalyses ShortenScopesPass::run(Function &F,
                                         FunctionAnalysisManager &FAM) {
  SmallVector<AllocaInst *> Variables;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Variable = dyn_cast<AllocaInst>(&I))
      Variables.push_back(Variable);
  if (Variables.size() < 2 || !hasLinuxHelpers(*F.getParent()))
    return PreservedAnalyses::all();
  for (AllocaInst *Variable : Variables)
    if (!keepApartIfFlag(*Variable))
      shorten(*Variable, FAM.getResult<DominatorTreeAnalysis>(F),
              FAM.getResult<CycleAnalysis>(F));
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
