//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// bpf-simplify-pointers: makes each address one base and one offset.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_REPAIR_SIMPLIFYPOINTERS_H
#define LLVM_LIB_TARGET_BPF_REPAIR_SIMPLIFYPOINTERS_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

class SimplifyPointersPass : public PassInfoMixin<SimplifyPointersPass> {
public:
  /// With \p OnlyIfFree, it merges only GEPs whose sum costs no instruction.
  /// A constant that follows a variable is then left for the access to hold.
  explicit SimplifyPointersPass(bool OnlyIfFree = false)
      : OnlyIfFree(OnlyIfFree) {}

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &);
  void printPipeline(raw_ostream &OS,
                     function_ref<StringRef(StringRef)> GetPassName);

private:
  bool OnlyIfFree;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_REPAIR_SIMPLIFYPOINTERS_H
