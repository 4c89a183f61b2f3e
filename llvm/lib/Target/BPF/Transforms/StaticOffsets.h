//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The verifier lets a program reach a field of its context only by one load or
// store with a constant displacement from the unmodified pointer. Clang marks
// pointers to preserve_static_offset records; these passes hide each address
// computation and its access from the optimizer in one call, and part them
// again for instruction selection.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_TRANSFORMS_STATICOFFSETS_H
#define LLVM_LIB_TARGET_BPF_TRANSFORMS_STATICOFFSETS_H

#include "llvm/IR/PassManager.h"

namespace llvm::bpf {

/// Makes llvm.bpf.getelementptr.and.{load,store} calls. Runs before CO-RE
/// lowering, since a marked record is not relocated.
class PreserveStaticOffsetPass
    : public PassInfoMixin<PreserveStaticOffsetPass> {
public:
  /// A partial run keeps the markers that a later run may still use. The final
  /// run removes them, and warns of each offset that is still variable.
  explicit PreserveStaticOffsetPass(bool AllowPartial)
      : AllowPartial(AllowPartial) {}
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &);
  static bool isRequired() { return true; }

private:
  bool AllowPartial;
};

struct ExpandStaticOffsetsPass : PassInfoMixin<ExpandStaticOffsetsPass> {
  /// Atomic accesses come first, since they may need an expansion.
  explicit ExpandStaticOffsetsPass(bool OnlyAtomic = false)
      : OnlyAtomic(OnlyAtomic) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &);
  static bool isRequired() { return true; }

  bool OnlyAtomic;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_TRANSFORMS_STATICOFFSETS_H
