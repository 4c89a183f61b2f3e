//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where this folder's passes run.
//
//===----------------------------------------------------------------------===//

#include "Repair/Stages.h"
#include "Repair/Barriers.h"
#include "Repair/Repairs.h"
#include "Repair/SimplifyPointers.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;
using namespace llvm::bpf;

template <typename Pass, typename Manager, typename... Options>
static void registerName(PassBuilder &PB, StringRef Name, Options... Chosen) {
  if (PassInstrumentationCallbacks *PIC = PB.getPassInstrumentationCallbacks())
    PIC->addClassToPassName(Pass::name(), Name);
  PB.registerPipelineParsingCallback(
      [=](StringRef Asked, Manager &PM,
          ArrayRef<PassBuilder::PipelineElement>) {
        if (Asked == Name)
          PM.addPass(Pass(Chosen...));
        return Asked == Name;
      });
}

void bpf::registerRepairPasses(PassBuilder &PB, const TargetMachine &TM) {
  registerName<InsertBarriersPass, FunctionPassManager>(PB,
                                                        "bpf-insert-barriers");
  registerName<FoldBarriersPass, FunctionPassManager>(PB, "bpf-fold-barriers");
  registerName<RemoveBarriersPass, ModulePassManager>(PB,
                                                      "bpf-remove-barriers");
  registerName<SplitMinMaxPass, FunctionPassManager>(PB, "bpf-split-min-max");
  registerName<RepairPass, ModulePassManager>(PB, "bpf-repair", &TM);
  registerName<SimplifyPointersPass, FunctionPassManager>(
      PB, "bpf-simplify-pointers");
  registerName<SimplifyPointersPass, FunctionPassManager>(
      PB, "bpf-simplify-pointers<only-if-free>", true);

  PB.registerPipelineEarlySimplificationEPCallback(
      [](ModulePassManager &MPM, OptimizationLevel, ThinOrFullLTOPhase) {
        MPM.addPass(createModuleToFunctionPassAdaptor(InsertBarriersPass()));
      });
  PB.registerPeepholeEPCallback([](FunctionPassManager &FPM,
                                   OptimizationLevel) {
    FPM.addPass(FoldBarriersPass());
    // What both arms of a branch begin with cannot be hoisted once loops have
    // been rotated, and the verifier would see two values for one.
    FPM.addPass(SimplifyCFGPass(SimplifyCFGOptions().hoistCommonInsts(true)));
  });
  PB.registerOptimizerLastEPCallback(
      [](ModulePassManager &MPM, OptimizationLevel Level, ThinOrFullLTOPhase) {
        if (Level != OptimizationLevel::O0)
          MPM.addPass(createModuleToFunctionPassAdaptor(
              SimplifyPointersPass(/*OnlyIfFree=*/true)));
      });
}

void bpf::addRepairCodeGenPasses(ModulePassManager &MPM,
                                 const TargetMachine &) {
  MPM.addPass(RemoveBarriersPass());
  MPM.addPass(createModuleToFunctionPassAdaptor(SplitMinMaxPass()));
}

void bpf::addRepairLatePasses(ModulePassManager &MPM, const TargetMachine &TM) {
  MPM.addPass(RepairPass(&TM));
}
