//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What holds at a point of a function, as inequalities between atoms. A point
// inherits all that holds at its dominator.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_PROVE_KNOWLEDGE_H
#define LLVM_LIB_TARGET_BPF_PROVE_KNOWLEDGE_H

#include "Prove/Linear.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <deque>

namespace llvm::bpf::prove {

struct Point;

/// One of the ways into a join.
struct Way {
  const Point *From;
  /// The values that it brings for the atoms of the join.
  SmallVector<std::pair<Atom, Linear>, 4> Brings;

  Linear substitute(const Linear &Form) const;
};

/// A load. Two of one family and from one place have one result.
struct Lookup {
  unsigned Family;
  Linear Place, Result;
};

struct Point {
  const Point *Before = nullptr;
  /// None of these is negative.
  std::vector<Linear> Facts;
  /// For a join other than the head of a loop.
  std::vector<Way> Ways;
  /// An atom that tells its ways apart, though they do not bring it.
  std::optional<Atom> Decisive = {};
  /// The forms that the join bounds.
  std::vector<Linear> Shapes = {};
  /// The joins before it that only one way can have come through.
  SmallVector<const Point *, 0> Settled = {};
  /// These are not zero, but may have either sign.
  SmallVector<Linear, 0> NonZeros = {};
  SmallVector<Lookup, 0> Lookups = {};
  /// The ways into joins before it that cannot have been taken.
  SmallVector<const Way *, 0> RuledOut = {};
  /// Whether a condition here has ruled out a way through some join.
  bool IsNarrowed = false;
};

class Knowledge {
public:
  /// Drops the points, but keeps the atoms.
  void clear() { Points.clear(); }
  Point *extend(const Point *Before) {
    return &Points.emplace_back(Point{Before, {}, {}});
  }
  /// A point at which the facts of one of \p Cases hold too. A later test
  /// of \p Decisive rules out those that it can.
  Point *branch(const Point *Before, ArrayRef<std::vector<Linear>> Cases,
                std::optional<Atom> Decisive = {});
  /// \p IsQuotient marks an atom of which it matters that it is whole.
  Atom makeAtom(bool IsQuotient);
  Domain &getDomain(Atom A) { return Math.Domains[A]; }
  Integer getCeiling(const Linear &Form) const { return Math.getCeiling(Form); }
  Integer getStride(const Linear &Form) const { return Math.getStride(Form); }
  Integer getResidue(const Linear &Form) const { return Math.getResidue(Form); }
  uint64_t getWork() const { return Math.Work; }

  /// Each returns nothing if the point cannot be reached. The search may end
  /// once the bound is at most \p Enough.
  std::optional<Integer> getMax(const Point *At, const Linear &Form,
                                std::optional<Integer> Enough = {});
  /// Over all of \p Ways, of what they make of \p Form.
  std::optional<Integer> getMax(ArrayRef<Way> Ways, const Linear &Form,
                                std::optional<Integer> Enough = {});
  std::optional<Integer> getMin(const Point *At, const Linear &Form) {
    std::optional<Integer> Max = getMax(At, -Form);
    return Max ? std::optional(-*Max) : std::nullopt;
  }
  bool isNonNegative(const Point *At, const Linear &Form) {
    return Math.getCeiling(-Form) <= 0 || getMax(At, -Form, 0) <= Integer(0);
  }
  /// These two are slower, and tell apart the ways through earlier joins.
  bool holdsOnAllWays(const Point *At, const Linear &Form,
                      bool IsPatient = false);
  /// Returns no less than \p Enough. A bound above \p Useful may be rough.
  std::optional<Integer> getMaxOnAllWays(ArrayRef<Way> Ways, const Linear &Form,
                                         std::optional<Integer> Enough,
                                         Integer Useful);

  void add(Point *At, const Linear &Fact) {
    // One that is this loose only slows the solver down.
    if (Fact.Constant < Integer::getPowerOfTwo(50) || Fact.Terms.size() == 1)
      At->Facts.push_back(Math.sharpen(Fact));
  }
  /// Adds a branch's condition. Returns false if it cannot hold.
  bool assume(Point *At, const Linear &Fact, unsigned Depth = 0);
  bool assumeNonZero(Point *At, const Linear &Form, unsigned Depth = 0);

  /// Bounds that each way into \p Join has found for itself.
  SmallVector<Linear, 2> findCommon(const Point &Join);

  /// Tells apart the ways through the joins after \p Limit that decide what
  /// \p Whole brings.
  std::vector<Way> unfold(const Way &Whole, const Point *Limit);

  /// Those that lead to an atom of \p Form.
  SmallVector<const Linear *, 32> getFacts(const Point *At,
                                           const Linear &Form) {
    return Math.slice(collect(At), Form);
  }

private:
  bool narrow(Point *At, const Linear &Form, bool IsNonZero, unsigned Depth);
  void adopt(Point *At, const Point &Join, ArrayRef<Way> Left);
  Point *enterCase(const Point &Join, const Way &W, ArrayRef<Linear> Since);
  SmallVector<const Linear *, 64> collect(const Point *At) const;
  bool roundQuotients(Point *At, const Linear &Near);

  Solver Math;
  std::vector<bool> AreQuotients;
  std::deque<Point> Points;
};

} // namespace llvm::bpf::prove

#endif // LLVM_LIB_TARGET_BPF_PROVE_KNOWLEDGE_H
