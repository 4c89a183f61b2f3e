//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where the passes of this folder and of CORE/ run.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Stages.h"
#include "CORE/LegalizeRelocations.h"
#include "CORE/LowerIntrinsics.h"
#include "CORE/Relocation.h"
#include "Transforms/Arenas.h"
#include "Transforms/StackSaves.h"
#include "Transforms/StaticOffsets.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace llvm::bpf;

namespace {
/// Lowers CO-RE intrinsics for IR that has skipped the optimizer, and so needs
/// no passthroughs.
struct LowerCORELatePass : PassInfoMixin<LowerCORELatePass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM) {
    PreservedAnalyses Preserved = LowerCOREPass().run(M, MAM);
    if (!Preserved.areAllPreserved())
      removePassthroughs(M);
    return Preserved;
  }
  static bool isRequired() { return true; }
};
} // namespace

static auto preserveStaticOffsets(bool AllowPartial) {
  return createModuleToFunctionPassAdaptor(
      PreserveStaticOffsetPass(AllowPartial));
}

static bool addFunctionPass(StringRef Name, FunctionPassManager &FPM,
                            ArrayRef<PassBuilder::PipelineElement>) {
  if (Name == "bpf-preserve-static-offset")
    FPM.addPass(PreserveStaticOffsetPass(/*AllowPartial=*/false));
  else if (Name == "bpf-preserve-static-offset<allow-partial>")
    FPM.addPass(PreserveStaticOffsetPass(/*AllowPartial=*/true));
  else if (Name == "bpf-aspace-simplify")
    FPM.addPass(SimplifyArenaCastsPass());
  else if (Name == "bpf-ir-peephole")
    FPM.addPass(RemoveStackSavesPass());
  else
    return false;
  return true;
}

static bool addModulePass(StringRef Name, ModulePassManager &MPM,
                          ArrayRef<PassBuilder::PipelineElement>) {
  if (Name == "bpf-lower-core")
    MPM.addPass(LowerCOREPass());
  else if (Name == "bpf-legalize-relocations")
    MPM.addPass(LegalizeRelocationsPass());
  else if (Name == "bpf-expand-static-offsets")
    MPM.addPass(ExpandStaticOffsetsPass());
  else if (Name == "bpf-lower-arenas")
    MPM.addPass(LowerArenasPass());
  else
    return false;
  return true;
}

void bpf::registerTransformsPasses(PassBuilder &PB, const TargetMachine &) {
  PB.registerPipelineParsingCallback(addFunctionPass);
  PB.registerPipelineParsingCallback(addModulePass);

  PB.registerPipelineStartEPCallback(
      [](ModulePassManager &MPM, OptimizationLevel) {
        MPM.addPass(preserveStaticOffsets(/*AllowPartial=*/true));
        MPM.addPass(LowerCOREPass());
        MPM.addPass(createModuleToFunctionPassAdaptor(RemoveStackSavesPass()));
      });
  PB.registerPeepholeEPCallback(
      [](FunctionPassManager &FPM, OptimizationLevel) {
        FPM.addPass(SimplifyArenaCastsPass());
      });
  // Unrolling has made indices constant, and common code is about to be sunk.
  PB.registerScalarOptimizerLateEPCallback(
      [](FunctionPassManager &FPM, OptimizationLevel) {
        FPM.addPass(PreserveStaticOffsetPass(/*AllowPartial=*/true));
      });
  // Until inlining is over, a caller may still supply a constant index.
  PB.registerOptimizerEarlyEPCallback(
      [](ModulePassManager &MPM, OptimizationLevel, ThinOrFullLTOPhase) {
        MPM.addPass(preserveStaticOffsets(/*AllowPartial=*/false));
      });
}

void bpf::addTransformsCodeGenPasses(ModulePassManager &MPM,
                                     const TargetMachine &) {
  MPM.addPass(preserveStaticOffsets(/*AllowPartial=*/false));
  MPM.addPass(ExpandStaticOffsetsPass());
  MPM.addPass(LowerCORELatePass());
  MPM.addPass(LegalizeRelocationsPass());
  // The inliner adds stack saves of its own.
  MPM.addPass(createModuleToFunctionPassAdaptor(RemoveStackSavesPass()));
  MPM.addPass(LowerArenasPass());
}
