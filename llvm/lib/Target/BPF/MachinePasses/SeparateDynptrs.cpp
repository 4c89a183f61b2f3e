//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The verifier remembers a dynptr after its scope has ended. It refuses a
// helper that would write over one, and takes a store there for the end of the
// dynptr's slices. So a dynptr shares its slot only with other dynptrs.
//
// LLVM's stack colouring never merges objects of different stacks. The first
// pass here runs before it, and the second after.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Helpers.h"
#include "Expand/FramePlan.h"
#include "Expand/Room.h"
#include "MachinePasses/Passes.h"
#include "Support/Rewrites.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-separate-dynptrs"
ALWAYS_ENABLED_STATISTIC(NumDynptrs, "Variables that hold a dynptr");

bool bpf::separateDynptrs(MachineFunction &MF) {
  // A large record would cost too much room.
  constexpr int64_t DynptrSize = 16, LargestRecord = 64;
  MachineFrameInfo &Frame = MF.getFrameInfo();
  std::optional<int64_t> Room;
  bool Changed = false;
  for (int FI : seq(Frame.getObjectIndexEnd()))
    if (const AllocaInst *Variable = Frame.getObjectAllocation(FI);
        Variable && !Frame.isDeadObjectIndex(FI) &&
        Frame.getObjectSize(FI) >= DynptrSize &&
        Frame.getObjectSize(FI) <= LargestRecord && holdsDynptr(*Variable)) {
      Function &F = MF.getFunction();
      if (!Room)
        Room = estimateRoom(F, LikelySpills) - estimateFrame(F, LikelySpills);
      if ((*Room -= Frame.getObjectSize(FI)) < 0)
        break;
      noteRewrite(NumDynptrs, *Variable);
      Frame.setStackID(FI, TargetStackID::NoAlloc);
      Changed = true;
    }
  return Changed;
}

bool bpf::rejoinDynptrs(MachineFunction &MF) {
  MachineFrameInfo &Frame = MF.getFrameInfo();
  for (int FI : seq(Frame.getObjectIndexEnd()))
    Frame.setStackID(FI, TargetStackID::Default);
  return true;
}
