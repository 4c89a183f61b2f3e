//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Liveness of r0-r9 after allocation. With ten registers a set is one word, so
// a pass can afford to solve it afresh.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_MACHINEPASSES_LIVENESS_H
#define LLVM_LIB_TARGET_BPF_MACHINEPASSES_LIVENESS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace llvm::bpf {

/// Bit N stands for rN.
using RegSet = unsigned;
constexpr unsigned NumAllocatable = 10;

/// The number of rN or wN.
unsigned getRegNumber(Register Reg);
Register getRegister(unsigned Number);
/// Empty for the frame pointer, which is always live.
RegSet toRegSet(Register Reg);

RegSet getReads(const MachineInstr &MI);
RegSet getWrites(const MachineInstr &MI);
inline RegSet getLiveBefore(const MachineInstr &MI, RegSet LiveAfter) {
  return (LiveAfter & ~getWrites(MI)) | getReads(MI);
}

/// The same in a walk from the block's end, where \p LiveOut is live. Assembly
/// may jump out of the middle of its block.
inline RegSet getLiveBefore(const MachineInstr &MI, RegSet LiveAfter,
                            RegSet LiveOut) {
  bool MayLeave = MI.getOpcode() == TargetOpcode::INLINEASM_BR;
  return getLiveBefore(MI, MayLeave ? LiveAfter | LiveOut : LiveAfter);
}

/// The registers for which \p MI may teach the verifier a bound that it does
/// not pass on to their copies, as it does not before 5.10.
RegSet getBoundedAlone(const MachineInstr &MI);

/// Those of \p Regs that may be live at the end of \p MBB. It looks only a
/// short way ahead, which is cheaper than solving for a large function.
RegSet findLiveOut(const MachineBasicBlock &MBB, RegSet Regs);

class Liveness {
public:
  /// Without \p CountsExits, returning a value is not a use of it.
  explicit Liveness(MachineFunction &MF, bool CountsExits = true);

  RegSet in(const MachineBasicBlock &MBB) const {
    return LiveIn[MBB.getNumber()];
  }
  RegSet out(const MachineBasicBlock &MBB) const;

private:
  SmallVector<RegSet> LiveIn;
};

/// Renews LLVM's lists of the registers that are live into each block, and
/// drops its kill and dead flags. It follows each late pass, so none has to.
///
/// A register that some path leaves undefined is not listed, and the machine
/// verifier then reports the read of it. LLVM's recomputeLiveIns would list it
/// all the way up to the entry, which hides the mistake.
void recordLiveness(MachineFunction &MF);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_MACHINEPASSES_LIVENESS_H
