//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The facts that a branch adds. Each function returns false if they cannot
// hold.
//
//===----------------------------------------------------------------------===//

#include "Prove/Interpreter.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf::prove;
using namespace llvm::PatternMatch;

/// Leaves out the extensions of two bytes that are tested for equality, so that
/// the test tells of the bytes themselves.
static void stripExtensions(Value *&Left, Value *&Right) {
  Value *Byte, *Other;
  const APInt *Number;
  if (!match(Left, m_SExt(m_Value(Byte))) || !Byte->getType()->isIntegerTy(8))
    return;
  if (match(Right, m_APInt(Number)) && Number->isSignedIntN(8))
    Other = ConstantInt::get(Byte->getType(), Number->trunc(8));
  else if (!match(Right, m_SExt(m_Value(Other))) ||
           Other->getType() != Byte->getType())
    return;
  Left = Byte;
  Right = Other;
}

bool Interpreter::assume(Point *At, CmpInst::Predicate Test, Value *Left,
                         Value *Right) {
  bool IsSigned = CmpInst::isSigned(Test);
  if (CmpInst::isEquality(Test)) {
    stripExtensions(Left, Right);
    // Numbers that are less than a period apart are equal if their forms are.
    Linear Gap = getForm(Left) - getForm(Right);
    if (isa<ConstantInt>(Right))
      Gap = getExact(At, Left, readsAsSigned(Left)) -
            getExact(At, Right, readsAsSigned(Left));
    suggest(Gap);
    suggest(-Gap);
    noteEqualityTest(Gap);
    Integer Most =
        Integer::getPowerOfTwo(Left->getType()->getIntegerBitWidth()) - 1;
    if (!Facts.isNonNegative(At, Gap + Most) ||
        !Facts.isNonNegative(At, -Gap + Most))
      Gap = getExact(At, Left, false) - getExact(At, Right, false);
    bool IsZero = Test == CmpInst::ICMP_EQ;
    return (IsZero ? Facts.assume(At, Gap) && Facts.assume(At, -Gap)
                   : Facts.assumeNonZero(At, Gap)) &&
           assumeForRemainders(At, Gap, IsZero);
  }
  if (ICmpInst::isGT(Test) || ICmpInst::isGE(Test))
    std::swap(Left, Right);
  Linear Limit =
      getExact(At, Right, IsSigned) - CmpInst::isStrictPredicate(Test);
  std::optional<Linear> Below =
      IsSigned ? std::nullopt : getBelow(At, Left, Limit);
  Linear Lead = Limit - (Below ? *Below : getExact(At, Left, IsSigned));
  suggest(Lead);
  if ((Below && !Facts.isNonNegative(At, *Below) &&
       !Facts.assume(At, *Below)) ||
      !Facts.assume(At, Lead))
    return false;
  // Earlier tests without a sign have told only of another atom.
  if (auto Earlier = Unwrapped.find({Left, false});
      Below && Earlier != Unwrapped.end() && Left->getType()->isIntegerTy(64)) {
    Facts.add(At, Earlier->second - *Below);
    Facts.add(At, *Below - Earlier->second);
  }
  reviewProducts(At, Lead);
  return true;
}

bool Interpreter::assume(Point *At, Value *Condition, bool Holds,
                         unsigned Depth) {
  constexpr unsigned MostDepth = 8;
  Value *X, *Y;
  CmpPredicate Test;
  if (++Depth > MostDepth)
    return true;
  if (match(Condition, m_Not(m_Value(X))))
    return assume(At, X, !Holds, Depth);
  if (match(Condition, m_Freeze(m_Value(X))))
    return assume(At, X, Holds, Depth);
  if (match(Condition, m_ICmp(Test, m_Value(X), m_Value(Y))))
    return !isFollowed(X) || assume(At,
                                    Holds ? CmpInst::Predicate(Test)
                                          : CmpInst::getInversePredicate(Test),
                                    X, Y);
  bool IsAnd = match(Condition, m_LogicalAnd(m_Value(X), m_Value(Y)));
  if (!IsAnd && !match(Condition, m_LogicalOr(m_Value(X), m_Value(Y))))
    return assume(At, CmpInst::ICMP_EQ, Condition,
                  ConstantInt::getBool(F.getContext(), Holds));
  if (IsAnd == Holds)
    return assume(At, X, Holds, Depth) && assume(At, Y, Holds, Depth);

  // One of the two is enough. If one cannot hold, the other does.
  Point *Before = Facts.extend(nullptr);
  *Before = std::exchange(*At, {Before, {}, {}});
  for (Value *Part : {X, Y})
    if (Point *Case = Facts.extend(Before); assume(Case, Part, Holds, Depth))
      At->Ways.push_back({Case, {}});
  if (At->Ways.size() != 1)
    return !At->Ways.empty() &&
           all_of(Facts.findCommon(*At),
                  [&](const Linear &Fact) { return Facts.assume(At, Fact); });
  *At = {At->Ways[0].From, {}, {}};
  return true;
}

bool Interpreter::assumeCases(Point *At, SwitchInst &Switch, BasicBlock *To) {
  Value *Tested = Switch.getCondition();
  SmallVector<ConstantInt *> Cases;
  bool IsDefault = To == Switch.getDefaultDest();
  for (const auto &Case : Switch.cases())
    if ((Case.getCaseSuccessor() == To) != IsDefault)
      Cases.push_back(Case.getCaseValue());
  sort(Cases, [](ConstantInt *A, ConstantInt *B) {
    return A->getValue().ult(B->getValue());
  });
  if (IsDefault)
    return all_of(Cases, [&](ConstantInt *Other) {
      return assume(At, CmpInst::ICMP_NE, Tested, Other);
    });
  if (Cases.size() == 1)
    return assume(At, CmpInst::ICMP_EQ, Tested, Cases[0]);
  if (!assume(At, CmpInst::ICMP_ULE, Tested, Cases.back()) ||
      !assume(At, CmpInst::ICMP_UGE, Tested, Cases.front()))
    return false;
  constexpr size_t MostRuns = 6;
  std::vector<std::vector<Linear>> Runs;
  Linear Number = getExact(At, Tested, /*IsSigned=*/false);
  for (auto [Index, Case] : enumerate(Cases)) {
    Linear Above = Number - Integer::fromUnsigned(Case->getZExtValue());
    if (!Index || Case->getValue() != Cases[Index - 1]->getValue() + 1)
      Runs.push_back({Above, {}});
    Runs.back()[1] = -Above;
  }
  if (IsThorough && Runs.size() > 1 && Runs.size() <= MostRuns) {
    Point *Before = Facts.extend(nullptr);
    *Before = std::move(*At);
    *At = {Facts.branch(Before, Runs), {}, {}};
  }
  return true;
}
