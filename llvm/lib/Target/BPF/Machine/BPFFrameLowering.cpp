//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The stack frame.
//
//===----------------------------------------------------------------------===//

#include "Machine/BPFFrameLowering.h"
#include "MCTargetDesc/BPFMCTargetDesc.h"
#include "Support/Options.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;

// r10 is aligned to 8. A larger alignment is kept relative to it, which is all
// that a program can observe.
BPFFrameLowering::BPFFrameLowering()
    : TargetFrameLowering(StackGrowsDown, Align(8), /*LAO=*/0, Align(8)) {}

StackOffset BPFFrameLowering::getFrameIndexReference(const MachineFunction &MF,
                                                     int FI,
                                                     Register &FrameReg) const {
  FrameReg = BPF::R10;
  return StackOffset::getFixed(MF.getFrameInfo().getObjectOffset(FI));
}

static uint64_t getFrameSize(const MachineFrameInfo &Frame,
                             ArrayRef<int> Objects) {
  uint64_t Size = 0;
  for (int FI : Objects)
    Size = alignTo(Size + Frame.getObjectSize(FI), Frame.getObjectAlign(FI));
  return Size;
}

void BPFFrameLowering::orderFrameObjects(const MachineFunction &MF,
                                         SmallVectorImpl<int> &Objects) const {
  // Source order is what people expect in a verifier log. It is given up only
  // where its padding would overflow the stack.
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  if (getFrameSize(Frame, Objects) > bpf::getStackLimit())
    sort(Objects, [&](int A, int B) {
      return std::pair(Frame.getObjectAlign(B), A) <
             std::pair(Frame.getObjectAlign(A), B);
    });
}
