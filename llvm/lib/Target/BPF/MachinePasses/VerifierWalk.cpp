//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A model of the verifier's walk through a function.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/VerifierWalk.h"
#include "MachinePasses/Branches.h"
#include "MachinePasses/Utils.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace llvm;
using namespace llvm::bpf;

/// What the verifier wants to have seen between two checkpoints.
static constexpr unsigned FewestInstructions = 8, FewestJumps = 2;

/// The verifier walks through a static function, and back.
static bool entersCallee(const MachineInstr &Call) {
  const MachineOperand &Callee = Call.getOperand(0);
  return Callee.isGlobal() && Callee.getGlobal()->hasLocalLinkage();
}

VerifierWalk::VerifierWalk(MachineFunction &MF) : Blocks(MF.getNumBlockIDs()) {
  for (auto [Order, MBB] :
       enumerate(ReversePostOrderTraversal<MachineFunction *>(&MF)))
    Blocks[MBB->getNumber()].Order = Order;
  for (MachineBasicBlock &MBB : MF) {
    Block &B = Blocks[MBB.getNumber()];
    B.Predecessors = MBB.pred_size();
    if (std::optional<BlockEnd> End = BlockEnd::of(MBB)) {
      B.First = End->Otherwise->getNumber();
      B.Taken = End->Taken ? End->Taken->getNumber() : None;
    }
    B.Stretches.emplace_back();
    for (const MachineInstr &MI : getBody(MBB)) {
      Stretch &Last = B.Stretches.back();
      Last.Instructions +=
          MI.getOpcode() == BPF::FRAME_ADDRESS ? 2 : !MI.isMetaInstruction();
      if (!MI.isCall())
        continue;
      Last.Jumps = 1 + entersCallee(MI);
      B.Stretches.emplace_back();
    }
    B.Stretches.emplace_back();
  }
}

bool VerifierWalk::meetsCheckpoint(Stretch &Next) {
  // The verifier counts an instruction before it looks for a checkpoint.
  unsigned Instructions = Seen.Instructions + 1;
  if (Next.CheckpointOf == Walk) {
    Seen.Instructions = Instructions;
    return true;
  }
  if (Instructions - AtLastCheckpoint.Instructions >= FewestInstructions &&
      Seen.Jumps - AtLastCheckpoint.Jumps >= FewestJumps) {
    Next.CheckpointOf = Walk;
    AtLastCheckpoint = {Instructions, Seen.Jumps};
  }
  return false;
}

/// Follows one path from block \p Number, and notes the branches off it.
void VerifierWalk::follow(int Number, ArrayRef<int> FallsFrom) {
  auto IsJumpedTo = [&](int N) {
    return Blocks[N].Predecessors > (FallsFrom[N] != None);
  };
  auto CountJump = [&] {
    ++Seen.Instructions;
    ++Seen.Jumps;
  };
  while (true) {
    Block &B = Blocks[Number];
    bool Branches = B.Taken != None;
    bool Falls = B.First != None && FallsFrom[B.First] == Number;
    bool MayStop = IsJumpedTo(Number);
    for (Stretch &S : drop_end(B.Stretches)) {
      // The instruction after a call may be the first of the next block.
      bool IsNextBlock =
          !S.Instructions && !Branches && Falls && IsJumpedTo(B.First);
      if (MayStop && !IsNextBlock && meetsCheckpoint(S))
        return;
      Seen.Instructions += S.Instructions;
      Seen.Jumps += S.Jumps;
      MayStop = true;
    }
    if (Branches) {
      if (meetsCheckpoint(B.Stretches.back()))
        return;
      CountJump();
      if (Blocks[B.Taken].Order > B.Order)
        Pending.push_back(B.Taken);
    }
    if (!Falls)
      CountJump();
    if (B.First == None || Blocks[B.First].Order <= B.Order)
      return;
    Number = B.First;
  }
}

unsigned VerifierWalk::count(ArrayRef<int> FallsFrom) {
  ++Walk;
  Seen = AtLastCheckpoint = {};
  for (Pending = {0}; !Pending.empty();)
    follow(Pending.pop_back_val(), FallsFrom);
  return Seen.Instructions;
}
