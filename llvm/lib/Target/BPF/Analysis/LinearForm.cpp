//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Turns values and comparisons into linear inequalities for LLVM's solver.
//
//===----------------------------------------------------------------------===//

#include "Analysis/LinearForm.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ConstraintSystem.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

static constexpr unsigned MaxDepth = 8;
/// Solving is exponential, so only the nearest few facts take part.
static constexpr unsigned MaxFacts = 10, MaxComparisons = 24;
static constexpr unsigned WideBits = 128;

LinearForm &LinearForm::add(const LinearForm &Other, int64_t Factor) {
  Constant = Constant + uint64_t(Other.Constant) * Factor;
  for (auto [V, Scale] : Other.Terms)
    if (!(Terms[V] += uint64_t(Scale) * Factor))
      Terms.erase(V);
  return *this;
}

/// Whether \p Form is small enough to be scaled and added without overflow.
static bool isModest(const LinearForm &Form) {
  return isInt<34>(Form.Constant) &&
         all_of(Form.Terms, [](auto &Term) { return isInt<24>(Term.second); });
}

static ConstantRange widen(const ConstantRange &R, bool IsSigned) {
  return IsSigned ? R.signExtend(WideBits) : R.zeroExtend(WideBits);
}

static LinearForm getOpaque(Value *V) {
  unsigned Width =
      V->getType()->isIntegerTy() ? V->getType()->getIntegerBitWidth() : 64;
  return LinearForm(Variable(V, Width, false));
}

LinearForm LinearProver::getVariable(Value *V, bool IsSigned) {
  // Both readings of a value that is not negative are one variable.
  return LinearForm(
      Variable(V, V->getType()->getIntegerBitWidth(),
               IsSigned && !Truth.getRange(V, At).isAllNonNegative()));
}

ConstantRange LinearProver::getRange(Variable V) {
  if (!V.getValue()->getType()->isIntegerTy() || V.getWidth() > 64)
    return widen(ConstantRange::getFull(64), false);
  return widen(Truth.getLowBits(V.getValue(), V.getWidth(), At), V.isSigned());
}

ConstantRange LinearProver::getRange(const LinearForm &Form) {
  ConstantRange Sum(APInt(WideBits, Form.Constant, /*isSigned=*/true));
  for (auto [V, Scale] : Form.Terms)
    Sum = Sum.add(Scale == 1
                      ? getRange(V)
                      : getRange(V).smul_sat(APInt(WideBits, Scale, true)));
  return Sum;
}

/// Matches `X * XFactor + Y * YFactor`, where Y may be null.
static bool matchSum(Value *V, Value *&X, int64_t &XFactor, Value *&Y,
                     int64_t &YFactor) {
  const APInt *C;
  XFactor = YFactor = 1;
  if (match(V, m_AddLike(m_Value(X), m_Value(Y))))
    return true;
  YFactor = -1;
  if (match(V, m_Sub(m_Value(X), m_Value(Y))))
    return true;
  Y = nullptr;
  if (match(V, m_Mul(m_Value(X), m_APInt(C))) && C->isStrictlyPositive() &&
      C->ult(1 << 20))
    XFactor = C->getZExtValue();
  else if (match(V, m_Shl(m_Value(X), m_APInt(C))) && C->ult(20))
    XFactor = 1 << C->getZExtValue();
  else
    return false;
  return true;
}

