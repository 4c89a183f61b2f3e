//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every pass, in order.
//
//===----------------------------------------------------------------------===//

#include "BPFTargetMachine.h"
#include "CORE/LegalizeRelocations.h"
#include "CORE/LowerIntrinsics.h"
#include "Check/FinalCode.h"
#include "Compat/IR.h"
#include "Compat/MC.h"
#include "Emit/Emit.h"
#include "Expand/CallTargets.h"
#include "Expand/Expansions.h"
#include "Forget/Cursors.h"
#include "ISel/CutLongBlocks.h"
#include "ISel/ISel.h"
#include "ISel/LowerTraps.h"
#include "ISel/PinAccesses.h"
#include "MachinePasses/LevelFrequencies.h"
#include "MachinePasses/MarkUnspillable.h"
#include "MachinePasses/Passes.h"
#include "Optimize/CompareMemory.h"
#include "Optimize/ComputeComparisons.h"
#include "Optimize/CopyDirectly.h"
#include "Optimize/DeclareVariables.h"
#include "Optimize/DropExcludedCases.h"
#include "Optimize/GroupGlobals.h"
#include "Optimize/LoadKernelMemory.h"
#include "Optimize/LowerSwitches.h"
#include "Optimize/MergePacketChecks.h"
#include "Optimize/NarrowRanges.h"
#include "Optimize/OrderForPressure.h"
#include "Optimize/RaiseAlignment.h"
#include "Optimize/ReadInPlace.h"
#include "Optimize/ReduceCounters.h"
#include "Optimize/ReuseResults.h"
#include "Optimize/ReuseSettings.h"
#include "Optimize/ShareFunctions.h"
#include "Optimize/ShareIdioms.h"
#include "Optimize/ShortenScopes.h"
#include "Optimize/SplitConditions.h"
#include "Optimize/ThreadJumps.h"
#include "Recover/Recover.h"
#include "Repair/Barriers.h"
#include "Repair/Repairs.h"
#include "Repair/SimplifyPointers.h"
#include "Support/IRPassRunner.h"
#include "Support/Options.h"
#include "Transforms/AdaptCXX.h"
#include "Transforms/Arenas.h"
#include "Transforms/KeepMoves.h"
#include "Transforms/PlainSections.h"
#include "Transforms/ReplaceRuntime.h"
#include "Transforms/StackSaves.h"
#include "Transforms/StaticOffsets.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Scalar.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;
using namespace llvm::bpf;

/// A function goes through all of \p Group while it is in the processor's
/// cache.
template <typename... Passes>
static void add(ModulePassManager &MPM, Passes &&...Group) {
  FunctionPassManager FPM;
  (FPM.addPass(std::forward<Passes>(Group)), ...);
  MPM.addPass(createModuleToFunctionPassAdaptor(std::move(FPM)));
}

static void joinOptimizer(PassBuilder &PB, StringRef CPU) {
  compat::keepOptimizerFromMemCmp(PB.getPassInstrumentationCallbacks());
  if (auto *Callbacks = PB.getPassInstrumentationCallbacks())
    keepMoves(*Callbacks);
  PB.registerPipelineStartEPCallback([](ModulePassManager &MPM, auto) {
    add(MPM, PreserveStaticOffsetPass(/*AllowPartial=*/true));
    MPM.addPass(LowerCOREPass());
    add(MPM, RemoveStackSavesPass());
    MPM.addPass(ReplaceRuntimePass());
    MPM.addPass(NoteHelperValuesPass());
  });
  PB.registerPipelineEarlySimplificationEPCallback(
      [CPU](ModulePassManager &MPM, OptimizationLevel Level, auto) {
        add(MPM, InsertBarriersPass());
        if (Level != OptimizationLevel::O0)
          MPM.addPass(HoldFunctionsPass(CPU));
      });
  PB.registerPeepholeEPCallback([](FunctionPassManager &FPM, auto) {
    FPM.addPass(SimplifyArenaCastsPass());
    FPM.addPass(FoldBarriersPass());
    // What both arms of a branch begin with cannot be hoisted once loops have
    // been rotated, and the verifier would see two values for one.
    FPM.addPass(SimplifyCFGPass(SimplifyCFGOptions().hoistCommonInsts(true)));
  });
  // Unrolling has made indices constant, and common code is about to be sunk.
  PB.registerScalarOptimizerLateEPCallback([](FunctionPassManager &FPM, auto) {
    FPM.addPass(PreserveStaticOffsetPass(/*AllowPartial=*/true));
  });
  // Until inlining is over, a caller may still supply a constant index.
  PB.registerOptimizerEarlyEPCallback([&PB, CPU](ModulePassManager &MPM,
                                                 OptimizationLevel Level,
                                                 ThinOrFullLTOPhase Phase) {
    if (Level != OptimizationLevel::O0)
      MPM.addPass(ShareFunctionsPass(
          CPU, PB.buildFunctionSimplificationPipeline(Level, Phase)));
    add(MPM, PreserveStaticOffsetPass(/*AllowPartial=*/false));
  });
  PB.registerOptimizerLastEPCallback(
      [](ModulePassManager &MPM, OptimizationLevel Level, auto) {
        if (Level != OptimizationLevel::O0)
          add(MPM, SimplifyPointersPass(/*OnlyIfFree=*/true));
      });
}

