//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Sums of unknown integers, and the greatest value of one under inequalities.
// LLVM's ConstraintSystem only says yes or no, and in 64 bits, which the bounds
// of a 64-bit number already overflow.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_PROVE_LINEAR_H
#define LLVM_LIB_TARGET_BPF_PROVE_LINEAR_H

#include "Prove/Integer.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>
#include <vector>

namespace llvm::bpf::prove {

/// The number of an unknown.
using Atom = unsigned;

struct Linear {
  using Term = std::pair<Atom, Integer>;
  /// Sorted by atom. No factor is zero.
  SmallVector<Term, 2> Terms;
  Integer Constant{0};

  Linear() = default;
  Linear(const Integer &Constant) : Constant(Constant) {}
  Linear(int64_t Constant) : Constant(Constant) {}
  static Linear of(Atom A) {
    Linear Result;
    Result.Terms.push_back({A, Integer(1)});
    return Result;
  }

  Linear &add(const Linear &Other, const Integer &Factor);
  Linear operator+(const Linear &Other) const {
    return Linear(*this).add(Other, Integer(1));
  }
  Linear operator-(const Linear &Other) const {
    return Linear(*this).add(Other, Integer(-1));
  }
  Linear operator-() const { return Linear() - *this; }
  Linear operator*(const Integer &Factor) const {
    return Linear().add(*this, Factor);
  }
  bool operator==(const Linear &Other) const {
    return Constant == Other.Constant && Terms == Other.Terms;
  }
  bool isConstant() const { return Terms.empty(); }
};

/// The values that an atom can have anywhere.
struct Domain {
  Integer Min, Max;
  /// It is the residue plus a multiple of the stride.
  Integer Stride{1}, Residue{0};
};

/// The greatest value of a form, why it is no greater, and where it is reached.
struct Optimum {
  /// Nothing if the facts contradict each other.
  std::optional<Integer> Bound;
  /// These facts are enough to show the bound.
  SmallVector<const Linear *, 16> Reasons;
  struct Coordinate {
    Integer Floor;
    bool IsWhole;
  };
  /// Empty unless a corner was found that suits all facts.
  SmallDenseMap<Atom, Coordinate, 4> Corner;
};

class Solver {
public:
  /// A bound on \p Objective where none of \p Facts is negative. Returns
  /// nothing if they contradict each other. It may stop at any bound that is
  /// at most \p Enough.
  std::optional<Integer> maximize(ArrayRef<const Linear *> Facts,
                                  const Linear &Objective,
                                  std::optional<Integer> Enough);
  /// The same with its reasons, and by the facts that lead to \p Others too.
  Optimum explain(ArrayRef<const Linear *> Facts, const Linear &Objective,
                  std::optional<Integer> Enough, ArrayRef<Atom> Others);
  /// A bound that goes by the domains alone.
  Integer getCeiling(const Linear &Form) const;
  /// Those of \p Facts that lead to an atom of \p Form. Marks those atoms.
  SmallVector<const Linear *, 32> slice(ArrayRef<const Linear *> Facts,
                                        const Linear &Form,
                                        ArrayRef<Atom> Others = {},
                                        size_t MostAtoms = 40);
  ArrayRef<Atom> getSlice() const { return Slice; }
  /// The values of \p Form differ by multiples of this.
  Integer getStride(const Linear &Form) const;
  /// One of those values, if the bounds of its atoms are left aside.
  Integer getResidue(const Linear &Form) const;
  /// The same fact, as strict as integers allow.
  Linear sharpen(Linear Fact) const;

  std::vector<Domain> Domains;
  /// Grows with the time that is spent.
  uint64_t Work = 0;

private:
  std::optional<Integer> solve(SmallVectorImpl<const Linear *> &Relevant,
                               const Linear &Objective,
                               std::optional<Integer> Enough,
                               Optimum *Details = nullptr);

  /// By a hash of the question. Each run through a loop repeats most of them.
  DenseMap<std::pair<uint64_t, uint64_t>, std::optional<Integer>> Answers;
  SmallVector<Atom> Slice;
  /// For each atom, its place in the slice or -1.
  std::vector<int> Columns;
};

} // namespace llvm::bpf::prove

#endif // LLVM_LIB_TARGET_BPF_PROVE_LINEAR_H
