//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Marks the shortest live intervals as not to be spilled.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/MarkUnspillable.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

namespace {
class MarkUnspillable final : public MachineFunctionPass {
public:
  MarkUnspillable() : MachineFunctionPass(ID) {}

  StringRef getPassName() const override {
    return "BPF mark unspillable values";
  }

  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.addRequired<LiveIntervalsWrapperPass>();
    AU.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(AU);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    LiveIntervals &LIS = getAnalysis<LiveIntervalsWrapperPass>().getLIS();
    const MachineRegisterInfo &MRI = MF.getRegInfo();
    BitVector Preserved;
    for (unsigned Index : seq(MRI.getNumVirtRegs())) {
      Register Reg = Register::index2VirtReg(Index);
      if (MRI.reg_nodbg_empty(Reg))
        continue;
      LiveInterval &Interval = LIS.getInterval(Reg);
      if (Interval.isZeroLength(LIS.getSlotIndexes()) &&
          !LIS.checkRegMaskInterference(Interval, Preserved))
        Interval.markNotSpillable();
    }
    return false;
  }

private:
  static inline char ID = 0;
};
} // namespace

Pass *bpf::createMarkUnspillablePass() { return new MarkUnspillable; }
