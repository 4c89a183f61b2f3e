//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A `bpf_fastcall` call is allocated as if it preserved the scratch registers
// that it does not use. For a kernel that does not know the callee, each one
// that is live is stored straight before the call and reloaded straight after,
// in mirror order. A kernel that knows it recognises the pattern and deletes
// it, provided that the slots lie below all others and have no other use.
//
// Runs when the frame is laid out and instructions no longer move.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Liveness.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"
#include "llvm/CodeGen/MachineFrameInfo.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-fastcall-spills"
ALWAYS_ENABLED_STATISTIC(NumSpills, "Registers saved around a fast call");

static constexpr MCPhysReg ScratchRegs[] = {BPF::R0, BPF::R1, BPF::R2,
                                            BPF::R3, BPF::R4, BPF::R5};

static bool isFastcall(const MachineInstr &MI) {
  return MI.isCall() && any_of(MI.operands(), [](const MachineOperand &MO) {
           return MO.isRegMask() && !all_of(ScratchRegs, [&](MCPhysReg Reg) {
                    return MO.clobbersPhysReg(Reg);
                  });
         });
}

/// Returns the lowest offset used.
static int64_t spillAround(MachineInstr &Call, RegSet LiveAfter,
                           int64_t Offset) {
  const BPFSubtarget &STI = getSubtarget(*Call.getMF());
  MachineBasicBlock &MBB = *Call.getParent();
  for (MCPhysReg Reg : ScratchRegs) {
    if (!(LiveAfter & ~getWrites(Call) & toRegSet(Reg)))
      continue;
    noteRewrite(NumSpills, Call);
    Offset -= SlotSize;
    buildBefore(Call, BPF::STX64).addReg(Reg).addReg(BPF::R10).addImm(Offset);
    BuildMI(MBB, std::next(Call.getIterator()), Call.getDebugLoc(),
            STI.getInstrInfo()->get(BPF::LDX64), Reg)
        .addReg(BPF::R10)
        .addImm(Offset);
  }
  return Offset;
}

bool bpf::spillAroundFastcalls(MachineFunction &MF) {
  if (none_of(MF,
              [](MachineBasicBlock &MBB) { return any_of(MBB, isFastcall); }))
    return false;
  Liveness Blocks(MF);
  MachineFrameInfo &Frame = MF.getFrameInfo();
  int64_t Top = -alignToPowerOf2(Frame.getStackSize(), SlotSize), Bottom = Top;
  for (MachineBasicBlock &MBB : MF) {
    RegSet LiveOut = Blocks.out(MBB), Live = LiveOut;
    for (MachineInstr &MI : make_early_inc_range(reverse(MBB))) {
      if (isFastcall(MI))
        Bottom = std::min(Bottom, spillAround(MI, Live, Top));
      Live = getLiveBefore(MI, Live, LiveOut);
    }
  }
  if (Bottom == Top)
    return false;
  Frame.setStackSize(-Bottom);
  return true;
}
