//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The bounds are loaded at the entry, after each call that may move the packet,
// and where paths with different ones meet. A pointer from before such a call
// keeps the old start, so the verifier still finds it stale.
//
//===----------------------------------------------------------------------===//

#include "Recover/Packet.h"
#include "Analysis/PointerKind.h"
#include "Kernel/Contexts.h"
#include "Recover/Accesses.h"
#include "llvm/Analysis/IteratedDominanceFrontier.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace llvm::bpf;

namespace {
struct Field {
  int64_t Offset = 0;
  unsigned Size = 0;
};
} // namespace

static Field findField(const ProgramKind &Kind, ContextField::Kind Wanted) {
  constexpr int64_t LargestContext = 256;
  for (int64_t Offset = 0; Offset < LargestContext; Offset += 4)
    for (unsigned Size : {8, 4})
      if (auto Found = accessContext(Kind, {Offset, Size, false}, NewestKernel);
          Found && Found->Holds == Wanted)
        return {Offset, Size};
  return {};
}

static PacketBounds loadBounds(Instruction *Before, Value *Context, Field Start,
                               Field End) {
  IRBuilder<> B(Before);
  auto Load = [&](Field Place) {
    return B.CreateZExt(
        B.CreateLoad(B.getIntNTy(8 * Place.Size),
                     B.CreatePtrAdd(Context, B.getInt64(Place.Offset))),
        B.getInt64Ty());
  };
  Value *First = Load(Start), *Last = Load(End);
  return {B.CreateIntToPtr(First, B.getPtrTy()),
          B.CreateIntToPtr(Last, B.getPtrTy()), B.CreateSub(Last, First)};
}

/// The field is narrow, but the kernel loads the whole address.
static void replaceLoad(LoadInst &Load, Value *Pointer) {
  IRBuilder<> B(&Load);
  for (User *U : Load.users())
    if (isa<ZExtInst>(U))
      U->replaceAllUsesWith(B.CreatePtrToInt(Pointer, U->getType()));
  Load.replaceAllUsesWith(Load.getType()->isPointerTy()
                              ? Pointer
                              : B.CreatePtrToInt(Pointer, Load.getType()));
}

SmallVector<PacketBounds, 1> bpf::unifyPacketBounds(Function &F,
                                                    const ProgramKind &Kind) {
  SmallVector<PacketBounds, 1> All;
  Field Start = findField(Kind, ContextField::Packet),
        End = findField(Kind, ContextField::PacketEnd);
  PointerKinds Kinds;
  Argument *Context = find_if(F.args(), [&](const Argument &A) {
    return Kinds.getKind(&A) == PointerKind::Context;
  });
  if (!Start.Size || !End.Size || Context == F.arg_end())
    return All;

  // Each of these begins the life of a pair of bounds.
  DenseMap<Instruction *, std::optional<PacketBounds>> Renewals;
  SmallPtrSet<BasicBlock *, 4> Moving;
  SmallVector<std::pair<LoadInst *, bool>> Loads;
  const DataLayout &Layout = F.getDataLayout();
  for (Instruction &I : instructions(F)) {
    if (auto *Call = dyn_cast<CallInst>(&I); Call && mayMovePacket(*Call)) {
      Renewals[I.getNextNode()];
      Moving.insert(I.getParent());
    }
    auto *Load = dyn_cast<LoadInst>(&I);
    APInt Offset(64, 0);
    if (Load && Load->getType()->isIntOrPtrTy() &&
        Layout.getTypeStoreSize(Load->getType()) == Start.Size &&
        Load->getPointerOperand()->stripAndAccumulateConstantOffsets(
            Layout, Offset, true) == Context &&
        (Offset == Start.Offset || Offset == End.Offset))
      Loads.push_back({Load, Offset == End.Offset});
  }
  DominatorTree Dominators(F);
  ForwardIDFCalculator Frontier(Dominators);
  Frontier.setDefiningBlocks(Moving);
  SmallVector<BasicBlock *> Joins = {&F.getEntryBlock()};
  Frontier.calculate(Joins);
  for (BasicBlock *BB : Joins)
    Renewals[&*BB->getFirstNonPHIOrDbgOrAlloca()];

  SmallVector<Instruction *> Latest;
  for (auto [Load, IsEnd] : Loads) {
    Instruction *At = Load;
    while (!Renewals.contains(At))
      At = At->getPrevNode() ? At->getPrevNode()
                             : Dominators[At->getParent()]
                                   ->getIDom()
                                   ->getBlock()
                                   ->getTerminator();
    Latest.push_back(At);
  }
  for (auto [Found, At] : zip_equal(Loads, Latest)) {
    std::optional<PacketBounds> &Bounds = Renewals[At];
    if (!Bounds)
      All.push_back(Bounds.emplace(loadBounds(At, Context, Start, End)));
    replaceLoad(*Found.first, Found.second ? Bounds->End : Bounds->Start);
  }
  return All;
}
