//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What differs between LLVM 22 and 23 in instruction selection.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_COMPAT_LOWERING_H
#define LLVM_LIB_TARGET_BPF_COMPAT_LOWERING_H

#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/Config/llvm-config.h"

namespace llvm::bpf::compat {

#if LLVM_VERSION_MAJOR >= 23
constexpr ISD::NodeType TrailingZerosOfNonZero = ISD::CTTZ_ZERO_POISON;
#else
constexpr ISD::NodeType TrailingZerosOfNonZero = ISD::CTTZ_ZERO_UNDEF;
#endif

/// The hooks whose signatures differ. They ask for a sequence of selects in
/// place of a joined condition, and let no bit of a stack address be known.
class Lowering : public TargetLowering {
public:
  using TargetLowering::TargetLowering;

  /// Appends the type of each access by which \p Op is to be done.
  virtual void chooseAccesses(LLVMContext &Context, std::vector<EVT> &Types,
                              const MemOp &Op) const = 0;

#if LLVM_VERSION_MAJOR >= 23
  bool shouldNormalizeToSelectSequence(LLVMContext &, EVT, EVT) const override {
    return true;
  }
  void computeKnownBitsForStackObjectPointer(KnownBits &,
                                             const MachineFunction &,
                                             Align) const override {}
  bool findOptimalMemOpLowering(LLVMContext &Context, std::vector<EVT> &Types,
                                unsigned, const MemOp &Op, unsigned, unsigned,
                                const AttributeList &, EVT *) const override {
    chooseAccesses(Context, Types, Op);
    return true;
  }
#else
  bool shouldNormalizeToSelectSequence(LLVMContext &, EVT) const override {
    return true;
  }
  void computeKnownBitsForFrameIndex(int, KnownBits &,
                                     const MachineFunction &) const override {}
  bool findOptimalMemOpLowering(LLVMContext &Context, std::vector<EVT> &Types,
                                unsigned, const MemOp &Op, unsigned, unsigned,
                                const AttributeList &) const override {
    chooseAccesses(Context, Types, Op);
    return true;
  }
#endif
};

} // namespace llvm::bpf::compat

#endif // LLVM_LIB_TARGET_BPF_COMPAT_LOWERING_H