LinearForm LinearProver::getModularForm(Value *V, unsigned Depth) {
  V = Truth.getOriginal(V, *At.Block->getParent());
  if (auto *C = dyn_cast<ConstantInt>(V))
    return C->getValue().sextOrTrunc(64).getSExtValue();
  if (Depth++ > MaxDepth)
    return getOpaque(V);

  Value *X, *Y;
  int64_t XFactor, YFactor;
  if ((X = getCopiedValue(V)) || match(V, m_PtrToInt(m_Value(X))) ||
      match(V, m_Trunc(m_Value(X))) ||
      (match(V, m_IntToPtr(m_Value(X))) && X->getType()->isIntegerTy(64)))
    return getModularForm(X, Depth);
  if (match(V, m_CombineOr(m_ZExtOrSExt(m_Value(X)), m_IntToPtr(m_Value(X)))) &&
      X->getType()->getIntegerBitWidth() < 64)
    return getExactForm(X, isa<SExtInst>(V), Depth);
  if (match(V, m_Not(m_Value(X))))
    return LinearForm(-1) - getModularForm(X, Depth);
  if (matchSum(V, X, XFactor, Y, YFactor)) {
    LinearForm Sum = LinearForm().add(getModularForm(X, Depth), XFactor);
    if (Y)
      Sum.add(getModularForm(Y, Depth), YFactor);
    // A sum of unknown numbers that was checked is of more use as a whole.
    if (!Y || isa<Constant>(Y) || getRange(Sum).getMinSignedBits() <= 32 ||
        Truth.getRange(V, At).isSizeLargerThan(INT32_MAX + 1ull) ||
        isa<SubOperator>(V))
      return Sum;
  }
  if (auto *GEP = dyn_cast<GEPOperator>(V)) {
    SmallMapVector<Value *, APInt, 4> Indices;
    APInt Offset(64, 0);
    if (GEP->collectOffset(At.Block->getDataLayout(), 64, Indices, Offset)) {
      LinearForm Sum = getModularForm(GEP->getPointerOperand(), Depth);
      for (auto &[Index, Scale] : Indices)
        Sum.add(Index->getType()->getIntegerBitWidth() < 64
                    ? getExactForm(Index, true, Depth)
                    : getModularForm(Index, Depth),
                Scale.getSExtValue());
      return Sum.add(Offset.getSExtValue());
    }
  }
  if (!V->getType()->isIntegerTy() || V->getType()->getIntegerBitWidth() > 64)
    return getOpaque(V);

  // A mask is how the optimizer writes the extension of a truncated value.
  const APInt *Mask;
  if (match(V, m_And(m_Value(X), m_LowBitMask(Mask))))
    if (std::optional<LinearForm> Low = getFormOfLowBits(
            getModularForm(X, Depth), Mask->countr_one(), false))
      return *Low;
  // Two shifts are its sign extension, and a constant may go between them.
  const APInt *Addend = nullptr;
  auto High = m_Shl(m_Value(X), m_SpecificInt(32));
  if (V->getType()->isIntegerTy(64) &&
      match(V, m_AShr(m_CombineOr(High, m_Add(High, m_APInt(Addend))),
                      m_SpecificInt(32))))
    if (std::optional<LinearForm> Low =
            getFormOfLowBits(getModularForm(X, Depth).add(
                                 Addend ? Addend->getSExtValue() >> 32 : 0),
                             32, true))
      return *Low;
  ConstantRange Known = Truth.getRange(V, At);
  return getVariable(V, Known.isWrappedSet() && !Known.isSignWrappedSet());
}

/// Whether \p Form is always a number of \p Width bits.
bool LinearProver::fits(const LinearForm &Form, unsigned Width, bool IsSigned) {
  // Most forms are this simple, and wide ranges are slow.
  if (Form.isConstant())
    return IsSigned ? isIntN(Width, Form.Constant)
                    : Form.Constant >= 0 && isUIntN(Width, Form.Constant);
  if (auto [V, Scale] = Form.Terms.front();
      Form.Terms.size() == 1 && !Form.Constant && Scale == 1 &&
      V.isSigned() == IsSigned && V.getWidth() <= Width)
    return true;
  ConstantRange Room = widen(ConstantRange::getFull(Width), IsSigned);
  ConstantRange Range = getRange(Form);
  if (Room.contains(Range))
    return true;
  return !IsStatingFact && Form.Terms.size() > 1 &&
         Range.getSignedMax().sle(Room.getSignedMax()) && prove(Form, true);
}

