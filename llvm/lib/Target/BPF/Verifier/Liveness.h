//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Newer kernels find out before the walk what may be read later, and forget all
// else at each prune point.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_VERIFIER_LIVENESS_H
#define LLVM_LIB_TARGET_BPF_VERIFIER_LIVENESS_H

#include "Verifier/StackLiveness.h"

namespace llvm::bpf::model {

class Liveness {
public:
  Liveness(const Program &Code, KernelVersion Kernel, const Flow &Facts,
           SettingReader Setting);

  void forgetDead(State &Now);

private:
  Edges Paths;
  /// For each slot, a bit for each register that is live before it.
  std::vector<uint16_t> Registers;
  std::optional<StackLiveness> Stack;
};

} // namespace llvm::bpf::model

#endif // LLVM_LIB_TARGET_BPF_VERIFIER_LIVENESS_H
