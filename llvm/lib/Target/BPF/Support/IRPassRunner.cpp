//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Runs new-style IR passes in the legacy pass manager.
//
//===----------------------------------------------------------------------===//

#include "Support/IRPassRunner.h"
#include "llvm/Pass.h"
#include "llvm/PassInfo.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace {
class IRPassRunner final : public ModulePass {
public:
  // The pass manager uses only the identifier's address.
  IRPassRunner(const PassInfo &Step, TargetMachine *TM,
               ModulePassManager Passes)
      : ModulePass(
            *static_cast<char *>(const_cast<void *>(Step.getTypeInfo()))),
        TM(TM), Passes(std::move(Passes)) {}

  /// Some builds make IR for the host and give it to `llc -march=bpf`. That
  /// replaces its layout in LLVM 22, but not in 23.
  bool doInitialization(Module &M) override {
    if (!TM || TM->isCompatibleDataLayout(M.getDataLayout()))
      return false;
    M.setDataLayout(TM->createDataLayout());
    return true;
  }

  bool runOnModule(Module &M) override {
    // Not all of StandardInstrumentations: that skips optnone functions.
    PassInstrumentationCallbacks Callbacks;
    OptPassGateInstrumentation Bisection(M.getContext());
    PrintIRInstrumentation Printing;
    TimePassesHandler Timing;
    Bisection.registerCallbacks(Callbacks);
    Printing.registerCallbacks(Callbacks);
    Timing.registerCallbacks(Callbacks);

    LoopAnalysisManager LAM;
    FunctionAnalysisManager FAM;
    CGSCCAnalysisManager CGAM;
    ModuleAnalysisManager MAM;
    PassBuilder PB(TM, PipelineTuningOptions(), std::nullopt, &Callbacks);
    PB.registerModuleAnalyses(MAM);
    PB.registerCGSCCAnalyses(CGAM);
    PB.registerFunctionAnalyses(FAM);
    PB.registerLoopAnalyses(LAM);
    PB.crossRegisterProxies(LAM, FAM, CGAM, MAM);
    Passes.run(M, MAM);
    return true;
  }

private:
  TargetMachine *TM;
  ModulePassManager Passes;
};
} // namespace

Pass *bpf::createIRPassRunner(const PassInfo &Step, TargetMachine *TM,
                              ModulePassManager Passes) {
  return new IRPassRunner(Step, TM, std::move(Passes));
}
