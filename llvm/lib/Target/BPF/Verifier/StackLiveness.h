//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The parts of frames that may yet be read, as the newest kernels find them:
// from the control flow, and anew for each call that passes a pointer to the
// stack.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_VERIFIER_STACKLIVENESS_H
#define LLVM_LIB_TARGET_BPF_VERIFIER_STACKLIVENESS_H

#include "Kernel/Prototypes.h"
#include "Verifier/Constants.h"
#include "Verifier/StackPointers.h"
#include "Verifier/State.h"
#include <bitset>
#include <deque>

namespace llvm::bpf::model {

constexpr unsigned HalfSlot = SlotSize / 2;
/// Bit 0 is for the four bytes below the frame pointer.
using HalfSlots = std::bitset<MaxStackSize / HalfSlot>;

class StackLiveness {
public:
  StackLiveness(const Program &Code, KernelVersion Kernel, const Flow &Facts,
                const Edges &Paths, ConstantArguments Constants)
      : Code(Code), Kernel(Kernel), Facts(Facts), Paths(Paths),
        Constants(std::move(Constants)), Roots(Code.Functions.size()) {}

  /// For each frame of \p Now.
  SmallVector<HalfSlots, MaxCallFrames> getLive(const State &Now);

private:
  /// A function with the pointers that one chain of calls gives it.
  struct Activation {
    /// By frame, its own first, and then by slot from the function's start.
    /// Empty for a frame that it does not read.
    SmallVector<std::vector<HalfSlots>, 2> Live;
    /// By the slot of the call.
    DenseMap<unsigned, const Activation *> Callees;
  };
  struct Use {
    uint8_t Frames;
    bool IsWrite;
    HalfSlots Parts;
  };
  using Uses = SmallVector<Use, 1>;
  /// What a function of the kernel's does with an argument.
  struct Reach {
    /// Nothing stands for the rest of the frame.
    std::optional<uint64_t> Size;
    bool IsWrite = false;
  };

  static void addUse(Uses &Found, const StackPointer &Address, Reach How);
  Reach getHelperReach(unsigned At, const HelperPrototype &Helper,
                       unsigned Index) const;
  Reach getKfuncReach(unsigned At, unsigned Index) const;
  Uses getUses(unsigned At, const StackPointers &Known) const;
  const Activation *enter(unsigned At, const StackPointers &Known,
                          ArrayRef<const SpilledPointers *> Callers,
                          Uses &Found);
  const Activation &analyze(unsigned Function, StackPointers Entry,
                            ArrayRef<const SpilledPointers *> Callers);

  const Program &Code;
  const KernelVersion Kernel;
  const Flow &Facts;
  const Edges &Paths;
  const ConstantArguments Constants;
  std::deque<Activation> All;
  /// For each function, the one that is given no pointer to the stack.
  std::vector<const Activation *> Roots;
  /// The chains of calls may be exponentially many.
  int64_t SlotsLeft = MaxInstructions;
};

} // namespace llvm::bpf::model

#endif // LLVM_LIB_TARGET_BPF_VERIFIER_STACKLIVENESS_H
