//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Turns machine instructions into the steps of an outline.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_WALK_STEPWRITER_H
#define LLVM_LIB_TARGET_BPF_WALK_STEPWRITER_H

#include "Analysis/PointerKind.h"
#include "Kernel/Prototypes.h"
#include "Walk/Outline.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace llvm::bpf {

/// Whether the verifier follows \p Call into the function.
bool entersCallee(const MachineInstr &Call);

class StepWriter {
public:
  StepWriter(MachineFunction &MF, Outline &Result);
  void add(const MachineInstr &MI);

private:
  Step &add(Step::Kind What, Place Target) {
    Step &S = Result.Steps.emplace_back();
    S.What = What;
    S.Target = Target;
    return S;
  }
  void set(Place Target, Interval Value) {
    add(Step::Copy, Target).Constant = Value;
  }
  Step &add(Step::Kind What, Place Target, const MachineOperand &Source,
            unsigned Bits);
  uint64_t getAddress(const GlobalValue &Global);
  void addBuffers(const HelperPrototype &Helper);
  void addAccess(const MachineInstr &MI);
  void addCall(const MachineInstr &Call);
  void addExit();

  MachineFunction &MF;
  Outline &Result;
  PointerKinds Kinds;
  /// By displacement.
  SmallDenseMap<int64_t, Place, 16> SlotPlaces;
  SmallDenseMap<const GlobalValue *, uint64_t, 16> Addresses;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_WALK_STEPWRITER_H
