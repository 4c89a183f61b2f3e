//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// v1 has no less-than jumps. Each becomes its inverse, with the destinations
// exchanged. Swapping the operands instead would put a constant on the left,
// where the verifier of 6.1 cannot tell which way the jump goes.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Branches.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"

using namespace llvm;

#define DEBUG_TYPE "bpf-avoid-less-than"
ALWAYS_ENABLED_STATISTIC(NumInverted, "Less-than jumps inverted");

bool bpf::avoidLessThan(MachineFunction &MF) {
  if (getSubtarget(MF).hasJmpExt())
    return false;
  for (MachineBasicBlock &MBB : MF)
    if (std::optional<BlockEnd> End = BlockEnd::of(MBB);
        End && End->Taken &&
        isLessThan(InstrFacts(*MBB.getFirstTerminator()).condition())) {
      bpf::noteRewrite(NumInverted, *MBB.getFirstTerminator());
      End->invert(MF);
      End->write(MBB, MBB.getNextNode());
    }
  return true;
}