static RaiseAlignmentPass createRaiseAlignment(const TargetMachine &TM) {
  return RaiseAlignmentPass(compat::deref(TM.getMCSubtargetInfo())
                                .hasFeature(BPF::FeatureMisalignedAccess));
}

static bool hasAlu32(const TargetMachine &TM) {
  return compat::deref(TM.getMCSubtargetInfo()).hasFeature(BPF::FeatureAlu32);
}

static NarrowRangesPass createNarrowRanges(const TargetMachine &TM) {
  return NarrowRangesPass(getJumpWidth(compat::deref(TM.getMCSubtargetInfo())));
}

static LowerSwitchesPass createLowerSwitches(const TargetMachine &TM) {
  const MCSubtargetInfo &CPU = compat::deref(TM.getMCSubtargetInfo());
  return {CPU.hasFeature(BPF::FeatureGotox)
              ? getMinJumpTableEntries().value_or(UINT_MAX)
              : UINT_MAX,
          getJumpWidth(CPU)};
}

/// A parser for a pass whose one parameter is \p Flag.
static auto parseFlag(StringRef Flag) {
  return [Flag](StringRef Parameters) {
    return PassBuilder::parseSinglePassOption(Parameters, Flag, "BPF");
  };
}

void BPFTargetMachine::registerPassBuilderCallbacks(PassBuilder &PB) {
#define GET_PASS_REGISTRY "BPFPassRegistry.def"
#include "llvm/Passes/TargetPassRegistry.inc"
  registerExpansions(PB, *this);
  PB.registerPipelineStartEPCallback(
      [this](ModulePassManager &MPM, OptimizationLevel Level) {
        MPM.addPass(KeepSourcePass(KeptSource, Level));
      });
  joinOptimizer(PB, getTargetCPU());
}

static Pass *createBarrierRemover();

static const char LowerIRID = 0, FinishIRID = 0;
static const PassInfo LowerIR("BPF lower IR", "bpf-check-and-opt-ir",
                              &LowerIRID, createBarrierRemover, false, false);
static const PassInfo FinishIR("BPF finish IR", "bpf-finish-ir", &FinishIRID,
                               nullptr, false, false);

/// `opt --bpf-check-and-opt-ir` knows no CPU. It does what the pass of that
/// name does in LLVM's own backend.
static Pass *createBarrierRemover() {
  ModulePassManager Passes;
  Passes.addPass(RemoveBarriersPass());
  add(Passes, SplitMinMaxPass());
  Passes.addPass(ExpandStaticOffsetsPass());
  Passes.addPass(LowerArenasPass());
  return createIRPassRunner(LowerIR, nullptr, std::move(Passes));
}

