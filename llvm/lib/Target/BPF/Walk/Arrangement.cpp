//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A layout of blocks, as far as the verifier can tell two apart.
//
//===----------------------------------------------------------------------===//

#include "Walk/Arrangement.h"
#include "MachinePasses/Branches.h"

using namespace llvm;
using namespace llvm::bpf;

static constexpr int NoBlock = Outline::NoBlock;
/// In longer code, another order for all loops is not worth the walk that
/// judges it.
static constexpr unsigned MostSlotsForTrial = 2000;

Arrangement::Arrangement(const Outline &Function)
    : Function(&Function), Choices(Function.Blocks.size()),
      Slots(Function.Slots) {
  for (int Block : seq<int>(Choices.size()))
    if (getFirst(Block) == Block + 1 && !closesLoop(Block))
      Choices[Block + 1].Previous = Block;
    else
      Slots += getFirst(Block) != NoBlock;
}

bool Arrangement::closesLoop(int Block) const {
  const Outline::Block &B = Function->Blocks[Block];
  return !B.branches() && Function->Blocks[B.Arms[0]].Order <= B.Order;
}

void Arrangement::invert(int Block) {
  if (fallsThrough(Block))
    separate(getFirst(Block));
  Choices[Block].IsInverted ^= true;
}

void Arrangement::separate(int Block) {
  Slots += std::exchange(Choices[Block].Previous, NoBlock) != NoBlock;
}

bool Arrangement::link(int Block) {
  int Next = getFirst(Block);
  if (Next == 0 || closesLoop(Block))
    return false;
  for (int Before = Block; Before != NoBlock; Before = getPrevious(Before))
    if (Before == Next)
      return false;
  Slots -= std::exchange(Choices[Next].Previous, Block) == NoBlock;
  return true;
}

bool Arrangement::shortenRounds(ArrayRef<unsigned> Depths) {
  constexpr unsigned LeastSkipped = 32;
  // The most instructions from each block to a jump back, or 0 if none follows.
  SmallVector<unsigned, 0> Longest(Choices.size());
  bool Changed = false;
  for (int Block : reverse(Function->InOrder)) {
    const Outline::Block &B = Function->Blocks[Block];
    for (int Arm : B.Arms)
      if (Arm != NoBlock)
        Longest[Block] =
            std::max(Longest[Block],
                     Function->Blocks[Arm].Order <= B.Order ? 1 : Longest[Arm]);
    if (!Longest[Block])
      continue;
    for (unsigned Index : seq(B.FirstStretch, B.LastStretch))
      Longest[Block] += Function->Stretches[Index].Instructions;
    if (!B.IsInvertible || !Depths[Block])
      continue;
    if (unsigned Other = Longest[B.Arms[!isInverted(Block)]];
        Other && Other + LeastSkipped <= Longest[getFirst(Block)]) {
      invert(Block);
      Changed = true;
    }
  }
  if (Changed)
    linkWherePossible();
  return Changed;
}

bool Arrangement::invertWhere(
    function_ref<bool(int Block, int Second)> Wanted) {
  if (Slots > MostSlotsForTrial)
    return false;
  bool Changed = false;
  for (int Block : Function->InOrder)
    if (const Outline::Block &B = Function->Blocks[Block];
        B.IsInvertible && Wanted(Block, B.Arms[!isInverted(Block)])) {
      invert(Block);
      Changed = true;
    }
  if (Changed)
    linkWherePossible();
  return Changed;
}

bool Arrangement::leaveLoopsFirst(ArrayRef<unsigned> Depths) {
  // It pays only in nests.
  return *max_element(Depths) >= 2 && invertWhere([&](int Block, int Second) {
    return Depths[getFirst(Block)] == Depths[Block] &&
           Depths[Second] < Depths[Block];
  });
}

bool Arrangement::repeatLoopsFirst(ArrayRef<unsigned> Depths) {
  return invertWhere([&](int Block, int Second) {
    return Depths[getFirst(Block)] < Depths[Block] &&
           Function->Blocks[Second].Order <= Function->Blocks[Block].Order;
  });
}

void Arrangement::linkWherePossible() {
  // A block with one way out has no other chance to do without a `goto`.
  for (bool Branches : {false, true})
    for (int Block : Function->InOrder)
      if (Function->Blocks[Block].branches() == Branches &&
          getFirst(Block) != NoBlock && getPrevious(getFirst(Block)) == NoBlock)
        link(Block);
}

void Arrangement::applyTo(MachineFunction &MF) const {
  writeOutJumps(MF);
  for (int Head : seq<int>(Choices.size()))
    if (getPrevious(Head) == NoBlock)
      for (int N = Head; N != NoBlock;
           N = fallsThrough(N) ? getFirst(N) : NoBlock)
        MF.splice(MF.end(), MF.getBlockNumbered(N));
  for (MachineBasicBlock &MBB : MF)
    if (std::optional<BlockEnd> End = BlockEnd::of(MBB)) {
      if (isInverted(MBB.getNumber()))
        End->invert(MF);
      End->write(MBB, fallsThrough(MBB.getNumber()) ? End->Otherwise : nullptr);
    }
  MF.RenumberBlocks();
}
