//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lets a Rust program treat the packet as a slice.
//
// A slice is a pointer and a length, and its bounds checks compare numbers. The
// verifier learns only from comparing a pointer with the packet's end. So each
// access that a test of the length leads to gets such a comparison too. In safe
// Rust that always passes; where unsafe code has gone wrong, the program stops.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Conditions.h"
#include "Analysis/PointerKind.h"
#include "Expand/Builders.h"
#include "Expand/Expansions.h"
#include "Expand/Queries.h"
#include "Expand/Stops.h"
#include "Support/Languages.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

/// No packet is longer, and the verifier lets this be added to a pointer.
constexpr uint64_t LengthMask = MaxPointerOffset / 2 - 1;

namespace {
/// The packet as one reading of the context gives it.
struct Slice {
  LoadInst *Start = nullptr, *End = nullptr;
  /// The subtraction of just those two, if there is one.
  Instruction *Length = nullptr;
  /// All that is computed from their difference.
  SmallSetVector<Value *, 16> FromLength;
};

/// Says that \p Reach bytes from \p Base on are in the packet.
struct Guard {
  Instruction *Before;
  Value *Base;
  int64_t Reach;
};

class SliceExpander {
public:
  SliceExpander(Function &F, ExpansionContext &Context)
      : F(F), Context(Context) {}
  bool inlineUsers();
  bool addGuards();

private:
  SmallVector<LoadInst *> findFields(Value *V);
  void addMeasure(Instruction &I, Value *From, Value *To);
  void findSlices();
  bool pointsInto(const Slice &S, Value *Address);
  bool followsTest(const Slice &S, const Instruction &I);
  int64_t getLeastLength(const Slice &S, BasicBlock &Block);
  SmallVector<Guard> planGuards(const Slice &S);

  Function &F;
  ExpansionContext &Context;
  MapVector<LoadInst *, Slice> Slices;
  DominatorTree DT;
  PointerKinds Kinds;
};
} // namespace

/// Whether \p V is \p Field, in any type.
static bool isField(Value *V, LoadInst *Field) {
  while (isa<ZExtInst, IntToPtrInst, PtrToIntInst>(V))
    V = cast<CastInst>(V)->getOperand(0);
  return V == Field;
}

/// The fields of the context from which \p V is computed.
SmallVector<LoadInst *> SliceExpander::findFields(Value *V) {
  SmallVector<const Value *> Origins;
  findOrigins(V, Origins);
  SmallVector<LoadInst *> Fields;
  for (const Value *Origin : Origins)
    if (auto *Load = dyn_cast<LoadInst>(const_cast<Value *>(Origin));
        Load && Load->getFunction() == &F &&
        Kinds.getKind(Load) == PointerKind::Packet)
      Fields.push_back(Load);
  return Fields;
}

/// Notes \p I if it measures from the packet's start in \p From to its end in
/// \p To.
void SliceExpander::addMeasure(Instruction &I, Value *From, Value *To) {
  const DataLayout &DL = F.getDataLayout();
  for (LoadInst *End : findFields(To))
    for (LoadInst *Start : findFields(From)) {
      // In every context, `data_end` is the field after `data`.
      if (End->getPointerOperand()->getPointerOffsetFrom(
              Start->getPointerOperand(), DL) !=
          int64_t(DL.getTypeStoreSize(Start->getType())))
        continue;
      Slice &S = Slices.try_emplace(Start, Slice{Start, End, nullptr, {}})
                     .first->second;
      S.FromLength.insert(&I);
      if (I.getType()->isIntegerTy(64) && isField(From, Start) &&
          isField(To, End))
        S.Length = &I;
    }
}

void SliceExpander::findSlices() {
  for (Instruction &I : instructions(F)) {
    // The optimiser makes `end == start` of `length == 0`.
    bool IsEquality = isa<ICmpInst>(I) && cast<ICmpInst>(I).isEquality();
    if (IsEquality || I.getOpcode() == Instruction::Sub)
      addMeasure(I, I.getOperand(1), I.getOperand(0));
    if (IsEquality)
      addMeasure(I, I.getOperand(0), I.getOperand(1));
  }
  for (Slice &S : make_second_range(Slices))
    for (unsigned I = 0; I != S.FromLength.size(); ++I)
      for (User *U : S.FromLength[I]->users())
        if (!isa<LoadInst, StoreInst, CallBase>(U) || isa<IntrinsicInst>(U))
          S.FromLength.insert(U);
  if (!Slices.empty())
    DT.recalculate(F);
}

bool SliceExpander::pointsInto(const Slice &S, Value *Address) {
  SmallVector<const Value *> Origins;
  return Address->getType()->isPointerTy() && findOrigins(Address, Origins) &&
         is_contained(Origins, S.Start) &&
         all_of(Origins, [&](const Value *Origin) {
           return Origin == S.Start || Kinds.getPossibleKinds(Origin).empty();
         });
}

/// Whether a test of the length is on every path to \p I.
bool SliceExpander::followsTest(const Slice &S, const Instruction &I) {
  DomTreeNode *Node = DT.getNode(I.getParent());
  while (Node && (Node = Node->getIDom()))
    if (S.FromLength.contains(Node->getBlock()->getTerminator()))
      return DT.dominates(S.End, &I);
  return false;
}

