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
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;
using namespace llvm::bpf;

template <typename Pass, typename Manager>
static void registerName(PassBuilder &PB, StringRef Name) {
  if (PassInstrumentationCallbacks *PIC = PB.getPassInstrumentationCallbacks())
    PIC->addClassToPassName(Pass::name(), Name);
  PB.registerPipelineParsingCallback(
      [Name](StringRef Asked, Manager &PM,
             ArrayRef<PassBuilder::PipelineElement>) {
        if (Asked == Name)
          PM.addPass(Pass());
        return Asked == Name;
      });
}

void bpf::registerRepairPasses(PassBuilder &PB, const TargetMachine &) {
  registerName<InsertBarriersPass, FunctionPassManager>(PB,
                                                        "bpf-insert-barriers");
  registerName<FoldBarriersPass, FunctionPassManager>(PB, "bpf-fold-barriers");
  registerName<RemoveBarriersPass, ModulePassManager>(PB,
                                                      "bpf-remove-barriers");
  registerName<SplitMinMaxPass, FunctionPassManager>(PB, "bpf-split-min-max");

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
}

void bpf::addRepairCodeGenPasses(ModulePassManager &MPM,
                                 const TargetMachine &) {
  MPM.addPass(RemoveBarriersPass());
  MPM.addPass(createModuleToFunctionPassAdaptor(SplitMinMaxPass()));
}

void bpf::addRepairLatePasses(ModulePassManager &, const TargetMachine &) {}