namespace {
class BPFPassConfig final : public TargetPassConfig {
public:
  BPFPassConfig(BPFTargetMachine &TM, PassManagerBase &PM)
      : TargetPassConfig(TM, PM) {
    // These serve features and processors that BPF does not have.
    for (AnalysisID Unused :
         {&TailDuplicateLegacyID, &LocalStackSlotAllocationID,
          &DetectDeadLanesID, &InitUndefID, &RenameIndependentSubregsID,
          &MachineSchedulerID, &MachineLICMID, &MachineCopyPropagationID,
          &FixupStatepointCallerSavedID, &PostRAMachineSinkingID, &ShrinkWrapID,
          &PostRASchedulerID, &FuncletLayoutID, &StackMapLivenessID,
          &FEntryInserterID, &XRayInstrumentationID, &PatchableFunctionID,
          &MachineSanitizerBinaryMetadataID})
      disablePass(Unused);
    // One pass of ours follows variables.
    disablePass(&LiveDebugValuesID);
    disablePass(&RemoveRedundantDebugValuesID);
  }

private:
  using TargetPassConfig::addPass;
  void addPass(MachinePass Which) {
#ifdef NDEBUG
    addPass(createMachinePass(Which, hasLimitedCodeGenPipeline()));
#else
    addPass(createMachinePass(Which));
#endif
  }
  bool has(unsigned Feature) const {
    return compat::deref(TM->getMCSubtargetInfo()).hasFeature(Feature);
  }
  bool optimizes() const { return getOptLevel() != CodeGenOptLevel::None; }

  // In place of LLVM's list, which has loop strength reduction: that replaces
  // the index that the program checks with a pointer that it does not.
  void addIRPasses() override {
#ifdef NDEBUG
    // The tools have verified the input; this would check only our own passes.
    setDisableVerify(true);
#endif
    ModulePassManager Passes;
    Passes.addPass(DeclareVariablesPass());
    Passes.addPass(RemoveBarriersPass(/*Merges=*/optimizes()));
    if (optimizes())
      add(Passes, DropExcludedCasesPass());
    Passes.addPass(AdaptCXXPass());
    Passes.addPass(ExpandStaticOffsetsPass(/*OnlyAtomic=*/true));
    addExpansions(Passes, *TM, [&] { Passes.addPass(RecoverPass(*TM)); });
    // IR that has skipped the optimizer still needs its static offsets.
    add(Passes, SplitMinMaxPass(),
        PreserveStaticOffsetPass(/*AllowPartial=*/false));
    Passes.addPass(ExpandStaticOffsetsPass());
    if (optimizes()) {
      add(Passes, CopyDirectlyPass());
      Passes.addPass(ReuseResultsPass());
      Passes.addPass(LoadKernelMemoryPass());
    }
    Passes.addPass(LowerCOREPass(/*KeepPassthroughs=*/false));
    Passes.addPass(LegalizeRelocationsPass());
    // The inliner adds stack saves of its own.
    add(Passes, RemoveStackSavesPass());
    Passes.addPass(LowerArenasPass());
    Passes.addPass(LowerTrapsPass());
    FunctionPassManager FunctionPasses;
    if (optimizes()) {
      FunctionPasses.addPass(createRaiseAlignment(*TM));
      FunctionPasses.addPass(ReuseSettingsPass());
      FunctionPasses.addPass(ReadInPlacePass());
      FunctionPasses.addPass(CompareMemoryPass());
      FunctionPasses.addPass(createLowerSwitches(*TM));
      FunctionPasses.addPass(OrderForPressurePass());
      FunctionPasses.addPass(createNarrowRanges(*TM));
      FunctionPasses.addPass(SplitConditionsPass());
      FunctionPasses.addPass(ComputeComparisonsPass(hasAlu32(*TM)));
      FunctionPasses.addPass(ThreadJumpsPass());
    }
    FunctionPasses.addPass(PinAccessesPass());
    if (optimizes())
      FunctionPasses.addPass(compat::createExpandMemCmp(*TM));
    add(Passes, std::move(FunctionPasses));
    addPass(createIRPassRunner(LowerIR, TM, std::move(Passes)));
    addPass(createUnreachableBlockEliminationPass());
    addPass(createScalarizeMaskedMemIntrinLegacyPass());
    addPass(createExpandReductionsPass());
  }

  bool addPreISel() override {
    ModulePassManager Passes;
    Passes.addPass(PlainSectionsPass());
    Passes.addPass(RepairPass(TM));
    if (optimizes()) {
      add(Passes, ForgetCursorsPass(*TM));
      Passes.addPass(ShareIdiomsPass(TM->getTargetCPU()));
      add(Passes, MergePacketChecksPass(), ReduceCountersPass(hasAlu32(*TM)),
          ShortenScopesPass());
      Passes.addPass(GroupGlobalsPass(*TM));
      add(Passes, CutLongBlocksPass());
    }
    addPass(createIRPassRunner(FinishIR, TM, std::move(Passes)));
    return false;
  }

  bool addInstSelector() override {
    addPass(createISelPass(*TM));
    return false;
  }

