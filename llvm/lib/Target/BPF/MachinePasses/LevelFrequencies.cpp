//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Gives the allocator nearly the same frequency for every block.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/LevelFrequencies.h"
#include "llvm/CodeGen/MachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/MachineBranchProbabilityInfo.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineLoopInfo.h"

using namespace llvm;

namespace {
class LevelFrequencies final : public MachineFunctionPass {
public:
  LevelFrequencies() : MachineFunctionPass(ID) {}

  StringRef getPassName() const override { return "BPF level frequencies"; }

  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.addRequired<MachineBlockFrequencyInfoWrapperPass>();
    AU.addRequired<MachineLoopInfoWrapperPass>();
    AU.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(AU);
  }

  bool runOnMachineFunction(MachineFunction &MF) override;

private:
  static inline char ID = 0;
};
} // namespace

/// A loop counts four times, and a plain arm of a branch half.
static BranchProbability getWeight(const MachineBasicBlock &MBB,
                                   const MachineLoopInfo &Loops) {
  constexpr unsigned Deepest = 2;
  bool IsArm = MBB.pred_size() == 1 && MBB.succ_size() == 1;
  unsigned Depth = std::min(Loops.getLoopDepth(&MBB), Deepest);
  return {1, 1U << (2 * (Deepest - Depth) + IsArm)};
}

bool LevelFrequencies::runOnMachineFunction(MachineFunction &MF) {
  if (MF.size() == 1 || skipFunction(MF.getFunction()))
    return false;
  auto &Frequencies =
      getAnalysis<MachineBlockFrequencyInfoWrapperPass>().getMBFI();
  auto &Loops = getAnalysis<MachineLoopInfoWrapperPass>().getLI();
  // The analysis takes a frequency only as a share of a predecessor's.
  auto Derive = [&](MachineBasicBlock &MBB, MachineBasicBlock &From,
                    BranchProbability Share) {
    From.addSuccessor(&MBB, Share);
    Frequencies.onEdgeSplit(From, MBB, MachineBranchProbabilityInfo());
    From.removeSuccessor(&MBB);
  };
  MachineBasicBlock *Source = MF.CreateMachineBasicBlock();
  MF.push_back(Source);
  Derive(*Source, MF.front(), BranchProbability::getOne());
  for (MachineBasicBlock &MBB : drop_end(MF))
    Derive(MBB, *Source, getWeight(MBB, Loops));
  Source->eraseFromParent();
  return false;
}

Pass *bpf::createLevelFrequenciesPass() { return new LevelFrequencies; }
