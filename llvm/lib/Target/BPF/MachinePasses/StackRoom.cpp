//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What is left of the stack beside the objects that a frame has so far.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/StackRoom.h"
#include "Expand/FramePlan.h"
#include "Expand/Room.h"
#include "Machine/BPFMachineFunctionInfo.h"
#include "MachinePasses/Passes.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;
using namespace llvm::bpf;

int64_t bpf::getSpareStack(MachineFunction &MF, int64_t Spills) {
  int64_t Spare = estimateRoom(MF.getFunction(), Spills);
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  for (int FI : seq(Frame.getObjectIndexEnd()))
    if (!Frame.isDeadObjectIndex(FI))
      Spare -= Frame.getObjectSize(FI);
  return Spare;
}

bool bpf::noteShortStack(MachineFunction &MF) {
  MF.getInfo<BPFMachineFunctionInfo>()->IsStackShort =
      MF.getFrameInfo().hasStackObjects() &&
      getSpareStack(MF, 0) < LikelySpills;
  return false;
}
