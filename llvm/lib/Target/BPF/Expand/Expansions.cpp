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

class ExpansionPass : public PassInfoMixin<ExpansionPass> {
public:
  ExpansionPass(const Expansion &Step, const TargetMachine &TM)
      : Step(Step), TM(TM) {}

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM) {
    ExpansionContext Context(
        TM, MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager());
    return Step.Run(M, Context) ? PreservedAnalyses::none()
                                : PreservedAnalyses::all();
  }
  void printPipeline(raw_ostream &OS, function_ref<StringRef(StringRef)>) {
    OS << Step.Name;
  }
  static bool isRequired() { return true; }

private:
  const Expansion &Step;
  const TargetMachine &TM;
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
    // These three make copies for the fourth.
    {"bpf-expand-signatures", expandSignatures},
    {"bpf-expand-struct-results", expandStructResults},
    {"bpf-expand-strings", expandStringRoutines},
    {"bpf-expand-memory", expandMemoryRoutines},
    // Those above may stop the program.
    {"bpf-expand-stops", expandStops},
    // An atomic operation may be a floating-point one.
    {"bpf-expand-atomics", expandAtomics},
    {"bpf-expand-float", expandFloatingPoint},
    {"bpf-expand-division", expandDivision},
    // By now all variables and all calls exist.
    {"bpf-expand-variable-arrays", expandVariableArrays},
    {"bpf-fit-stack", fitStack},
    {"bpf-repeat-distant-loads", repeatDistantLoads},
    {"bpf-reject-unsupported", rejectUnsupported},
};

void bpf::registerExpansions(PassBuilder &Builder, const TargetMachine &TM) {
  Builder.registerPipelineParsingCallback(
      [&TM](StringRef Name, ModulePassManager &Passes,
            ArrayRef<PassBuilder::PipelineElement>) {
        bool Found = false;
        for (const Expansion &Step : Expansions)
          if (Name == Step.Name || Name == "bpf-expand") {
            Passes.addPass(ExpansionPass(Step, TM));
            Found = true;
          }
        return Found;
      });
}

void bpf::addExpansions(ModulePassManager &Passes, const TargetMachine &TM) {
  for (const Expansion &Step : Expansions)
    Passes.addPass(ExpansionPass(Step, TM));
}
