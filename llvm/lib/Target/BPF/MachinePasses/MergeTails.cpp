//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Blocks that end in the same instructions and go on to the same place share
// one copy of them.
// This catches what allocation adds, and blocks that end in the same test.
//
//===----------------------------------------------------------------------===//

#include "Analysis/PointerKind.h"
#include "MachinePasses/Branches.h"
#include "MachinePasses/Liveness.h"
#include "MachinePasses/MergeRules.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-merge-tails"
ALWAYS_ENABLED_STATISTIC(NumMerged, "Instructions merged with a twin");

namespace {
using Blocks = SmallVector<MachineBasicBlock *, 4>;

class TailMerger {
public:
  explicit TailMerger(MachineFunction &MF) : MF(MF) {}
  void run();

private:
  void mergeInto(MachineBasicBlock &Join);
  void mergeAmong(ArrayRef<MachineBasicBlock *> Candidates);
  void share(ArrayRef<MachineBasicBlock *> Group);
  bool areSame(MachineInstr &A, MachineInstr &B);

  MachineFunction &MF;
  PointerKinds Kinds;
  SmallSetVector<MachineBasicBlock *, 16> Joins;
};
} // namespace

static MachineInstr *getTail(MachineBasicBlock &MBB) {
  auto It = MBB.getFirstTerminator();
  while (It != MBB.begin())
    if (!(--It)->isDebugInstr())
      return &*It;
  return nullptr;
}

/// The load of the map that \p Call takes first, if it is in the same block.
static const MachineInstr *findMapArgument(const MachineInstr &Call) {
  for (const MachineInstr *MI = Call.getPrevNode(); MI; MI = MI->getPrevNode())
    if (getWrites(*MI) & toRegSet(BPF::R1))
      return MI->getOpcode() == BPF::LD_imm64 ? MI : nullptr;
  return nullptr;
}

static bool callsAlike(const MachineInstr &A, const MachineInstr &B) {
  CallAgreement Needed = getNeededAgreement(A);
  if (Needed != CallAgreement::FirstArgument)
    return Needed == CallAgreement::Nothing;
  const MachineInstr *First = findMapArgument(A), *Second = findMapArgument(B);
  return First && Second && First->isIdenticalTo(*Second);
}

bool TailMerger::areSame(MachineInstr &A, MachineInstr &B) {
  if (std::optional<int64_t> Constant = getMovedConstant(A))
    return Constant == getMovedConstant(B) && getWrites(A) == getWrites(B);
  if (!A.isIdenticalTo(B) || isUnmergeable(A) || isUnmergeable(B) ||
      getReads(A) != getReads(B))
    return false;
  if (InstrFacts(A).accessesMemory())
    return canShareAccess(A, B, Kinds);
  return !A.isCall() || callsAlike(A, B);
}

/// Moves the instructions that end every block of \p Group into a new block.
void TailMerger::share(ArrayRef<MachineBasicBlock *> Group) {
  MachineBasicBlock &First = *Group.front();
  // It takes the place of the last block, which may have fallen through.
  MachineBasicBlock *Shared = MF.CreateMachineBasicBlock(First.getBasicBlock());
  MF.insert(std::next(Group.back()->getIterator()), Shared);
  for (MachineInstr &Jump : First.terminators())
    Shared->push_back(MF.CloneMachineInstr(&Jump));
  for (auto It = First.succ_begin(); It != First.succ_end(); ++It)
    Shared->copySuccessor(&First, It);

  auto AllMatch = [&](MachineInstr *Kept) {
    return Kept && all_of(Group.drop_front(), [&](MachineBasicBlock *MBB) {
             MachineInstr *Tail = getTail(*MBB);
             return Tail && areSame(*Kept, *Tail);
           });
  };
  for (MachineInstr *Kept; AllMatch(Kept = getTail(First));) {
    for (MachineBasicBlock *MBB : Group.drop_front()) {
      MachineInstr *Twin = getTail(*MBB);
      noteRewrite(NumMerged, *Twin);
      absorb(*Kept, *Twin);
      Twin->eraseFromParent();
    }
    Shared->insert(Shared->begin(), Kept->removeFromParent());
  }

  assert(getTail(*Shared) && "the blocks had nothing in common");
  for (MachineBasicBlock *MBB : Group) {
    MBB->erase(MBB->getFirstTerminator(), MBB->end());
    while (!MBB->succ_empty())
      MBB->removeSuccessor(MBB->succ_begin());
    MBB->addSuccessor(Shared);
    BlockEnd{{}, nullptr, Shared}.write(*MBB);
  }
  Joins.insert(Shared);
}

static hash_code hashTail(MachineBasicBlock &MBB, const MachineInstr &Tail) {
  std::optional<int64_t> Constant = getMovedConstant(Tail);
  hash_code Hash =
      Constant ? hash_value(*Constant)
               : hash_code(MachineInstrExpressionTrait::getHashValue(&Tail));
  for (const MachineInstr &Jump : MBB.terminators())
    Hash = hash_combine(Hash, MachineInstrExpressionTrait::getHashValue(&Jump));
  return Hash;
}

void TailMerger::mergeAmong(ArrayRef<MachineBasicBlock *> Candidates) {
  SmallMapVector<hash_code, Blocks, 8> Buckets;
  for (MachineBasicBlock *MBB : Candidates)
    if (MachineInstr *Tail = getTail(*MBB); Tail && !MBB->mayHaveInlineAsmBr())
      Buckets[hashTail(*MBB, *Tail)].push_back(MBB);

  for (Blocks &Group : make_second_range(Buckets)) {
    MachineBasicBlock *First = Group.front();
    erase_if(Group, [&](MachineBasicBlock *MBB) {
      return MBB != First &&
             !(areSame(*getTail(*First), *getTail(*MBB)) &&
               equal(First->terminators(), MBB->terminators(),
                     [](auto &A, auto &B) { return A.isIdenticalTo(B); }));
    });
    if (Group.size() > 1)
      share(Group);
  }
}

void TailMerger::mergeInto(MachineBasicBlock &Join) {
  Blocks Candidates;
  for (MachineBasicBlock *Pred : Join.predecessors())
    if (std::optional<BlockEnd> End = BlockEnd::of(*Pred);
        End && End->Otherwise == &Join)
      Candidates.push_back(Pred);
  if (Candidates.size() > 1)
    mergeAmong(Candidates);
}

void TailMerger::run() {
  Blocks Exits;
  for (MachineBasicBlock &MBB : MF) {
    if (MBB.isReturnBlock())
      Exits.push_back(&MBB);
    if (MBB.pred_size() > 1)
      Joins.insert(&MBB);
  }
  mergeAmong(Exits);
  while (!Joins.empty())
    mergeInto(*Joins.pop_back_val());
}

bool bpf::mergeTails(MachineFunction &MF) {
  if (forbidsMerging(MF))
    return false;
  writeOutJumps(MF);
  tidyBlocks(MF);
  // Tests that differ only in which way they jump are made alike.
  for (MachineBasicBlock &MBB : MF)
    if (std::optional<BlockEnd> End = BlockEnd::of(MBB);
        End && End->Taken &&
        End->Taken->getNumber() < End->Otherwise->getNumber() &&
        End->invert(MF))
      End->write(MBB);
  // What a round leaves empty brings more blocks to the same join.
  for (unsigned Round = 0, Before = 0;
       Round != 3 && MF.getNumBlockIDs() != Before; ++Round) {
    Before = MF.getNumBlockIDs();
    TailMerger(MF).run();
    tidyBlocks(MF);
  }
  return true;
}
