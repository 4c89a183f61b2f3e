//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The optimizer unrolls, rotates and merges, and a proof that is plain in the
// source may be out of reach afterwards. So a copy of the module is kept from
// before it, from which a program can be compiled much as it was written.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_CHECK_SOURCE_H
#define LLVM_LIB_TARGET_BPF_CHECK_SOURCE_H

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Passes/OptimizationLevel.h"

namespace llvm {
class TargetMachine;

namespace bpf {

class Source {
public:
  /// Does nothing without -bpf-keep-source, or for a large module.
  void keep(const Module &M, OptimizationLevel Wanted);
  bool isOf(const Module &M) const { return Original == &M; }
  /// Runs the optimizer on the copy, but only the gentlest passes on
  /// \p Programs. Returns null if that moves a tail call to another frame.
  std::unique_ptr<Module> optimizeSparing(const StringSet<> &Programs,
                                          TargetMachine &TM,
                                          LLVMContext &Ctx) const;

private:
  const Module *Original = nullptr;
  SmallString<0> Bitcode;
  OptimizationLevel Level;
};

struct KeepSourcePass : PassInfoMixin<KeepSourcePass> {
  KeepSourcePass(Source &Kept, OptimizationLevel Level)
      : Kept(Kept), Level(Level) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &);

  Source &Kept;
  OptimizationLevel Level;
};

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_CHECK_SOURCE_H