/// A function that is given a slice does not have the packet's end.
bool SliceExpander::inlineUsers() {
  findSlices();
  SmallVector<CallInst *> Calls;
  for (Slice &S : make_second_range(Slices))
    Calls.append(findInstructions<CallInst>(F, [&](CallInst &Call) {
      return canInline(Call) && !is_contained(Calls, &Call) &&
             any_of(Call.args(), [&](Value *V) { return pointsInto(S, V); }) &&
             (followsTest(S, Call) || any_of(Call.args(), [&](Value *V) {
                return S.FromLength.contains(V);
              }));
    }));
  bool Changed = false;
  for (CallInst *Call : Calls)
    Changed |= Context.inlineCall(*Call);
  if (Changed)
    Context.simplify(F);
  return Changed;
}

/// The bytes that are read or written through \p U; zero if unknown.
static uint64_t getAccessedBytes(const Use &U) {
  auto *I = cast<Instruction>(U.getUser());
  if (isa<LoadInst, StoreInst>(I))
    return U.getOperandNo() == isa<StoreInst>(I)
               ? I->getDataLayout().getTypeStoreSize(getLoadStoreType(I))
               : 0;
  auto *Call = dyn_cast<CallInst>(I);
  uint64_t Length = 0;
  if (Call && Call->arg_size() >= 3 &&
      (isa<MemIntrinsic>(Call) ||
       is_contained({"memcmp", "bcmp"}, getLibraryRoutine(*Call))))
    match(Call->getArgOperand(2), m_ConstantInt(Length));
  return Length;
}

/// What the tests on the way to \p Block show of the length.
int64_t SliceExpander::getLeastLength(const Slice &S, BasicBlock &Block) {
  uint64_t Least = 0;
  for (const Comparison &C : findDominatingComparisons(Position{&Block}, DT))
    if (const APInt *Limit; C.LHS == S.Length && match(C.RHS, m_APInt(Limit)))
      Least = std::max(Least,
                       ConstantRange::makeExactICmpRegion(C.Predicate, *Limit)
                           .getUnsignedMin()
                           .getLimitedValue(MaxPacketOffset));
  return Least;
}

/// One guard serves all accesses that it reaches and that come after it.
SmallVector<Guard> SliceExpander::planGuards(const Slice &S) {
  SmallVector<Guard> Guards;
  auto Cover = [&](Instruction &I, Value *Base, int64_t Reach) {
    for (Guard &Earlier : Guards) {
      if (Earlier.Base != Base)
        continue;
      if (Earlier.Before->getParent() == I.getParent())
        Earlier.Reach = std::max(Earlier.Reach, Reach);
      if (Earlier.Reach >= Reach &&
          DT.dominates(Earlier.Before->getParent(), I.getParent()))
        return;
    }
    if (isField(Base, S.Start))
      Reach = std::max(Reach, getLeastLength(S, *I.getParent()));
    Guards.push_back({&I, Base, Reach});
  };

  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    if (!followsTest(S, *Block->getFirstNonPHIIt()))
      continue;
    for (Instruction &I : *Block)
      for (Use &U : I.operands())
        if (uint64_t Bytes = getAccessedBytes(U);
            Bytes && Bytes <= MaxPacketOffset && pointsInto(S, U)) {
          int64_t Offset;
          Value *Base =
              GetPointerBaseWithConstantOffset(U, Offset, F.getDataLayout());
          Cover(I, Base, Offset + Bytes);
        }
  }
  return Guards;
}

bool SliceExpander::addGuards() {
  findSlices();
  auto Plans = map_to_vector(make_second_range(Slices),
                             [&](const Slice &S) { return planGuards(S); });
  bool Changed = false;
  for (auto [S, Guards] : zip(make_second_range(Slices), Plans)) {
    for (const Guard &G : Guards) {
      IRBuilder<> B(G.Before);
      Value *End = S.End;
      if (End->getType()->isIntegerTy())
        End = B.CreateIntToPtr(B.CreateZExt(End, B.getInt64Ty()), B.getPtrTy());
      stopIf(B,
             B.CreateICmpUGT(B.CreatePtrAdd(G.Base, B.getInt64(G.Reach)), End),
             StopReason::OutsidePacket);
      Changed = true;
    }
    // An iterator ends at the slice's start plus its length.
    if (S.Length && !Guards.empty() &&
        any_of(S.FromLength, IsaPred<GetElementPtrInst>)) {
      IRBuilder<> B(S.Length->getNextNode());
      Value *Bounded = B.CreateAnd(S.Length, LengthMask);
      S.Length->replaceUsesWithIf(
          Bounded, [&](Use &U) { return U.getUser() != Bounded; });
    }
  }
  return Changed;
}

bool bpf::expandPacketSlices(Module &M, ExpansionContext &Context) {
  if (!isFromRust(M))
    return false;
  bool Changed = false;
  for (Function &F : M) {
    for (unsigned Depth = 0;
         Depth != MaxCallFrames && SliceExpander(F, Context).inlineUsers();
         ++Depth)
      Changed = true;
    Changed |= SliceExpander(F, Context).addGuards();
  }
  if (Changed)
    for (Function &F : make_early_inc_range(M))
      Context.eraseIfUnused(F);
  return Changed;
}
