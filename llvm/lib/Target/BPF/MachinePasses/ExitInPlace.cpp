//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An exit is as short as a `goto` to it, so it takes the place of one.
//
// Runs after layout.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Branches.h"
#include "MachinePasses/Passes.h"
#include "Support/Rewrites.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-exit-in-place"
ALWAYS_ENABLED_STATISTIC(NumExits, "Jumps made exits");

bool bpf::exitInPlace(MachineFunction &MF) {
  bool Changed = false;
  for (MachineBasicBlock &MBB : MF) {
    std::optional<BlockEnd> End = BlockEnd::of(MBB);
    if (!End || End->Otherwise == MBB.getNextNode() ||
        !onlyExits(*End->Otherwise) || isPinned(*End->Otherwise))
      continue;
    noteRewrite(NumExits, MBB);
    Changed = true;
    MachineBasicBlock *Exit = End->Otherwise,
                      *Copy = MF.CreateMachineBasicBlock();
    MF.insert(std::next(MBB.getIterator()), Copy);
    Copy->push_back(MF.CloneMachineInstr(&*Exit->getFirstTerminator()));
    MBB.replaceSuccessor(Exit, Copy);
    End->Otherwise = Copy;
    End->write(MBB, Copy);
    if (Exit->pred_empty())
      Exit->eraseFromParent();
  }
  return Changed;
}