  void addMachinePasses() override {
    addPass(MachinePass::simplifyPatchable);
    addPass(MachinePass::defineUndefined);
    addPass(MachinePass::removeExtensions);
    addPass(MachinePass::shortenShifts);
    addPass(MachinePass::closeDeadEnds);
    addPass(MachinePass::avoidLessThan);
    addPass(MachinePass::foldAddresses);
    addPass(MachinePass::makeImmediateStores);
    addPass(MachinePass::removeDeadStores);
    addPass(MachinePass::mergeStores);
    TargetPassConfig::addMachinePasses();
  }

  void addMachineSSAOptimization() override {
    addPass(&OptimizePHIsLegacyID);
    addPass(MachinePass::dropUnusedSlots);
    addPass(MachinePass::markStaleSlots);
    addPass(MachinePass::separateDynptrs);
    addPass(&StackColoringLegacyID);
    addPass(MachinePass::rejoinDynptrs);
    addPass(MachinePass::clearStaleSlots);
    addPass(&DeadMachineInstructionElimID);
    addPass(MachinePass::rememberLines);
    addPass(&MachineSinkingLegacyID);
    addPass(MachinePass::restoreLines);
  }

  void addPreRegAlloc() override {
    addPass(MachinePass::foldJoins);
    addPass(MachinePass::sinkCommonCode);
    addPass(MachinePass::mergeRegions);
    addPass(MachinePass::groupConstantEdges);
    addPass(MachinePass::guardPoison);
    addPass(MachinePass::useBitTests);
    addPass(MachinePass::delayUpdates);
    addPass(MachinePass::orderStackSums);
    addPass(MachinePass::noteShortStack);
    addPass(MachinePass::shareConstants);
    addPass(MachinePass::chainOffsets);
  }

  bool addRegAssignAndRewriteOptimized() override {
    addPass(createMarkUnspillablePass());
    if (optimizes())
      addPass(createLevelFrequenciesPass());
    return TargetPassConfig::addRegAssignAndRewriteOptimized();
  }

  void addPostRegAlloc() override { addPass(MachinePass::narrowSpills); }

  // The fast allocator spills a value before the program has checked it, and
  // fills the stack.
  void addFastRegAlloc() override { addOptimizedRegAlloc(); }

  // LLVM's branch folding and block placement give way to ours.
  void addMachineLateOptimization() override {}
  void addBlockPlacement() override {
    addPass(MachinePass::reuseValues);
    addPass(MachinePass::delayResults);
    addPass(MachinePass::mergeTails);
    addPass(MachinePass::hoistArms);
    addPass(MachinePass::reuseValues);
    addPass(MachinePass::shortenReturns);
    addPass(MachinePass::compactStores);
    addPass(MachinePass::layOutBlocks);
    addPass(MachinePass::steerCheckpoints);
    addPass(MachinePass::exitInPlace);
  }

  void addPreEmitPass() override {
    addPass(MachinePass::clearResults);
    addPass(MachinePass::linkSpills);
    addPass(MachinePass::closeLoops);
    addPass(MachinePass::spillAroundFastcalls);
    addPass(MachinePass::checkFrameSize);
    addPass(MachinePass::finishInstructions);
    if (has(BPF::FeatureGotol))
      addPass(&BranchRelaxationPassID);
    addPass(MachinePass::addJumpIslands);
    addPass(MachinePass::propagateVariables);
  }
};
} // namespace

TargetPassConfig *BPFTargetMachine::createPassConfig(PassManagerBase &PM) {
  return new BPFPassConfig(*this, PM);
}

bool BPFTargetMachine::addPassesToEmitFile(
    PassManagerBase &PM, raw_pwrite_stream &Out, raw_pwrite_stream *DwoOut,
    CodeGenFileType Type, bool DisableVerify,
    MachineModuleInfoWrapperPass *MMIWP) {
  return addPassesToEmitCheckedFile(*this, KeptSource, PM, Out, DwoOut, Type,
                                    DisableVerify, MMIWP);
}

void BPFTargetMachine::registerLegacyPasses() {
  PassRegistry &Registry = *PassRegistry::getPassRegistry();
  Registry.registerPass(LowerIR);
  Registry.registerPass(FinishIR);
  registerISelPass(Registry);
  registerMachinePasses(Registry);
  registerAsmPrinterPass(Registry);
}
