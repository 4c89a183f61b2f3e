//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An element holds its offset plus one, so that zeros still are null.
//
//===----------------------------------------------------------------------===//

#include "Recover/PointerArrays.h"
#include "Analysis/ObjectExtent.h"
#include "Expand/Queries.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include <numeric>

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

namespace {
/// A constant, plus multiples of a stride unless that is 0.
struct Place {
  int64_t Offset = 0, Stride = 0;
};

/// Where an offset lies in a variable's type. All elements of an outer array
/// count as its first.
struct Member {
  /// The start of the innermost array around it, or -1, and its end.
  int64_t Array = -1, End = -1;
  /// A loop over a whole record starts here too.
  bool StartsRecord = false;
};

class PointerArray {
public:
  PointerArray(AllocaInst &Variable, ScalarEvolution &Evolution)
      : Variable(Variable), Evolution(Evolution),
        Layout(Variable.getDataLayout()) {}
  bool findUses();
  /// The one object that the pointers point into, or null.
  Value *findRoot(ArrayRef<PacketBounds> Packets);
  bool isSameAtEachUse(Value &Root, DominatorTree &Dominators) const;
  void rewrite(Value &Root);

private:
  Place locate(Instruction &Access) const;
  Member findMember(int64_t Offset) const;
  bool startsBefore(Instruction &Access, int64_t Limit) const;
  bool mayTouchPointer(Instruction &Access) const;

  AllocaInst &Variable;
  ScalarEvolution &Evolution;
  const DataLayout &Layout;
  /// The loads and stores of pointers, and of anything else.
  SmallSetVector<Instruction *, 8> Moves, Others;
  bool HoldsNull = false;
};
} // namespace

Place PointerArray::locate(Instruction &Access) const {
  // What is added to each address on the first way from it to the access.
  SmallDenseMap<Value *, int64_t, 8> Added;
  int64_t Stride = 0;
  SmallVector<std::pair<Value *, int64_t>> Pending = {
      {getLoadStorePointerOperand(&Access), 0}};
  while (!Pending.empty()) {
    auto [V, Offset] = Pending.pop_back_val();
    if (auto [Seen, IsNew] = Added.try_emplace(V, Offset); !IsNew) {
      Stride = std::gcd(Stride, Offset - Seen->second);
    } else if (isa<PHINode, SelectInst>(V)) {
      for (Value *Choice : getChoiceUses(*cast<Instruction>(V)))
        Pending.emplace_back(Choice, Offset);
    } else if (auto *Step = dyn_cast<GetElementPtrInst>(V)) {
      SmallMapVector<Value *, APInt, 4> Terms;
      APInt More(64, 0);
      if (!Step->collectOffset(Layout, 64, Terms, More))
        return {0, 1};
      for (const APInt &Factor : make_second_range(Terms))
        Stride = std::gcd(Stride, Factor.getSExtValue());
      Pending.emplace_back(Step->getPointerOperand(),
                           Offset + More.getSExtValue());
    }
  }
  return {Added.lookup(&Variable), Stride};
}

Member PointerArray::findMember(int64_t Offset) const {
  int64_t Start = 0;
  Member Found;
  for (Type *Ty = Variable.getAllocatedType();
       Ty->isAggregateType() &&
       uint64_t(Offset) < Layout.getTypeAllocSize(Ty);) {
    if (auto *Record = dyn_cast<StructType>(Ty)) {
      Found.StartsRecord |= !Offset;
      const StructLayout *Members = Layout.getStructLayout(Record);
      unsigned Index = Members->getElementContainingOffset(Offset);
      Start += Members->getElementOffset(Index);
      Offset -= Members->getElementOffset(Index);
      Ty = Record->getElementType(Index);
    } else {
      Found.Array = Start;
      Found.End = Start + Layout.getTypeAllocSize(Ty);
      Ty = Ty->getArrayElementType();
      Offset %= Layout.getTypeAllocSize(Ty);
    }
  }
  return Found;
}

bool PointerArray::startsBefore(Instruction &Access, int64_t Limit) const {
  const SCEV *Offset = Evolution.getMinusSCEV(
      Evolution.getSCEV(getLoadStorePointerOperand(&Access)),
      Evolution.getSCEV(&Variable));
  return !isa<SCEVCouldNotCompute>(Offset) &&
         Evolution.getUnsignedRangeMax(Offset).ult(Limit);
}

bool PointerArray::mayTouchPointer(Instruction &Access) const {
  int64_t Size = Layout.getTypeStoreSize(getLoadStoreType(&Access));
  Place Own = locate(Access);
  Member Home = findMember(Own.Offset);
  bool StaysInMember =
      !Own.Stride ||
      (Home.Array >= 0 &&
       (!Home.StartsRecord || (Size < 8 && startsBefore(Access, Home.End))));
  return any_of(Moves, [&](Instruction *Move) {
    Place Other = locate(*Move);
    // Few indices have bounds here, so types tell a neighbour from an element.
    if (Size < 8 && StaysInMember &&
        Home.Array != findMember(Other.Offset).Array)
      return false;
    int64_t Gap = Own.Offset - Other.Offset,
            Period = std::gcd(Own.Stride, Other.Stride);
    if (!Period)
      return Gap < 8 && Gap + Size > 0;
    Gap = mod(Gap, Period);
    return Gap < 8 || Gap + Size > Period;
  });
}

