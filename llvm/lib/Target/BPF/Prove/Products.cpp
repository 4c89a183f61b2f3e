//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A product or a quotient of two variables is not linear, but it is once either
// is replaced by one of its bounds.
//
//===----------------------------------------------------------------------===//

#include "Prove/Interpreter.h"

using namespace llvm;
using namespace llvm::bpf::prove;

/// Adds what the bounds at \p At tell. Each fact is that the product of two
/// distances from a bound is not negative.
void Interpreter::boundProduct(Point *At, const Product &P) {
  Interval Lefts = getInterval(At, P.Left), Rights = getInterval(At, P.Right);
  for (auto [L, LeftSign] : {std::pair(Lefts.Min, 1), {Lefts.Max, -1}})
    for (auto [R, RightSign] : {std::pair(Rights.Min, 1), {Rights.Max, -1}}) {
      if (std::max(abs(Integer(L)), abs(Integer(R))) > LargestFactor)
        continue;
      int64_t Sign = LeftSign * RightSign;
      Linear Fact = ((Sign > 0 ? P.AtMost : P.AtLeast) - P.Right * L -
                     P.Left * R + Integer(L) * R) *
                    Sign;
      if (!Facts.isNonNegative(At, Fact))
        Facts.add(At, Fact);
    }
}

void Interpreter::noteProduct(const Product &P) {
  if (!IsThorough)
    return;
  boundProduct(Now, P);
  Products.push_back(P);
}

/// \p Condition has just been assumed.
void Interpreter::reviewProducts(Point *At, const Linear &Condition) {
  auto IsTested = [&](const Linear &Factor) {
    return any_of(make_first_range(Factor.Terms), [&](Atom A) {
      return is_contained(make_first_range(Condition.Terms), A);
    });
  };
  for (const Product &P : Products)
    if ((IsTested(P.Left) || IsTested(P.Right)) &&
        Dominators.dominates(P.Home, Block))
      boundProduct(At, P);
}

/// Nothing if the product may wrap.
std::optional<Linear> Interpreter::multiply(BinaryOperator &I) {
  if (!IsThorough)
    return std::nullopt;
  Linear X = getExact(Now, I.getOperand(0), /*IsSigned=*/false),
         Y = getExact(Now, I.getOperand(1), /*IsSigned=*/false);
  Integer MostX = Facts.getMax(Now, X).value_or(0),
          MostY = Facts.getMax(Now, Y).value_or(0);
  if (std::max(MostX, MostY) > LargestFactor ||
      MostX * MostY >=
          Integer::getPowerOfTwo(I.getType()->getIntegerBitWidth()))
    return std::nullopt;
  Linear Result = makeOpaque(I);
  noteProduct({X, Y, Result, Result, Block});
  return Result;
}
