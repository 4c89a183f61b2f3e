//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Rewrites of the way to an exit, after allocation.
//
//===----------------------------------------------------------------------===//

#include "Kernel/HelperSignatures.h"
#include "Kernel/Symbols.h"
#include "MachinePasses/Branches.h"
#include "MachinePasses/Liveness.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-shorten-returns"
ALWAYS_ENABLED_STATISTIC(NumKnown, "Edges on which the result is known");
ALWAYS_ENABLED_STATISTIC(NumInPlace, "Results made in r0");

/// Whether r0 at \p Jump is a helper's result that the verifier takes to be
/// exactly the number that it compares equal to. That fails for a pointer that
/// it thinks cannot be null, which stays a pointer on the impossible path.
static bool testsHelperResult(const MachineInstr &Jump) {
  for (const MachineInstr *MI = &Jump; MI; MI = MI->getPrevNode())
    if (getWrites(*MI) & toRegSet(BPF::R0))
      return MI->isCall() && MI->getOperand(0).isImm() &&
             !mayReturnCertainPointer(MI->getOperand(0).getImm());
  return false;
}

/// Whether r0 is known to be \p Value on the edge from \p From to \p To.
static bool edgeImplies(MachineBasicBlock &From, const MachineBasicBlock &To,
                        int64_t Value) {
  std::optional<BlockEnd> End = BlockEnd::of(From);
  if (!End || !End->Taken)
    return false;
  const MachineInstr &Jump = *From.getFirstTerminator();
  return Jump.getOpcode() == (End->Taken == &To ? BPF::JEQ_ri : BPF::JNE_ri) &&
         Jump.getOperand(0).getReg() == BPF::R0 &&
         Jump.getOperand(1).getImm() == Value && testsHelperResult(Jump);
}

/// Gives the exit after \p Last a block of its own.
static MachineBasicBlock *splitOffExit(MachineInstr &Last) {
  MachineBasicBlock &MBB = *Last.getParent();
  MachineBasicBlock *Exit = MBB.splitAt(Last, /*UpdateLiveIns=*/false);
  assert(onlyExits(*Exit) && "more than the exit follows");
  BlockEnd{{}, nullptr, Exit}.write(MBB);
  return Exit;
}

/// `if (!p) return 0;` needs no move: r0 is zero already.
static void skipKnownResult(MachineBasicBlock &MBB) {
  auto Body = getBody(MBB);
  if (isPinned(MBB) || !hasSingleElement(Body))
    return;
  MachineInstr &Move = *Body.begin();
  std::optional<int64_t> Value = getMovedConstant(Move);
  if (!Value || Move.getOperand(0).getReg() != BPF::R0)
    return;
  MachineBasicBlock *Rest = MBB.getSingleSuccessor();
  if (!MBB.isReturnBlock() && !(Rest && Rest->isReturnBlock()))
    return;
  for (MachineBasicBlock *Pred : to_vector(MBB.predecessors())) {
    if (!edgeImplies(*Pred, MBB, *Value) || Pred->isSuccessor(Rest))
      continue;
    noteRewrite(NumKnown, *Pred);
    if (!Rest)
      Rest = splitOffExit(Move);
    Pred->ReplaceUsesOfBlockWith(&MBB, Rest);
  }
}

/// Where \p MBB only copies the result into r0 and exits, a predecessor that
/// has just made the result can make it in r0, and exit in place of its jump.
static void makeResultsInPlace(MachineBasicBlock &MBB) {
  if (!MBB.isReturnBlock() || isPinned(MBB) || !hasSingleElement(getBody(MBB)))
    return;
  MachineInstr &Copy = *getBody(MBB).begin();
  if (!Copy.isMoveReg() || Copy.getOperand(0).getReg() != BPF::R0)
    return;
  SmallVector<MachineInstr *> Moves;
  bool IsStillNeeded = false;
  for (MachineBasicBlock *Pred : MBB.predecessors()) {
    auto Body = getBody(*Pred);
    MachineInstr *Last = Body.empty() ? nullptr : &*std::prev(Body.end());
    if (Pred->succ_size() == 1 && BlockEnd::of(*Pred) && Last &&
        (Last->isMoveReg() || getMovedConstant(*Last)) &&
        getWrites(*Last) == getReads(Copy))
      Moves.push_back(Last);
    else
      IsStillNeeded |= Pred->succ_size() == 1;
  }
  // One predecessor reaches the copy without a jump.
  if (!IsStillNeeded && Moves.size() != MBB.pred_size() && !Moves.empty())
    Moves.pop_back();
  MachineBasicBlock *Exit = nullptr;
  for (MachineInstr *Move : Moves) {
    noteRewrite(NumInPlace, *Move);
    if (!Exit)
      Exit = splitOffExit(Copy);
    Move->getOperand(0).setReg(BPF::R0);
    Move->getParent()->ReplaceUsesOfBlockWith(&MBB, Exit);
  }
}

/// The copies into r0 that reach an exit with no other use of it on the way.
static SmallVector<MachineInstr *> findResultCopies(MachineFunction &MF) {
  SmallVector<MachineInstr *> Copies;
  SetVector<MachineBasicBlock *> Blocks;
  for (MachineBasicBlock &MBB : MF)
    if (MBB.succ_empty() && MBB.isReturnBlock())
      Blocks.insert(&MBB);
  for (size_t Next = 0; Next != Blocks.size(); ++Next) {
    MachineBasicBlock &MBB = *Blocks[Next];
    auto Last = find_if(reverse(MBB), [](const MachineInstr &MI) {
      return !MI.isReturn() &&
             (getReads(MI) | getWrites(MI)) & toRegSet(BPF::R0);
    });
    if (Last == MBB.rend())
      Blocks.insert_range(MBB.predecessors());
    else if (Last->isMoveReg() && Last->getOperand(0).getReg() == BPF::R0 &&
             !MBB.mayHaveInlineAsmBr())
      Copies.push_back(&*Last);
  }
  return Copies;
}

/// The verifier may check the whole of r0, if the program has another type than
/// its section suggests. So the last copy of a result clears the upper half.
static void narrowResults(MachineFunction &MF) {
  SmallVector<MachineInstr *> Copies = findResultCopies(MF);
  if (Copies.empty())
    return;
  Liveness Live(MF, /*CountsExits=*/false);
  for (MachineInstr *Copy : Copies)
    if (!(Live.out(*Copy->getParent()) & toRegSet(BPF::R0)))
      setOpcode(*Copy, BPF::MOV32_rr);
}

bool bpf::shortenReturns(MachineFunction &MF) {
  writeOutJumps(MF);
  for (MachineBasicBlock &MBB : MF) {
    skipKnownResult(MBB);
    makeResultsInPlace(MBB);
  }
  tidyBlocks(MF);
  // A checked result has been extended, and may need its link to the source.
  const Function &F = MF.getFunction();
  if (getSubtarget(MF).hasAlu32() && F.hasSection() &&
      F.getReturnType()->isIntegerTy(32) && !hasCheckedResult(F) &&
      !mayHaveResultRange(F))
    narrowResults(MF);
  return true;
}