bool PointerArray::findUses() {
  SmallSetVector<Value *, 16> Addresses;
  Addresses.insert(&Variable);
  for (size_t N = 0; N < Addresses.size(); ++N)
    for (Use &U : Addresses[N]->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      if (isa<GetElementPtrInst, PHINode, SelectInst>(I)) {
        SmallVector<const Value *> Objects;
        getUnderlyingObjects(I, Objects, nullptr, /*MaxLookup=*/0);
        erase_if(Objects, IsaPred<ConstantData>);
        if (Objects.size() != 1)
          return false;
        Addresses.insert(I);
      } else if (isa<LoadInst>(I) || (isa<StoreInst>(I) && U.getOperandNo())) {
        (getLoadStoreType(I) == Variable.getType() ? Moves : Others).insert(I);
      } else if (isa<MemSetInst>(I) && match(I->getOperand(1), m_Zero())) {
        HoldsNull = true;
      } else if (!isa<ICmpInst>(I) && !I->isLifetimeStartOrEnd()) {
        return false;
      }
    }
  for (Instruction *I : Others) {
    bool Clears = isa<StoreInst>(I) && match(I->getOperand(0), m_Zero());
    bool Touches = mayTouchPointer(*I);
    if (Touches && !Clears)
      return false;
    // A loop that wipes a record may start in any member.
    HoldsNull |=
        Touches ||
        (Clears && isa<SCEVAddRecExpr>(Evolution.getSCEV(I->getOperand(1))) &&
         !startsBefore(*I, findMember(locate(*I).Offset).End));
  }
  return any_of(Moves, [&](Instruction *I) { return locate(*I).Stride; });
}

Value *PointerArray::findRoot(ArrayRef<PacketBounds> Packets) {
  SmallSetVector<Value *, 16> Sources;
  for (Instruction *I : Moves)
    if (isa<StoreInst>(I))
      Sources.insert(I->getOperand(0));
  Value *Root = nullptr;
  for (size_t N = 0; N < Sources.size(); ++N) {
    Value *V = Sources[N], *Inner;
    auto *I = dyn_cast<Instruction>(V);
    const auto *Ended =
        find_if(Packets, [&](const PacketBounds &P) { return P.End == V; });
    if (Ended != Packets.end())
      Sources.insert(Ended->Start);
    else if (auto *Step = dyn_cast<GEPOperator>(V))
      Sources.insert(Step->getPointerOperand());
    else if (match(V, m_IntToPtr(m_PtrToIntSameSize(Layout, m_Value(Inner)))))
      Sources.insert(Inner);
    else if (isa<PHINode, SelectInst>(V))
      Sources.insert_range(getChoiceUses(*I));
    else if (isa<ConstantData>(V))
      HoldsNull = true;
    else if (!Moves.contains(I) && std::exchange(Root, V))
      return nullptr;
  }
  // A lookup may have failed.
  HoldsNull |= isa_and_nonnull<CallBase>(Root);
  return Root;
}

bool PointerArray::isSameAtEachUse(Value &Root,
                                   DominatorTree &Dominators) const {
  auto *I = dyn_cast<Instruction>(&Root);
  if (!I)
    return true;
  CycleInfo Cycles;
  Cycles.compute(*I->getFunction());
  return all_of(Moves,
                [&](Instruction *Move) {
                  return isa<ConstantData>(Move->getOperand(0)) ||
                         Dominators.dominates(I, Move);
                }) &&
         !Cycles.getCycle(I->getParent());
}

void PointerArray::rewrite(Value &Root) {
  for (Instruction *I : Moves) {
    IRBuilder<> B(I);
    Value *One = B.getInt64(1), *Zero = B.getInt64(0);
    if (auto *Load = dyn_cast<LoadInst>(I)) {
      Value *Held = B.CreateAlignedLoad(B.getInt64Ty(), Load->getOperand(0),
                                        Load->getAlign(), Load->isVolatile());
      Value *Pointer = B.CreatePtrAdd(&Root, B.CreateSub(Held, One));
      if (HoldsNull)
        Pointer = B.CreateSelect(B.CreateIsNull(Held),
                                 Constant::getNullValue(I->getType()), Pointer);
      Load->replaceAllUsesWith(Pointer);
      Load->eraseFromParent();
      continue;
    }
    Value *Pointer = I->getOperand(0), *Held = Zero;
    if (!isa<ConstantData>(Pointer)) {
      // Constants would be folded into something that has no offset.
      auto Address = [&](Value *V) {
        return B.Insert(new PtrToIntInst(V, B.getInt64Ty()));
      };
      Held = B.CreateAdd(B.CreateSub(Address(Pointer), Address(&Root)), One);
      if (HoldsNull && !isKnownNonZero(Pointer, Layout))
        Held = B.CreateSelect(B.CreateIsNull(Pointer), Zero, Held);
    }
    I->setOperand(0, Held);
    I->setMetadata(LLVMContext::MD_tbaa, nullptr);
  }
}

void bpf::storeOffsetsForPointers(Function &F, ArrayRef<PacketBounds> Packets) {
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  TargetLibraryInfoImpl NoLibrary(F.getParent()->getTargetTriple());
  TargetLibraryInfo Library(NoLibrary);
  AssumptionCache Assumptions(F);
  ScalarEvolution Evolution(F, Library, Assumptions, Dominators, Loops);
  SmallVector<AllocaInst *> Variables;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Variable = dyn_cast<AllocaInst>(&I))
      Variables.push_back(Variable);
  for (AllocaInst *Variable : Variables) {
    PointerArray Array(*Variable, Evolution);
    Value *Root = Array.findUses() ? Array.findRoot(Packets) : nullptr;
    if (Root && Array.isSameAtEachUse(*Root, Dominators) &&
        (getObjectExtent(Root, F.getDataLayout()) ||
         any_of(Packets,
                [&](const PacketBounds &P) { return P.Start == Root; })))
      Array.rewrite(*Root);
  }
}