/// A form that equals the \p Width low bits of \p Form, if there is a simple
/// one.
std::optional<LinearForm> LinearProver::getFormOfLowBits(const LinearForm &Form,
                                                         unsigned Width,
                                                         bool IsSigned) {
  if (!isModest(Form))
    return std::nullopt;
  if (fits(Form, Width, IsSigned))
    return Form;
  if (Width > 32)
    return std::nullopt;

  // Only low bits of each variable matter, and those may be better known.
  LinearForm Narrow(Form.Constant);
  for (auto [Whole, Scale] : Form.Terms) {
    Variable Best = Whole;
    for (unsigned Bits : {32, 16, 8}) {
      Variable Part(Whole.getValue(), Bits, false);
      if (Width <= Bits && Bits < Whole.getWidth() &&
          getRange(Part).isSizeStrictlySmallerThan(getRange(Best)))
        Best = Part;
    }
    Narrow.add(LinearForm(Best), Scale);
  }
  if (APInt Most = getRange(Narrow).getSignedMax();
      Most.isSignedIntN(34) && !IsSigned)
    Narrow.Constant -= Most.getSExtValue() & -(int64_t(1) << Width);
  if (fits(Narrow, Width, IsSigned))
    return Narrow;
  return std::nullopt;
}

LinearForm LinearProver::getExactForm(Value *V, bool IsSigned, unsigned Depth) {
  V = Truth.getOriginal(V, *At.Block->getParent());
  unsigned Width = V->getType()->getIntegerBitWidth();
  if (auto *C = dyn_cast<ConstantInt>(V)) {
    if (IsSigned || Width < 64 || !C->isNegative())
      return IsSigned ? C->getSExtValue() : int64_t(C->getZExtValue());
    return getOpaque(V);
  }
  if (Depth > MaxDepth)
    return getVariable(V, IsSigned);
  if (std::optional<LinearForm> Form =
          getFormOfLowBits(getModularForm(V, Depth), Width, IsSigned))
    return *Form;

  // The optimizer may have proved what the ranges do not show.
  Value *X, *Y;
  int64_t XFactor, YFactor;
  if (auto *Op = dyn_cast<OverflowingBinaryOperator>(V);
      Op && matchSum(V, X, XFactor, Y, YFactor)) {
    bool AsSigned =
        Op->hasNoSignedWrap() && (IsSigned || !Op->hasNoUnsignedWrap());
    if ((AsSigned || Op->hasNoUnsignedWrap()) &&
        (AsSigned == IsSigned || Truth.getRange(V, At).isAllNonNegative())) {
      LinearForm First = getExactForm(X, AsSigned, Depth + 2);
      LinearForm Second = Y ? getExactForm(Y, AsSigned, Depth + 2) : 0;
      if (isModest(First) && isModest(Second))
        return LinearForm().add(First, XFactor).add(Second, YFactor);
    }
  }
  return getVariable(V, IsSigned);
}

void LinearProver::addFact(Comparison C, SmallVectorImpl<LinearForm> &Facts) {
  auto *Ty = dyn_cast<IntegerType>(C.LHS->getType());
  if (!Ty || Ty->getBitWidth() > 64 || C.Predicate == CmpInst::ICMP_NE)
    return;
  if (ICmpInst::isGT(CmpInst::getStrictPredicate(C.Predicate)))
    C = C.swapped();
  bool IsSigned = CmpInst::isSigned(C.Predicate);
  SaveAndRestore Stating(IsStatingFact, true);
  LinearForm Low = getExactForm(C.LHS, IsSigned);
  LinearForm High = getExactForm(C.RHS, IsSigned);
  if (!isModest(Low) || !isModest(High))
    return;
  Facts.push_back(High - Low - CmpInst::isStrictPredicate(C.Predicate));
  if (C.Predicate == CmpInst::ICMP_EQ)
    Facts.push_back(Low - High);
}

ArrayRef<LinearForm> LinearProver::getFacts() {
  if (!KnownFacts) {
    KnownFacts.emplace();
    SmallVector<Comparison> Comparisons = findDominatingComparisons(
        At, Truth.getDominators(*At.Block->getParent()));
    for (const Comparison &C : ArrayRef(Comparisons).take_front(MaxComparisons))
      // What is said of a loaded value alone, its range says already.
      if (!isa<LoadInst>(C.LHS) || !isa<Constant>(C.RHS))
        addFact(C, *KnownFacts);
  }
  return *KnownFacts;
}

