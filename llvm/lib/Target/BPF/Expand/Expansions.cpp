//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The names and the order of the expansions.
//
//===----------------------------------------------------------------------===//

#include "Expand/Expansions.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace llvm::bpf;

namespace {
struct Expansion {
  StringLiteral Name;
  bool (*Run)(Module &, ExpansionContext &);
};
} // namespace

static constexpr Expansion Expansions[] = {
    {"bpf-reject-foreign-ir", rejectForeignIR},
    {"bpf-promote-variables", promoteVariables},
    // From here on, every call that can be direct is.
    {"bpf-expand-pointer-tables", expandPointerTables},
    {"bpf-expand-function-pointers", expandFunctionPointers},
    {"bpf-expand-recursion", expandRecursion},
    {"bpf-expand-computed-gotos", expandComputedGotos},
    {"bpf-expand-failures", expandFailures},
    // These four make copies for the fifth.
    {"bpf-expand-signatures", expandSignatures},
    {"bpf-expand-struct-results", expandStructResults},
    {"bpf-expand-global-signatures", expandGlobalSignatures},
    {"bpf-expand-strings", expandStringRoutines},
    {"bpf-expand-memory", expandMemoryRoutines},
    {"bpf-expand-packet-slices", expandPacketSlices},
    // Those above may stop the program.
    {"bpf-expand-stops", expandStops},
    // An atomic operation may be a floating-point one.
    {"bpf-expand-atomics", expandAtomics},
    {"bpf-expand-float", expandFloatingPoint},
    {"bpf-expand-division", expandDivision},
    // By now all variables and all calls exist.
    {"bpf-expand-variable-arrays", expandVariableArrays},
    {"bpf-fit-stack", fitStack},
    {"bpf-separate-depths", separateDepths},
    {"bpf-repeat-distant-loads", repeatDistantLoads},
    {"bpf-reject-unsupported", rejectUnsupported},
};

namespace {
/// LLVM tells passes apart by their classes, so each step has one.
template <size_t Index>
class ExpansionPass : public PassInfoMixin<ExpansionPass<Index>> {
public:
  explicit ExpansionPass(const TargetMachine &TM) : TM(TM) {}

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM) {
    ExpansionContext Context(
        TM, MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager());
    return Expansions[Index].Run(M, Context) ? PreservedAnalyses::none()
                                             : PreservedAnalyses::all();
  }
  static StringRef name() { return Expansions[Index].Name; }
  static bool isRequired() { return true; }

private:
  const TargetMachine &TM;
};
} // namespace

/// Adds the steps from \p Index on that \p Name names, if there are any.
template <size_t Index = 0>
static bool addSteps(ModulePassManager &Passes, const TargetMachine &TM,
                     StringRef Name) {
  bool Found = Name == Expansions[Index].Name || Name == "bpf-expand";
  if (Found)
    Passes.addPass(ExpansionPass<Index>(TM));
  if constexpr (Index + 1 != std::size(Expansions))
    Found |= addSteps<Index + 1>(Passes, TM, Name);
  return Found;
}

void bpf::registerExpansions(PassBuilder &Builder, const TargetMachine &TM) {
  if (auto *Callbacks = Builder.getPassInstrumentationCallbacks())
    for (const Expansion &Step : Expansions)
      Callbacks->addClassToPassName(Step.Name, Step.Name);
  Builder.registerPipelineParsingCallback(
      [&TM](StringRef Name, ModulePassManager &Passes,
            ArrayRef<PassBuilder::PipelineElement>) {
        return addSteps(Passes, TM, Name);
      });
}

void bpf::addExpansions(ModulePassManager &Passes, const TargetMachine &TM,
                        function_ref<void()> BeforeStops) {
  for (const Expansion &Step : Expansions) {
    if (Step.Run == expandStops)
      BeforeStops();
    addSteps(Passes, TM, Step.Name);
  }
}
