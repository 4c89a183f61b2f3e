//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Sums of values, and proofs about them from the conditions that hold. The
// optimizer deletes checks by such reasoning; the verifier has none of it.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_ANALYSIS_LINEARFORM_H
#define LLVM_LIB_TARGET_BPF_ANALYSIS_LINEARFORM_H

#include "Analysis/Ranges.h"
#include "llvm/ADT/MapVector.h"

namespace llvm::bpf {

/// A pointer, or some low bits of an integer read as signed or as unsigned.
struct Variable : std::tuple<Value *, unsigned, unsigned> {
  Variable(Value *V, unsigned Width, bool IsSigned)
      : tuple(V, Width, IsSigned) {}
  Variable(const tuple &Fields) : tuple(Fields) {}

  Value *getValue() const { return std::get<0>(*this); }
  unsigned getWidth() const { return std::get<1>(*this); }
  bool isSigned() const { return std::get<2>(*this); }
};

} // namespace llvm::bpf

template <>
struct llvm::DenseMapInfo<llvm::bpf::Variable>
    : DenseMapInfo<std::tuple<Value *, unsigned, unsigned>> {};

namespace llvm::bpf {

/// A constant plus multiples of variables.
struct LinearForm {
  int64_t Constant = 0;
  SmallMapVector<Variable, int64_t, 4> Terms;

  LinearForm(int64_t Constant = 0) : Constant(Constant) {}
  explicit LinearForm(Variable V) { Terms[V] = 1; }

  /// Adds \p Factor times \p Other, modulo 2^64.
  LinearForm &add(const LinearForm &Other, int64_t Factor = 1);
  LinearForm operator-(const LinearForm &Other) const {
    return LinearForm(*this).add(Other, -1);
  }
  bool isConstant() const { return Terms.empty(); }
};

/// Reasons about one position.
class LinearProver {
public:
  LinearProver(Ranges &Truth, Position At) : Truth(Truth), At(At) {}

  /// A form that equals the pointer or integer \p V modulo 2^width.
  LinearForm getModularForm(Value *V, unsigned Depth = 0);
  /// A form that equals the integer \p V.
  LinearForm getExactForm(Value *V, bool IsSigned, unsigned Depth = 0);

  /// The values that \p Form can take, going by each variable's range alone, as
  /// 128-bit numbers.
  ConstantRange getRange(const LinearForm &Form);

  bool isNonNegative(const LinearForm &Form) { return prove(Form, true); }

private:
  bool prove(const LinearForm &Form, bool UseInduction);
  bool solve(const LinearForm &Form, bool UseInduction);
  bool fits(const LinearForm &Form, unsigned Width, bool IsSigned);
  std::optional<LinearForm> getFormOfLowBits(const LinearForm &Form,
                                             unsigned Width, bool IsSigned);
  LinearForm getVariable(Value *V, bool IsSigned);
  ConstantRange getRange(Variable V);
  void addFact(Comparison C, SmallVectorImpl<LinearForm> &Facts);
  void addInductionFacts(PHINode &Phi, SmallVectorImpl<LinearForm> &Facts);
  ArrayRef<LinearForm> getFacts();

  Ranges &Truth;
  Position At;
  /// Proofs cannot help to state the facts that they need.
  bool IsStatingFact = false;
  /// Forms that the dominating conditions show not to be negative.
  std::optional<SmallVector<LinearForm, 0>> KnownFacts;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_ANALYSIS_LINEARFORM_H
