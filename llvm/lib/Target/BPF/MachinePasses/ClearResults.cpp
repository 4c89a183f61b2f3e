//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The verifier refuses an exit with a pointer to the stack in r0, even from a
// function that returns nothing. This clears r0 where it may hold one.
//
// Runs after allocation and block layout.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Liveness.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/MachineFrameInfo.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-clear-results"
ALWAYS_ENABLED_STATISTIC(NumCleared, "Unused results cleared");

static bool mayMakePointer(const MachineInstr &MI) {
  InstrFacts Facts(MI);
  if (Facts.accessesMemory())
    return Facts.accessBytes() == SlotSize;
  if (Facts.isAlu())
    return !Facts.is32() && !MI.isMoveImmediate() &&
           is_contained({AluOp::Mov, AluOp::Add, AluOp::Sub}, Facts.aluOp());
  return MI.isCopy() || MI.isInlineAsm() ||
         MI.getOpcode() == BPF::FRAME_ADDRESS;
}

static bool mayEndWithPointer(const MachineBasicBlock &Exit) {
  SmallSetVector<const MachineBasicBlock *, 8> Blocks;
  Blocks.insert(&Exit);
  for (size_t Next = 0; Next != Blocks.size(); ++Next) {
    const MachineBasicBlock &MBB = *Blocks[Next];
    auto Last = find_if(reverse(MBB), [](const MachineInstr &MI) {
      return !MI.isMetaInstruction() && (getWrites(MI) & toRegSet(BPF::R0));
    });
    if (Last == MBB.rend())
      Blocks.insert_range(MBB.predecessors());
    else if (mayMakePointer(*Last))
      return true;
  }
  return false;
}

bool bpf::clearResults(MachineFunction &MF) {
  const Function &F = MF.getFunction();
  // To libbpf, a hidden function is static, whichever file calls it.
  bool IsHidden = F.hasHiddenVisibility();
  bool MaySeeStack = MF.getFrameInfo().hasStackObjects() ||
                     ((F.hasLocalLinkage() || IsHidden) && !F.arg_empty());
  if ((F.use_empty() && !IsHidden) || !MaySeeStack)
    return false;
  bool Changed = false;
  for (MachineBasicBlock &MBB : MF)
    if (MBB.isReturnBlock() && !getReads(MBB.back()) &&
        mayEndWithPointer(MBB)) {
      noteRewrite(NumCleared, MBB);
      buildBefore(MBB.back(), BPF::MOV_ri, BPF::R0).addImm(0);
      Changed = true;
    }
  return Changed;
}
