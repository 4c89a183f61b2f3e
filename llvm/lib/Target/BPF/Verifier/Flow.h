//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the verifier finds out before it walks: whether the instructions and
// jumps are well formed, and where states are compared.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_VERIFIER_FLOW_H
#define LLVM_LIB_TARGET_BPF_VERIFIER_FLOW_H

#include "Verifier/Verifier.h"

namespace llvm::bpf::model {

struct SlotFacts {
  const Reference *Refers = nullptr;
  /// Numbers the loop that it lies in, from 1, on kernels that go by these. A
  /// call that calls back is a loop in itself.
  unsigned Component = 0;
  /// A state that gets here is compared with the checkpoints.
  bool IsPrunePoint = false;
  /// A path may come here from elsewhere than the slot before.
  bool IsJumpPoint = false;
  /// The head of a loop that ends when its states repeat: a `may_goto`, or a
  /// call of an iterator or of a helper that calls back.
  bool IsConvergencePoint = false;
  /// One of the last kind.
  bool CallsBack = false;
  /// A spill or fill around a call that the kernel inlines.
  bool SavesForFastcall = false;
};

struct Flow {
  std::vector<SlotFacts> Slots;
  /// For each function, the calls and addresses of others that it has: a slot
  /// and a function.
  std::vector<SmallVector<std::pair<unsigned, unsigned>, 2>> Callees;
  /// For each function: whether it, or one that it calls, may move the packet.
  std::vector<bool> MovesPacket;
  std::vector<bool> HasTailCall;
  /// For each function: the bytes of stack above the slots of those spills. If
  /// nothing else goes deeper, the kernel drops them.
  std::vector<std::optional<unsigned>> DepthWithoutFastcalls;
};

/// Returns nothing, and fills in \p Result, if the program is refused.
std::optional<Flow> analyzeFlow(const Program &Code, KernelVersion Kernel,
                                Verdict &Result);

/// Where control may go from slot \p At, within its function.
SmallVector<int64_t, 2> getSuccessors(const Program &Code, unsigned At);

/// Says why the kernel does not know \p I, or returns an empty string.
StringRef findEncodingFault(Slot I, KernelVersion Kernel);

} // namespace llvm::bpf::model

#endif // LLVM_LIB_TARGET_BPF_VERIFIER_FLOW_H
