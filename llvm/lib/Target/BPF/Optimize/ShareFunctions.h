//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// BPF code marks nearly every function `always_inline`, since old kernels have
// no calls. Where size matters more, a function that a program would have
// several copies of stays a function, and `#pragma unroll` is only a wish.
//
// How large a copy is, and how many survive, shows only after optimization. So
// one pass holds the candidates back from LLVM's inliners, and another inlines
// those calls that do not pay.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_SHAREFUNCTIONS_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_SHAREFUNCTIONS_H

#include "Expand/Programs.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

/// The attribute of a function that is held back.
inline constexpr StringLiteral HeldFunction = "bpf-held";

/// Whether the arguments and the result of \p F each fit in a register.
bool hasPlainSignature(const Function &F);

/// The parts of the programs that would not load with calls wherever they do
/// without.
FunctionSet findWithoutCalls(Module &M, StringRef CPU);

/// Roughly, in slots.
int getCodeSize(const BasicBlock &BB, const TargetTransformInfo &Costs);

struct HoldFunctionsPass : PassInfoMixin<HoldFunctionsPass> {
  explicit HoldFunctionsPass(StringRef CPU) : CPU(CPU) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM);

private:
  StringRef CPU;
};

struct ShareFunctionsPass : PassInfoMixin<ShareFunctionsPass> {
  /// \p Simplify runs on each function into which something was inlined.
  explicit ShareFunctionsPass(
      StringRef CPU, FunctionPassManager Simplify = FunctionPassManager())
      : CPU(CPU), Simplify(std::move(Simplify)) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM);
  static bool isRequired() { return true; }

private:
  StringRef CPU;
  FunctionPassManager Simplify;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_SHAREFUNCTIONS_H
