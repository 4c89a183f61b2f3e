//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Before allocation: how many registers are to spare at each instruction, so
// that a pass can lengthen a live range without causing a spill.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_MACHINEPASSES_FREEREGISTERS_H
#define LLVM_LIB_TARGET_BPF_MACHINEPASSES_FREEREGISTERS_H

#include "llvm/CodeGen/MachineFunction.h"

namespace llvm::bpf {

class FreeRegisters {
public:
  /// \p MF is in SSA form, and must not change while this is in use.
  explicit FreeRegisters(MachineFunction &MF);

  /// The register that one value would take, as a set of instructions that it
  /// lives through.
  struct Reservation {
    SmallDenseSet<unsigned, 16> Points;
    /// Then it needs one of r6-r9, from end to end.
    bool CrossesCall = false;
  };

  /// Extends \p R so that a value defined just before \p Def reaches each of
  /// \p Uses, which it dominates. Changes nothing if there is no room.
  bool reserve(Reservation &R, const MachineInstr &Def,
               ArrayRef<const MachineInstr *> Uses);
  void release(Reservation &R);
  /// The most values that are without a register at one time.
  int getShortage() const;
  /// From now on no reservation may cross a call.
  void withholdSavedRegisters();

private:
  struct Point {
    int Spare = 0;
    /// Of the registers that survive calls.
    int SpareSaved = 0;
    bool IsCall = false;
  };
  void count(const MachineBasicBlock &MBB, ArrayRef<Register> LiveOut,
             const DenseSet<Register> &CrossCalls);
  void adjust(const Reservation &R, int By);

  DenseMap<const MachineInstr *, unsigned> PointOf;
  /// For each block, its first point and the one after its last.
  SmallVector<std::pair<unsigned, unsigned>> Extents;
  SmallVector<Point> Points;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_MACHINEPASSES_FREEREGISTERS_H
