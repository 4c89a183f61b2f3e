//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A loop that is not proved to end is left alone, unless the user has asked for
// checks at run time.
//
//===----------------------------------------------------------------------===//

#include "Recover/Loops.h"
#include "Expand/Stops.h"
#include "Kernel/Limits.h"
#include "Recover/Callbacks.h"
#include "Recover/Disguises.h"
#include "Support/Options.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/Debug.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

#define DEBUG_TYPE "bpf-retry"

/// The verifier walks it in fewer steps than a callback would take.
static bool isShort(const Loop &L, uint64_t Rounds) {
  constexpr uint64_t FewRounds = 10;
  return Rounds <= FewRounds && L.isInnermost();
}

void bpf::makeCallbacks(Function &F, const prove::Proofs &Known, Remedy Means,
                        SmallVectorImpl<Function *> &Made) {
  DenseSet<BasicBlock *> Seen;
  while (true) {
    DominatorTree Dominators(F);
    LoopInfo Loops(Dominators);
    SmallVector<Loop *> All = Loops.getLoopsInPreorder();
    auto *Next = find_if(
        All, [&](Loop *L) { return Seen.insert(L->getHeader()).second; });
    if (Next == All.end())
      return;
    uint64_t Rounds =
        Known.MostRounds.lookup_or((*Next)->getHeader(), UINT64_MAX);
    if (!Rounds || isShort(**Next, Rounds))
      continue;
    Function *Callback = Rounds <= MaxLoopRounds || checksAtRunTime()
                             ? makeCallback(**Next, Dominators, Loops, Means)
                             : nullptr;
    if (Callback) {
      prescribe(*Callback,
                Means & (Remedy::ShortArmsFirst | Remedy::ComputeLate), "");
      Made.push_back(Callback);
      if (any(Means & Remedy::InnerCallbacks))
        makeCallbacks(*Callback, Known, Means, Made);
      continue;
    }
    LLVM_DEBUG(dbgs() << "No callback for "
                      << (*Next)->getHeader()->getNameOrAsOperand() << '\n');
    // The verifier takes any loop around a call of bpf_loop() for one that
    // ends.
    if (Rounds > MaxLoopRounds)
      for (Loop *Inner : (*Next)->getLoopsInPreorder())
        Seen.insert(Inner->getHeader());
  }
}

void bpf::addMayGotos(Function &F, prove::Proofs &Known) {
  // Linux allows 2^23 rounds in all, or a quarter of a second.
  constexpr uint64_t SurelyAllowed = 1 << 21;
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  auto GetRounds = [&](const Loop *L) {
    return Known.MostRounds.lookup_or(L->getHeader(), UINT64_MAX);
  };
  SmallVector<BasicBlock *> Heads;
  uint64_t Total = 0;
  for (Loop *L : Loops.getLoopsInPreorder()) {
    if (isShort(*L, GetRounds(L)))
      continue;
    uint64_t Rounds = 1;
    for (const Loop *Outer = L; Outer; Outer = Outer->getParentLoop())
      Rounds = SaturatingMultiply(Rounds, GetRounds(Outer));
    if (checksAtRunTime() || SaturatingAdd(Total, Rounds) <= SurelyAllowed) {
      Total += Rounds;
      Heads.push_back(L->getHeader());
    }
  }
  for (BasicBlock *Head : Heads) {
    IRBuilder<> B(Head, Head->getFirstInsertionPt());
    for (PHINode &Phi : Head->phis())
      if (Phi.getType()->isIntegerTy() &&
          Phi.getType()->getIntegerBitWidth() <= 64)
        forgetAfterDefinition(Phi);
    stopIfOutOfRounds(B);
    Known.MostRounds[Head] = 0;
  }
}

void bpf::countRounds(Function &F, const prove::Proofs &Known) {
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  SmallVector<std::pair<Instruction *, uint64_t>> Counters;
  for (Loop *L : Loops.getLoopsInPreorder()) {
    BasicBlock *Head = L->getHeader();
    uint64_t Rounds = Known.MostRounds.lookup_or(Head, UINT64_MAX);
    if (!Rounds || Rounds > MaxPendingBranches)
      continue;
    IRBuilder<> B(Head, Head->getFirstInsertionPt());
    PHINode *Count = B.CreatePHI(B.getInt64Ty(), 2);
    auto *Next = cast<Instruction>(B.CreateAdd(Count, B.getInt64(1)));
    for (BasicBlock *From : predecessors(Head))
      Count->addIncoming(
          L->contains(From) ? static_cast<Value *>(Next) : B.getInt64(0), From);
    Counters.push_back({Next, Rounds});
  }
  for (auto [Count, Rounds] : Counters) {
    IRBuilder<> B(Count->getNextNode());
    stopIf(B, B.CreateICmpUGT(Count, B.getInt64(Rounds)),
           StopReason::TooManyRounds);
  }
}

void bpf::boundQuotients(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    uint64_t Divisor;
    if (!match(&I, m_UDiv(m_Value(), m_ConstantInt(Divisor))) || Divisor < 2 ||
        !I.getType()->isIntegerTy() || I.getType()->getIntegerBitWidth() > 32 ||
        none_of(I.users(), IsaPred<PHINode>))
      continue;
    // The factor must have 32 bits, and its error stay below one in any
    // quotient.
    unsigned Shift = 31 + Log2_64_Ceil(Divisor);
    uint64_t Factor = divideCeil(uint64_t(1) << Shift, Divisor);
    if (!isUInt<32>(Factor) ||
        Factor * Divisor - (uint64_t(1) << Shift) >
            uint64_t(1) << (Shift - I.getType()->getIntegerBitWidth()))
      continue;
    IRBuilder<> B(&I);
    Value *Product = B.CreateMul(B.CreateZExt(I.getOperand(0), B.getInt64Ty()),
                                 B.getInt64(Factor));
    I.replaceAllUsesWith(
        B.CreateTrunc(B.CreateLShr(Product, Shift), I.getType()));
    I.eraseFromParent();
  }
}
