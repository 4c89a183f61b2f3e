//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Presents each function of Passes.def to the pass manager, and does for all of
// them what is not their own job: skipping, counting, liveness and checks.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Passes.h"
#include "MachinePasses/Liveness.h"
#include "MachinePasses/Promises.h"
#include "MachinePasses/Utils.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Debug.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace llvm::bpf;

static cl::opt<bool>
    DisablePeepholes("disable-bpf-peephole",
                     cl::desc("BPF: run only the machine passes that "
                              "correctness needs"));

namespace {
enum Stage { SSA, Allocated, Late };
enum Need { Required, Optional };

struct Description {
  MachinePass Which;
  bool (*Run)(MachineFunction &);
  Stage When;
  Need Necessity;
  TrackingStatistic &SlotsAdded, &SlotsRemoved;
  PassInfo Info;
};

class Adaptor final : public MachineFunctionPass {
public:
  // The pass manager uses only the identifier's address.
  Adaptor(const Description &Desc, bool RecordsLiveness)
      : MachineFunctionPass(
            *static_cast<char *>(const_cast<void *>(Desc.Info.getTypeInfo()))),
        Desc(Desc), RecordsLiveness(RecordsLiveness) {}

  bool runOnMachineFunction(MachineFunction &MF) override;

private:
  bool runCounted(MachineFunction &MF);

  const Description &Desc;
  const bool RecordsLiveness;
};

#define MACHINE_PASS(FUNCTION, NAME, ...)                                      \
  const char FUNCTION##ID = 0;                                                 \
  TrackingStatistic FUNCTION##Added(NAME, "SlotsAdded", "Slots added");        \
  TrackingStatistic FUNCTION##Removed(NAME, "SlotsRemoved", "Slots removed");
#include "MachinePasses/Passes.def"

const Description Descriptions[] = {
#define MACHINE_PASS(FUNCTION, NAME, TEXT, STAGE, NEED)                        \
  {MachinePass::FUNCTION,                                                      \
   FUNCTION,                                                                   \
   STAGE,                                                                      \
   NEED,                                                                       \
   FUNCTION##Added,                                                            \
   FUNCTION##Removed,                                                          \
   PassInfo(                                                                   \
       TEXT, NAME, &FUNCTION##ID,                                              \
       [] { return createMachinePass(MachinePass::FUNCTION); }, false,         \
       false)},
#include "MachinePasses/Passes.def"
};
} // namespace

/// A `goto` to the next block does not count: passes write them out freely.
static int64_t countSlots(const MachineFunction &MF) {
  const BPFInstrInfo &TII = *getSubtarget(MF).getInstrInfo();
  int64_t Bytes = 0;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB)
      if (MI.getOpcode() != BPF::GOTO ||
          TII.getBranchDestBlock(MI) != MBB.getNextNode())
        Bytes += TII.getInstSizeInBytes(MI);
  return Bytes / SlotSize;
}

bool Adaptor::runCounted(MachineFunction &MF) {
  if (!AreStatisticsEnabled())
    return Desc.Run(MF);
  int64_t Before = countSlots(MF);
  bool Changed = Desc.Run(MF);
  int64_t Growth = countSlots(MF) - Before;
  (Growth > 0 ? Desc.SlotsAdded : Desc.SlotsRemoved) += std::abs(Growth);
  return Changed;
}

bool Adaptor::runOnMachineFunction(MachineFunction &MF) {
  if (Desc.Necessity == Optional &&
      (DisablePeepholes || skipFunction(MF.getFunction()) ||
       MF.getTarget().getOptLevel() == CodeGenOptLevel::None))
    return false;
  StringRef Name = Desc.Info.getPassArgument();
  // -run-pass may give a pass any code.
  if (Desc.When == SSA ? !MF.getProperties().hasIsSSA()
                       : !MF.getProperties().hasNoVRegs()) {
    reportError(MF.getFunction(), DebugLoc(),
                Name + " runs only " + (Desc.When == SSA ? "before" : "after") +
                    " register allocation");
    return false;
  }
  DEBUG_WITH_TYPE(Name.data(), dbgs()
                                   << Name << " on " << MF.getName() << '\n');
  bool Changed = runCounted(MF);
  if (Changed && Desc.When == Late) {
    if (RecordsLiveness)
      recordLiveness(MF);
    else
      MF.getRegInfo().invalidateLiveness();
  }
#ifndef NDEBUG
  checkPromises(MF, Desc.Which);
#endif
  return Changed;
}

/// Only its name is left, for the command lines that have it.
bool bpf::delayResults(MachineFunction &) { return false; }

Pass *bpf::createMachinePass(MachinePass Which, bool RecordsLiveness) {
  return new Adaptor(Descriptions[static_cast<size_t>(Which)], RecordsLiveness);
}

void bpf::registerMachinePasses(PassRegistry &Registry) {
  for (const Description &Desc : Descriptions)
    Registry.registerPass(Desc.Info);
}
