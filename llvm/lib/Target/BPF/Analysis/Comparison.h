//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One view of the two ways to compare: icmp and llvm.bpf.compare.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_ANALYSIS_COMPARISON_H
#define LLVM_LIB_TARGET_BPF_ANALYSIS_COMPARISON_H

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsBPF.h"
#include <optional>

namespace llvm::bpf {

struct Comparison {
  CmpInst::Predicate Predicate;
  Value *LHS, *RHS;
  /// The instruction that computes this, or its inverse. A switch has none.
  Instruction *Source = nullptr;

  Comparison inverted() const {
    return {CmpInst::getInversePredicate(Predicate), LHS, RHS, Source};
  }
  Comparison swapped() const {
    return {CmpInst::getSwappedPredicate(Predicate), RHS, LHS, Source};
  }
};

inline std::optional<Comparison> matchComparison(Value *V) {
  if (auto *Compare = dyn_cast<ICmpInst>(V))
    return Comparison{Compare->getPredicate(), Compare->getOperand(0),
                      Compare->getOperand(1), Compare};
  auto *Call = dyn_cast<IntrinsicInst>(V);
  if (!Call || Call->getIntrinsicID() != Intrinsic::bpf_compare)
    return std::nullopt;
  auto *Number = dyn_cast<ConstantInt>(Call->getArgOperand(0));
  Value *LHS = Call->getArgOperand(1), *RHS = Call->getArgOperand(2);
  if (!Number || Number->getValue().ult(CmpInst::FIRST_ICMP_PREDICATE) ||
      Number->getValue().ugt(CmpInst::LAST_ICMP_PREDICATE) ||
      LHS->getType() != RHS->getType())
    return std::nullopt;
  return Comparison{CmpInst::Predicate(Number->getZExtValue()), LHS, RHS, Call};
}

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_ANALYSIS_COMPARISON_H
