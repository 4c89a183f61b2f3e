//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Without 32-bit instructions an extension is two shifts. The second can go
// where the result is only compared, or shifted left again:
//
//   r0 <<= 32; r0 s>>= 32; if r0 s< 0    =>    r0 <<= 32; if r0 s< 0
//   r1 <<= 32; r1 >>= 32; r1 <<= 2       =>    r1 <<= 32; r1 >>= 30
//
// The verifier knows as much of the value before that shift as after it.
//
// Runs on SSA form, after extensions have been expanded.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-shorten-shifts"
ALWAYS_ENABLED_STATISTIC(NumShifts, "Second shifts of extensions removed");

/// The second shift of an extension that only \p Use reads.
static MachineInstr *findExtension(const MachineOperand &Use, unsigned Opcode) {
  MachineInstr *Down = getDefinition(Use);
  return getExtendedByShifts(Down, Opcode) &&
                 Down->getMF()->getRegInfo().hasOneNonDBGUse(Use.getReg())
             ? Down
             : nullptr;
}

static void bypass(MachineOperand &Use) {
  MachineInstr &Down = *getDefinition(Use);
  MachineRegisterInfo &MRI = Down.getMF()->getRegInfo();
  noteRewrite(NumShifts, Down);
  Use.setReg(Down.getOperand(1).getReg());
  MRI.clearKillFlags(Use.getReg());
  eraseIfUnused(Down.getOperand(0).getReg(), MRI);
}

static bool shortenScaling(MachineInstr &Scale) {
  MachineOperand &Count = Scale.getOperand(2);
  if (!Count.isImm() || !isUInt<5>(Count.getImm()) ||
      !findExtension(Scale.getOperand(1), BPF::RSH_ri))
    return false;
  bypass(Scale.getOperand(1));
  setOpcode(Scale, BPF::RSH_ri);
  Count.setImm(32 - Count.getImm());
  return true;
}

/// Whether the test only tells negative numbers, zero and positive ones apart.
static bool asksForSign(Condition Cond, int64_t Bound) {
  return Bound == 0 ||
         (Bound == -1 && (Cond == Condition::SGT || Cond == Condition::SLE)) ||
         (Bound == 1 && (Cond == Condition::SLT || Cond == Condition::SGE));
}

static bool shortenComparison(MachineInstr &Jump) {
  Condition Cond = InstrFacts(Jump).condition();
  MachineOperand &LHS = Jump.getOperand(0), &RHS = Jump.getOperand(1);
  bool IsSigned = is_contained(
      {Condition::SGT, Condition::SGE, Condition::SLT, Condition::SLE}, Cond);
  // Sign extension keeps both orders.
  unsigned Opcode =
      IsSigned || findExtension(LHS, BPF::ARSH_ri) ? BPF::ARSH_ri : BPF::RSH_ri;
  if (Cond == Condition::AnyBit || !findExtension(LHS, Opcode))
    return false;
  if (findExtension(RHS, Opcode))
    bypass(RHS);
  else if (!RHS.isImm() || !asksForSign(Cond, RHS.getImm()))
    return false;
  bypass(LHS);
  return true;
}

bool bpf::shortenShifts(MachineFunction &MF) {
  bool Changed = false;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      if (MI.getOpcode() == BPF::LSH_ri)
        Changed |= shortenScaling(MI);
      else if (InstrFacts(MI).isComparison() && !InstrFacts(MI).is32())
        Changed |= shortenComparison(MI);
  return Changed;
}
