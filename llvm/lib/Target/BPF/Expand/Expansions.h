//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The expansions. Each turns one kind of thing that BPF lacks into what it has
// and returns whether it changed the module. What an expansion cannot handle it
// leaves alone, for rejectUnsupported to report. Expansions.cpp has the order.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_EXPAND_EXPANSIONS_H
#define LLVM_LIB_TARGET_BPF_EXPAND_EXPANSIONS_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class CallBase;
class Instruction;
class PassBuilder;
class TargetMachine;

namespace bpf {

/// Makes `bpf-expand`, and each of its steps, known to `opt -passes`.
void registerExpansions(PassBuilder &Builder, const TargetMachine &TM);

/// Adds the passes after which the IR holds nothing that BPF lacks.
/// \p BeforeStops adds any others that may stop the program.
void addExpansions(ModulePassManager &Passes, const TargetMachine &TM,
                   function_ref<void()> BeforeStops);

/// What an expansion needs besides the module.
class ExpansionContext {
public:
  ExpansionContext(const TargetMachine &TM, FunctionAnalysisManager &FAM)
      : TM(TM), FAM(FAM) {}

  const TargetMachine &getTargetMachine() const { return TM; }
  bool hasFeature(unsigned Feature) const;
  /// Whether the code generator's own optimisations run on \p F.
  bool isOptimized(const Function &F) const;

  /// Forgets what is known of \p F, which may have changed since.
  FunctionAnalysisManager &getFreshAnalyses(Function &F) {
    FAM.invalidate(F, PreservedAnalyses::none());
    return FAM;
  }
  template <typename Analysis> typename Analysis::Result &analyze(Function &F) {
    return getFreshAnalyses(F).getResult<Analysis>(F);
  }
  /// Runs a pass of LLVM's on \p F, even if that is `optnone`.
  template <typename Pass> void run(Pass &&P, Function &F) {
    P.run(F, getFreshAnalyses(F));
  }
  /// Puts variables in registers and folds what is constant. It neither merges
  /// nor moves tests, so the verifier sees those that the user wrote.
  void simplify(Function &F);

  /// Splits operations on vectors into operations on their elements.
  void scalarize(Function &F);

  /// Inlines \p Call if canInline allows it. A static callee that is left
  /// without users stays until eraseIfUnused.
  bool inlineCall(CallBase &Call);
  void erase(Function &F);
  void eraseIfUnused(Function &F);

private:
  const TargetMachine &TM;
  FunctionAnalysisManager &FAM;
};

/// Whether \p Call can leave its function other than by a `ret`, or depends on
/// having a frame of its own.
bool isTiedToItsFunction(const CallBase &Call);

/// Whether \p Call means the same with the callee's body in its place.
bool canInline(const CallBase &Call);

bool rejectForeignIR(Module &M, ExpansionContext &Context);
bool promoteVariables(Module &M, ExpansionContext &Context);
bool expandPointerTables(Module &M, ExpansionContext &Context);
bool expandFunctionPointers(Module &M, ExpansionContext &Context);
bool expandComputedGotos(Module &M, ExpansionContext &Context);
bool expandRecursion(Module &M, ExpansionContext &Context);
bool expandSignatures(Module &M, ExpansionContext &Context);
bool expandStructResults(Module &M, ExpansionContext &Context);
bool expandGlobalSignatures(Module &M, ExpansionContext &Context);
bool expandStringRoutines(Module &M, ExpansionContext &Context);
bool expandFailures(Module &M, ExpansionContext &Context);
bool expandPacketSlices(Module &M, ExpansionContext &Context);
bool expandStops(Module &M, ExpansionContext &Context);
bool expandMemoryRoutines(Module &M, ExpansionContext &Context);
bool expandAtomics(Module &M, ExpansionContext &Context);
bool expandFloatingPoint(Module &M, ExpansionContext &Context);
bool expandDivision(Module &M, ExpansionContext &Context);
bool expandVariableArrays(Module &M, ExpansionContext &Context);
bool fitStack(Module &M, ExpansionContext &Context);
bool separateDepths(Module &M, ExpansionContext &Context);
bool repeatDistantLoads(Module &M, ExpansionContext &Context);
bool rejectUnsupported(Module &M, ExpansionContext &Context);

/// Whether \p I computes with floating-point numbers, rather than moves them.
bool isFloatingPointOperation(const Instruction &I);

/// What is wrong with an atomic operation that expandAtomics has left, or an
/// empty string if instruction selection takes it.
std::string describeUnsupportedAtomic(const Instruction &I,
                                      const ExpansionContext &Context);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_EXPAND_EXPANSIONS_H