/// A loop that has been rotated tests the next value of its variable. The test
/// holds for the variable itself if it holds for the first value too.
void LinearProver::addInductionFacts(PHINode &Phi,
                                     SmallVectorImpl<LinearForm> &Facts) {
  if (Phi.getNumIncomingValues() != 2 || !Phi.getType()->isIntegerTy())
    return;
  const DominatorTree &DT = Truth.getDominators(*Phi.getFunction());
  Use *Start = &Phi.getOperandUse(0), *Next = &Phi.getOperandUse(1);
  if (DT.dominates(Phi.getParent(), Phi.getIncomingBlock(*Start)))
    std::swap(Start, Next);
  for (const Comparison &Written :
       findDominatingComparisons(Position::ofUse(*Next), DT))
    for (Comparison C : {Written, Written.swapped()}) {
      if (C.LHS != Next->get() || !DT.dominates(C.RHS, &Phi))
        continue;
      LinearProver OnEntry(Truth, Position::ofUse(*Start));
      SmallVector<LinearForm, 2> Goals;
      OnEntry.addFact({C.Predicate, *Start, C.RHS}, Goals);
      if (Goals.size() == 1 && OnEntry.prove(Goals.front(), false))
        addFact({C.Predicate, &Phi, C.RHS}, Facts);
    }
}

bool LinearProver::prove(const LinearForm &Form, bool UseInduction) {
  if (getRange(Form).isAllNonNegative())
    return true;
  if (Form.isConstant() || !isModest(Form))
    return false;
  if (solve(Form, UseInduction))
    return true;

  // A minimum is one operand or the other.
  SaveAndRestore Stating(IsStatingFact, true);
  for (auto [V, Scale] : Form.Terms)
    if (auto *Limit = dyn_cast<MinMaxIntrinsic>(V.getValue());
        Limit && getVariable(Limit, Limit->isSigned()).Terms.contains(V))
      return all_of(Limit->args(), [&, V = V, Scale = Scale](Value *Operand) {
        LinearForm Case =
            getExactForm(Operand, Limit->isSigned()) - LinearForm(V);
        LinearForm Goal = LinearForm(Form).add(Case, Scale);
        return getRange(Goal).isAllNonNegative() ||
               (!Goal.isConstant() && isModest(Goal) &&
                solve(Goal, UseInduction));
      });
  return false;
}

bool LinearProver::solve(const LinearForm &Form, bool UseInduction) {
  SmallVector<LinearForm, 0> Facts;
  SmallSetVector<Variable, 8> Variables;
  for (auto [V, Scale] : Form.Terms) {
    Variables.insert(V);
    if (auto *Phi = dyn_cast<PHINode>(V.getValue()); Phi && UseInduction)
      addInductionFacts(*Phi, Facts);
  }
  append_range(Facts, getFacts());

  // Take the facts that lead, directly or not, to the variables in question.
  SmallSetVector<const LinearForm *, MaxFacts> Chosen;
  for (unsigned Next = 0; Next != Variables.size(); ++Next)
    for (const LinearForm &Fact : Facts)
      if (Chosen.size() < MaxFacts && Fact.Terms.contains(Variables[Next]) &&
          Chosen.insert(&Fact))
        Variables.insert_range(make_first_range(Fact.Terms));
  if (Chosen.empty())
    return false;

  // A row says that its first entry is at least the sum of the others' terms.
  auto MakeRow = [&](const LinearForm &NonNegative) {
    SmallVector<int64_t, 8> Row{NonNegative.Constant};
    for (Variable V : Variables)
      Row.push_back(-NonNegative.Terms.lookup(V));
    return Row;
  };
  ConstraintSystem System;
  for (const LinearForm *Fact : Chosen)
    System.addVariableRow(MakeRow(*Fact));
  for (Variable V : Variables) {
    ConstantRange Known = getRange(V);
    if (APInt Min = Known.getSignedMin(); Min.isSignedIntN(34))
      System.addVariableRow(MakeRow(LinearForm(V) - Min.getSExtValue()));
    if (APInt Max = Known.getSignedMax(); Max.isSignedIntN(34))
      System.addVariableRow(
          MakeRow(LinearForm(Max.getSExtValue()) - LinearForm(V)));
  }
  return System.isConditionImplied(MakeRow(Form));
}
