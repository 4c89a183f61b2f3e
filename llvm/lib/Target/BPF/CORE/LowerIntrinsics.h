//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Turns Clang's CO-RE intrinsics into relocations. This must come before any
// optimization, which would break chains of access calls, or merge calls that
// differ only in their metadata.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_CORE_LOWERINTRINSICS_H
#define LLVM_LIB_TARGET_BPF_CORE_LOWERINTRINSICS_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

class LowerCOREPass : public PassInfoMixin<LowerCOREPass> {
public:
  /// Passthroughs are needed only if the optimizer is still to come.
  explicit LowerCOREPass(bool KeepPassthroughs = true)
      : KeepPassthroughs(KeepPassthroughs) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  bool KeepPassthroughs;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_CORE_LOWERINTRINSICS_H
