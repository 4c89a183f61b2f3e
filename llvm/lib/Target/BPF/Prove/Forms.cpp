//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The forms of instructions. A flag such as `nsw`
// counts for nothing: a program that overflows is not safe for that.
//
//===----------------------------------------------------------------------===//

#include "CORE/Relocation.h"
#include "Expand/Queries.h"
#include "Kernel/Helpers.h"
#include "Kernel/Prototypes.h"
#include "Prove/Interpreter.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsBPF.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::prove;
using namespace llvm::PatternMatch;

static Integer toInteger(const APInt &Bits, bool IsSigned) {
  return IsSigned ? Bits.getSExtValue()
                  : Integer::fromUnsigned(Bits.getZExtValue());
}

static BasicBlock *getHome(const Value *V, BasicBlock *Current) {
  if (const auto *I = dyn_cast_or_null<Instruction>(V))
    return const_cast<BasicBlock *>(I->getParent());
  return isa_and_nonnull<Argument>(V) ? &Current->getParent()->getEntryBlock()
                                      : Current;
}

Linear Interpreter::defineAtom(const Value *Of, unsigned As,
                               const Domain &Values, const Value *Owner) {
  auto [Place, IsNew] = AtomsByRole.try_emplace({Of, As});
  if (IsNew) {
    Place->second = Facts.makeAtom(
        Of &&
        (As >= Quotient ? As < FirstCell
                        : As >= Wraps && !Of->getType()->isIntegerTy(64)));
    Atoms.emplace_back();
  }
  Atoms[Place->second] = {Of,  getHome(Of, Block),        Owner, Pass,
                          !Of, hash_value(Values.Min < 0)};
  Facts.getDomain(Place->second) = Values;
  return Linear::of(Place->second);
}

/// Which zero a pass finds, and what it knows of an array, depends on what it
/// can prove.
Linear Interpreter::defineCell(const Value *Of, unsigned Index,
                               const Value *Owner) {
  const Cell &C = Cells[Index];
  Linear Result = defineAtom(Of, FirstCell + Index, C.getDomain(), Owner);
  if (C.getBlank())
    Atoms[Result.Terms[0].first].Meaning = hash_value(Pass);
  return Result;
}

hash_code Interpreter::getMeaning(const Linear &Form) const {
  hash_code Sum = hash_value(Form.Constant);
  for (const auto &[A, Factor] : Form.Terms)
    Sum = hash_combine(Sum, A, Factor, Atoms[A].Meaning);
  return Sum;
}

Linear Interpreter::defineDerived(const Value *Of, unsigned As,
                                  const Domain &Values, const Linear &From) {
  Linear Result = defineAtom(Of, As, Values);
  Atoms[Result.Terms[0].first].Meaning = getMeaning(From);
  return Result;
}

static SimplifyQuery getQueryWithoutFlags(const Function &F) {
  return {F.getDataLayout(),     nullptr, nullptr, nullptr, /*CXTI=*/nullptr,
          /*UseInstrInfo=*/false};
}

// These are the promises that LLVM's known bits take in any case.
void prove::dropPromises(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    Value *X, *Y;
    if (match(&I, m_DisjointOr(m_Value(X), m_Value(Y))) &&
        !I.getType()->isIntegerTy(1) &&
        !haveNoCommonBitsSet(X, Y, getQueryWithoutFlags(F)))
      ReplaceInstWithInst(&I, BinaryOperator::CreateAdd(X, Y));
    else if (isa<ZExtInst, IntrinsicInst, LoadInst>(I) &&
             I.hasPoisonGeneratingAnnotations() &&
             !I.hasMetadata(LLVMContext::MD_noundef) &&
             !programUndefinedIfPoison(&I))
      I.dropPoisonGeneratingAnnotations();
  }
}

Domain Interpreter::getDomain(Value *V, bool IsSigned) const {
  if (Wanted.Lengths.contains(V))
    return {Integer(0), Integer(LongestPacket)};
  KnownBits Known =
      computeKnownBits(V, F.getDataLayout(), nullptr, nullptr, nullptr,
                       /*UseInstrInfo=*/isa<LoadInst>(V));
  if (Known.hasConflict())
    Known.resetAll();
  return {toInteger(IsSigned ? Known.getSignedMinValue() : Known.getMinValue(),
                    IsSigned),
          toInteger(IsSigned ? Known.getSignedMaxValue() : Known.getMaxValue(),
                    IsSigned),
          Integer::getPowerOfTwo(std::min(Known.countMinTrailingZeros(), 16u))};
}

bool prove::clearsLowestBit(const Value *Result, const Value *Number) {
  auto Same = m_Specific(Number);
  return match(Result, m_c_And(Same, m_CombineOr(m_Add(Same, m_AllOnes()),
                                                 m_Sub(Same, m_One()))));
}

/// Into digits or bits. Such a number may be any.
static bool isTakenApart(const Value *V) {
  return any_of(V->users(), [&](const User *U) {
    return (isa<FreezeInst>(U) && isTakenApart(U)) ||
           match(U, m_UDiv(m_Specific(V), m_Value())) ||
           match(U, m_LShr(m_Specific(V), m_Value())) || clearsLowestBit(U, V);
  });
}

/// What is known of strings is in terms of bytes without a sign.
static bool isLoadedByte(const Value *V) {
  const auto *Phi = dyn_cast<PHINode>(V);
  return V->getType()->isIntegerTy(8) &&
         (Phi ? any_of(Phi->operand_values(), IsaPred<LoadInst>)
              : isa<LoadInst>(V));
}

/// Positive if \p I treats its operands as signed, and negative if as unsigned.
static int voteOnSign(const Instruction &I) {
  if (const auto *Test = dyn_cast<ICmpInst>(&I))
    return Test->isSigned() - Test->isUnsigned();
  if (isa<OverflowingBinaryOperator>(I) && isa<BinaryOperator>(I))
    return I.hasNoSignedWrap() - I.hasNoUnsignedWrap();
  switch (I.getOpcode()) {
  case Instruction::SExt:
  case Instruction::SDiv:
  case Instruction::SRem:
    return 1;
  case Instruction::ZExt:
  case Instruction::UDiv:
  case Instruction::URem:
  case Instruction::LShr:
    return -1;
  default:
    return 0;
  }
}

/// The values that phis and selects connect were one variable of the source.
void Interpreter::findSignedVariables() {
  EquivalenceClasses<const Value *> Variables;
  for (Instruction &I : instructions(F))
    if (isa<PHINode, SelectInst>(I) && I.getType()->isIntegerTy(32))
      for (Value *Choice : getChoiceUses(I))
        if (!isa<Constant>(Choice))
          Variables.unionSets(&I, Choice);
  for (const auto *Variable : Variables) {
    int Votes = 0;
    for (const Value *V : Variables.members(*Variable))
      for (const User *U : V->users())
        Votes += voteOnSign(*cast<Instruction>(U));
    if (Votes > 0)
      for (const Value *V : Variables.members(*Variable))
        if (isa<PHINode, SelectInst>(V))
          MostlySigned.insert(V);
  }
}

/// Either reading is right. The one that its users have needs fewer wraps.
bool Interpreter::readsAsSigned(const Value *V) const {
  auto IsSigned = [](const User *U) {
    return isa<SExtInst>(U) ||
           (isa<ICmpInst>(U) && cast<ICmpInst>(U)->isSigned());
  };
  if (isa<Constant>(V) || isLoadedByte(V))
    return false;
  return MostlySigned.contains(V) ||
         (V->getType()->isIntegerTy(64) &&
          !(IsThorough && isa<PHINode>(V) && !Wanted.Offsets.contains(V) &&
            isTakenApart(V))) ||
         any_of(V->users(), [&](const User *U) {
           return IsSigned(U) || (isa<PHINode>(V) && isa<BinaryOperator>(U) &&
                                  any_of(U->users(), IsSigned));
         });
}

Linear Interpreter::getForm(Value *V) {
  if (const auto *Number = dyn_cast<ConstantInt>(V))
    return toInteger(Number->getValue(), Number->getBitWidth() > 1);
  if (auto Found = Forms.find(V); Found != Forms.end())
    return Found->second;
  // Two uses of an undefined value need not agree.
  if (isa<Constant>(V))
    return defineAtom(nullptr, Transients++, getDomain(V, true));
  return Forms[V] = defineAtom(V, Itself, getDomain(V, readsAsSigned(V)));
}

/// The least and the greatest number of periods by which \p Form is out of
/// range.
std::pair<Integer, Integer> Interpreter::countWraps(const Point *At,
                                                    const Linear &Form,
                                                    unsigned Width,
                                                    bool IsSigned) {
  Integer Period = Integer::getPowerOfTwo(Width);
  Linear Shifted = IsSigned ? Form + Integer::getPowerOfTwo(Width - 1) : Form;
  Integer Least = floorDiv(-Facts.getCeiling(-Shifted), Period),
          Most = floorDiv(Facts.getCeiling(Shifted), Period);
  if (Least < Most && Least != 0)
    Least = floorDiv(Facts.getMin(At, Shifted).value_or(0), Period);
  if (Least < Most)
    Most = floorDiv(Facts.getMax(At, Shifted).value_or(0), Period);
  return {Least, std::max(Least, Most)};
}

/// The count of wraps is an atom that dates from the definition of \p V, so
/// that all uses share it.
Linear Interpreter::unwrap(Value *V, bool IsSigned) {
  if (auto Found = Unwrapped.find({V, IsSigned}); Found != Unwrapped.end())
    return Found->second;
  unsigned Width = V->getType()->getIntegerBitWidth();
  Integer Period = Integer::getPowerOfTwo(Width);
  Point *Origin = Origins.lookup_or(V, Origins.at(&F));
  Linear Form = getForm(V);
  auto [Least, Most] = countWraps(Origin, Form, Width, IsSigned);
  if (Least == Most)
    return Unwrapped[{V, IsSigned}] = Form - Period * Least;
  // A factor of 2^64 would overflow the solver.
  if (Width == 64 && !isa<Constant>(V))
    return Unwrapped[{V, IsSigned}] =
               defineAtom(V, Wraps + IsSigned, getDomain(V, IsSigned));
  Integer Lowest = IsSigned ? -Integer::getPowerOfTwo(Width - 1) : 0;
  Linear Count = isa<Constant>(V)
                     ? defineAtom(nullptr, Transients++, {Least, Most})
                     : defineDerived(V, Wraps + IsSigned, {Least, Most}, Form);
  if (auto *I = dyn_cast<Instruction>(V))
    Divisions.push_back({Form - Lowest, Count, Period, I->getParent()});
  Form = Form - Count * Period;
  Facts.add(Origin, Form - Lowest);
  Facts.add(Origin, Linear(Lowest + Period - 1) - Form);
  return Unwrapped[{V, IsSigned}] = Form;
}

static Linear dropMultiples(Linear Form, Integer Period) {
  erase_if(Form.Terms, [&](const Linear::Term &T) {
    return floorDiv(T.second, Period) * Period == T.second;
  });
  return Form;
}

/// What \p V is if it is at most \p Limit without a sign, where that leaves
/// only one count of wraps.
std::optional<Linear> Interpreter::getBelow(Point *At, Value *V,
                                            const Linear &Limit) {
  Integer Period = Integer::getPowerOfTwo(V->getType()->getIntegerBitWidth());
  Linear Plain = dropMultiples(getForm(V), Period);
  Integer Most = floorDiv(Facts.getMax(At, Plain).value_or(0), Period);
  if (Facts.getMin(At, Plain - Limit) <= Period * (Most - 1))
    return std::nullopt;
  return Plain - Period * Most;
}

Linear Interpreter::getExact(Point *At, Value *V, bool IsSigned) {
  unsigned Width = V->getType()->getIntegerBitWidth();
  Integer Period = Integer::getPowerOfTwo(Width);
  Linear Form = getForm(V), Plain = dropMultiples(Form, Period);
  if (auto [Least, Most] = countWraps(At, Plain, Width, IsSigned);
      Least == Most)
    return Plain - Period * Least;
  Linear Shifted = IsSigned ? Plain + Integer::getPowerOfTwo(Width - 1) : Plain,
         Room = Linear(Period - 1) - Shifted;
  if (!IsSigned)
    suggest(Plain);
  if (IsThorough && !IsSigned && Width < 64)
    suggest(Room);
  if (IsThorough && isSure(At, Shifted) && isSure(At, Room))
    return Plain;
  if (!(Plain == Form))
    if (auto [Least, Most] = countWraps(At, Form, Width, IsSigned);
        Least == Most)
      return Form - Period * Least;
  return unwrap(V, IsSigned);
}

/// What an earlier pass has had to unwrap is unwrapped at once. Sums with it
/// then share the count, and loops can be bounded by it.
void Interpreter::define(Instruction &I, Linear Form) {
  bool IsWhole = Form.Terms.size() == 1 && Form.Terms[0].second == 1 &&
                 Form.Constant == 0 && !isa<TruncInst>(I);
  Forms[&I] = std::move(Form);
  Origins.try_emplace(&I, Now);
  for (bool IsSigned : {readsAsSigned(&I), !readsAsSigned(&I)})
    if (AtomsByRole.contains({&I, Wraps + IsSigned})) {
      Linear Exact = unwrap(&I, IsSigned);
      if (!std::exchange(IsWhole, true) && !I.getType()->isIntegerTy(64))
        Forms[&I] = std::move(Exact);
    }
}

/// Rounds down. Two quotients that must be equal, as when a bit-field is read
/// twice, get one atom: the solver would not see it of fractions.
Linear Interpreter::divide(const Value *Result, unsigned Index,
                           const Linear &Dividend, Integer Divisor) {
  Linear Rest = dropMultiples(Dividend, Divisor), Even = Dividend - Rest;
  Even.Constant = floorDiv(Rest.Constant, Divisor) * Divisor;
  Rest.Constant = Rest.Constant - Even.Constant;
  Integer Common = Divisor;
  for (const Linear::Term &T : Rest.Terms)
    Common = gcd(Common, abs(T.second));
  auto Shrink = [](Linear &Form, Integer By) {
    Form.Constant = floorDiv(Form.Constant, By);
    for (Linear::Term &T : Form.Terms)
      T.second = floorDiv(T.second, By);
  };
  Shrink(Even, Divisor);
  Shrink(Rest, Common);
  Divisor = floorDiv(Divisor, Common);
  if (Rest.isConstant())
    return Even;
  for (const Division &Earlier : Divisions)
    if (Earlier.Divisor == Divisor && Earlier.Dividend == Rest &&
        Dominators.dominates(Earlier.Home, Block))
      return Even + Earlier.Whole;
  Integer Least = floorDiv(Facts.getMin(Now, Rest).value_or(0), Divisor),
          Most = floorDiv(Facts.getMax(Now, Rest).value_or(0), Divisor);
  if (Least >= Most)
    return Even + Least;
  Linear Whole = defineDerived(Result, Quotient + Index, {Least, Most}, Rest);
  Facts.add(Now, Rest - Whole * Divisor);
  Facts.add(Now, Whole * Divisor - Rest + (Divisor - 1));
  Divisions.push_back({Rest, Whole, Divisor, Block});
  return Even + Whole;
}

/// The optimizer tests `(x + 1) % m` for zero as `x % m` for `m - 1`.
bool Interpreter::assumeForRemainders(Point *At, const Linear &Gap,
                                      bool IsZero) {
  if (Gap.isConstant())
    return true;
  for (const Division &D : Divisions) {
    if (!Dominators.dominates(D.Home, Block))
      continue;
    Linear Remainder = D.Dividend - D.Whole * D.Divisor;
    Linear Apart = dropMultiples(Remainder - Gap, D.Divisor);
    if (!Apart.isConstant() || Remainder.Terms == Gap.Terms ||
        !Facts.isNonNegative(At, Gap + (D.Divisor - 1)) ||
        !Facts.isNonNegative(At, -Gap + (D.Divisor - 1)))
      continue;
    Linear Same = Remainder - Apart.Constant +
                  floorDiv(Apart.Constant, D.Divisor) * D.Divisor;
    if (IsZero ? !Facts.assume(At, Same) || !Facts.assume(At, -Same)
               : !Facts.assumeNonZero(At, Same))
      return false;
  }
  return true;
}

Linear Interpreter::makeOpaque(Instruction &I, bool IsSigned) {
  return defineAtom(&I, Itself, getDomain(&I, IsSigned));
}

Linear Interpreter::evaluateAnd(BinaryOperator &I) {
  Linear Rest = makeOpaque(I);
  for (Value *Operand : I.operand_values())
    Facts.add(Now, getExact(Now, Operand, false) - Rest);
  // The lowest bit that is set.
  if (Value *X; match(&I, m_c_And(m_Value(X), m_Neg(m_Deferred(X)))) &&
                isSure(getExact(Now, X, false) - 1))
    Facts.add(Now, Rest - 1);
  return Rest;
}

/// Relates the result of \p I to its operands, where it has no form.
std::optional<Linear> Interpreter::boundBits(BinaryOperator &I) {
  if (!IsThorough ||
      !is_contained({Instruction::Or, Instruction::Xor, Instruction::LShr},
                    I.getOpcode()))
    return std::nullopt;
  Linear X = getExact(Now, I.getOperand(0), false),
         Y = getExact(Now, I.getOperand(1), false);
  if (std::max(Facts.getMax(Now, X), Facts.getMax(Now, Y)) > Integer(INT32_MAX))
    return std::nullopt;
  std::optional<Linear> Ranged = evaluateRanges(I);
  Linear Result = Ranged ? *Ranged : makeOpaque(I);
  if (Facts.getCeiling(-Result) > 0)
    return Result;
  Facts.add(Now, (I.getOpcode() == Instruction::LShr ? X : X + Y) - Result);
  if (I.getOpcode() == Instruction::Or)
    for (const Linear &Operand : {X, Y})
      Facts.add(Now, Result - Operand);
  return Result;
}

std::optional<Linear> Interpreter::evaluateBits(BinaryOperator &I) {
  Value *X = I.getOperand(0), *Y = I.getOperand(1);
  unsigned Width = I.getType()->getIntegerBitWidth(), Low, Length;
  const APInt *C = nullptr;
  match(Y, m_APInt(C));
  switch (I.getOpcode()) {
  case Instruction::Or:
    if (haveNoCommonBitsSet(X, Y, getQueryWithoutFlags(F)))
      return getForm(X) + getForm(Y);
    return std::nullopt;
  case Instruction::Xor:
    if (C && C->isAllOnes())
      return -getForm(X) - 1;
    if (C && C->isMask() &&
        Facts.isNonNegative(Now, getForm(Y) - getExact(Now, X, false)) &&
        !C->isNegative())
      return getForm(Y) - getForm(X);
    return std::nullopt;
  case Instruction::And:
    if (C && C->isShiftedMask(Low, Length)) {
      // Low bits are the same however often a number has wrapped.
      Linear Whole = Width == 64 && Low + Length < Width
                         ? getForm(X)
                         : getExact(Now, X, false);
      Linear Rest = divide(&I, 0, Whole, Integer::getPowerOfTwo(Low)) *
                    Integer::getPowerOfTwo(Low);
      Integer Beyond = Integer::getPowerOfTwo(Low + Length);
      if (Low + Length < Width)
        Rest = Rest - divide(&I, 1, Whole, Beyond) * Beyond;
      Facts.add(Now, Rest);
      Facts.add(Now, Linear(toInteger(*C, false)) - Rest);
      return Rest;
    }
    return evaluateAnd(I);
  case Instruction::Shl:
  case Instruction::LShr:
  case Instruction::AShr:
    if (!C || C->uge(Width))
      return std::nullopt;
    if (I.getOpcode() == Instruction::Shl && C->ugt(33))
      return std::nullopt;
    if (I.getOpcode() == Instruction::Shl)
      return getForm(X) * Integer::getPowerOfTwo(C->getZExtValue());
    return divide(&I, 0, getExact(Now, X, I.getOpcode() == Instruction::AShr),
                  Integer::getPowerOfTwo(C->getZExtValue()));
  default:
    return std::nullopt;
  }
}

std::optional<Linear> Interpreter::evaluateArithmetic(BinaryOperator &I) {
  Linear X = getForm(I.getOperand(0)), Y = getForm(I.getOperand(1));
  switch (I.getOpcode()) {
  case Instruction::Add:
    return X + Y;
  case Instruction::Sub:
    return X - Y;
  case Instruction::Mul:
    if (std::max(Facts.getCeiling(X), Facts.getCeiling(-X)) >
            Integer::getPowerOfTwo(66) ||
        abs(Y.Constant) > Integer::getPowerOfTwo(33))
      return std::nullopt;
    if (Y.isConstant() || X.isConstant())
      return Y.isConstant() ? X * Y.Constant : Y * X.Constant;
    return multiply(I);
  case Instruction::UDiv:
  case Instruction::URem:
  case Instruction::SDiv:
  case Instruction::SRem:
    break;
  default:
    return evaluateBits(I);
  }
  bool IsSigned =
      I.getOpcode() == Instruction::SDiv || I.getOpcode() == Instruction::SRem;
  bool IsRemainder =
      I.getOpcode() == Instruction::URem || I.getOpcode() == Instruction::SRem;
  X = getExact(Now, I.getOperand(0), IsSigned);
  Y = getExact(Now, I.getOperand(1), IsSigned);
  if (Y.isConstant() && Y.Constant > 0 && Y.Constant < LongestPacket &&
      !Facts.isNonNegative(Now, X)) {
    Linear Whole = divide(&I, 0, X, Y.Constant),
           Up = divide(&I, 1, X + Y - 1, Y.Constant);
    SmallVector<std::pair<Point *, Linear>, 2> Choices;
    for (const auto &[Side, Rounded] :
         {std::pair(X, Whole), std::pair(-X - 1, Up)})
      if (Point *At = Facts.extend(Now); Facts.assume(At, Side))
        Choices.push_back(
            {At, IsRemainder ? X - Rounded * Y.Constant : Rounded});
    return choose(I, Choices, IsSigned);
  }
  if (!Facts.isNonNegative(Now, X) || !Facts.isNonNegative(Now, Y - 1))
    return std::nullopt;
  if (Y.isConstant()) {
    Linear Whole = divide(&I, 0, X, Y.Constant);
    return IsRemainder ? X - Whole * Y.Constant : Whole;
  }
  Linear Result = makeOpaque(I);
  Facts.add(Now, X - Result);
  if (IsRemainder) {
    Facts.add(Now, Y - Result - 1);
    return Result;
  }
  if (Integer Most = Facts.getMax(Now, Y).value_or(1); Most <= LargestFactor)
    Facts.add(Now, (Result + 1) * Most - X - 1);
  noteProduct({Result, Y, X - Y + 1, X, Block});
  return Result;
}

/// A helper copies only within the packet. Many a loop ends when one fails.
Linear Interpreter::evaluateCopy(CallBase &Call) {
  Linear Offset = getExact(Now, Call.getArgOperand(1), false),
         Size = getExact(Now, Call.getArgOperand(3), false),
         Room = Linear(LongestPacket) - Offset;
  // An empty copy may be skipped.
  if (Instruction *Length = Wanted.WholeLength;
      Relevant.contains(Length) && Dominators.dominates(Length, &Call) &&
      Facts.isNonNegative(Now, Size - 1))
    Room = getForm(Length) - Offset - Size;
  Linear Error = defineAtom(&Call, Quotient, {-MaxError, -1});
  SmallVector<std::pair<Point *, Linear>, 2> Choices = {{Now, Error}};
  if (Point *Success = Facts.extend(Now); Facts.assume(Success, Room))
    Choices.push_back({Success, 0});
  return choose(Call, Choices, /*IsSigned=*/true);
}

std::optional<Linear> Interpreter::evaluateCall(CallBase &Call) {
  auto Pick = [&](CmpInst::Predicate Test, bool Subtracts) {
    bool IsSigned = CmpInst::isSigned(Test);
    Linear X = getExact(Now, Call.getArgOperand(0), IsSigned),
           Y = getExact(Now, Call.getArgOperand(1), IsSigned);
    Linear Lead = ICmpInst::isGT(Test) ? X - Y : Y - X;
    SmallVector<std::pair<Point *, Linear>, 2> Choices;
    if (Point *First = Facts.extend(Now); Facts.assume(First, Lead - 1))
      Choices.push_back({First, Subtracts ? X - Y : X});
    if (Point *Second = Facts.extend(Now); Facts.assume(Second, -Lead))
      Choices.push_back({Second, Subtracts ? Linear() : Y});
    return choose(Call, Choices, IsSigned);
  };
  if (const auto *Extreme = dyn_cast<MinMaxIntrinsic>(&Call))
    return Pick(Extreme->getPredicate(), false);
  if (Call.getIntrinsicID() == Intrinsic::usub_sat)
    return Pick(CmpInst::ICMP_UGT, true);
  // The optimizer moves a test for zero to the other side of a swap.
  if (unsigned Width = Call.getType()->getIntegerBitWidth();
      Call.getIntrinsicID() == Intrinsic::bswap && Width <= 32) {
    Linear Before = getExact(Now, Call.getArgOperand(0), false),
           After = makeOpaque(Call);
    Facts.add(Now, Before * Integer::getPowerOfTwo(Width - 8) - After);
    Facts.add(Now, After * Integer::getPowerOfTwo(Width - 8) - Before);
    equateRepeat({&Call, nullptr, Before, After});
    return After;
  }
  if (Call.getIntrinsicID() == Intrinsic::bpf_passthrough)
    return getForm(Call.getArgOperand(1));

  std::optional<unsigned> Id = getHelperNumber(Call);
  if (Id &&
      is_contained({SkbLoadBytes, SkbStoreBytes, XdpLoadBytes, XdpStoreBytes},
                   *Id) &&
      Call.arg_size() > 3 && isFollowed(Call.getArgOperand(1)) &&
      isFollowed(Call.getArgOperand(3)))
    return evaluateCopy(Call);
  const HelperPrototype *Helper =
      Id ? getPrototype(*Id, {}, NewestKernel) : nullptr;
  if (!Helper || !Helper->has(HelperPrototype::ResultBoundedBySize) ||
      getSizeArguments(Call).empty())
    return std::nullopt;
  Linear Length = makeOpaque(Call, /*IsSigned=*/true);
  Value *Size = Call.getArgOperand(getSizeArguments(Call).back().Index);
  Facts.add(Now, getExact(Now, Size, false) - Length);
  Facts.add(Now, Length + MaxError);
  return Length;
}

static CallBase *asCallOf(Value *V, StringRef Name) {
  auto *Call = dyn_cast<CallBase>(V);
  return Call && Call->getCalledOperand()->getName() == Name ? Call : nullptr;
}

/// What bpf_iter_num_next() points to lies between the iterator's ends.
std::optional<Linear> Interpreter::evaluateIteratorElement(LoadInst &Load) {
  Value *Pointer = Load.getPointerOperand();
  SmallVector<Value *, 2> Sources = {Pointer};
  if (auto *Phi = dyn_cast<PHINode>(Pointer))
    Sources.assign(Phi->value_op_begin(), Phi->value_op_end());
  CallBase *First = asCallOf(Sources[0], "bpf_iter_num_next");
  if (!First || First->arg_empty() || !Load.getType()->isIntegerTy(32) ||
      !isa<AllocaInst>(First->getArgOperand(0)) ||
      !all_of(Sources, [&](Value *Source) {
        CallBase *Next = asCallOf(Source, "bpf_iter_num_next");
        return Next && Next->getOperand(0) == First->getOperand(0);
      }))
    return std::nullopt;
  CallBase *Start = nullptr;
  for (User *U : First->getArgOperand(0)->users())
    if (CallBase *New = asCallOf(U, "bpf_iter_num_new"))
      if (std::exchange(Start, New) || New->arg_size() != 3 ||
          !Dominators.dominates(New, &Load))
        return std::nullopt;
  if (!Start)
    return std::nullopt;
  Linear Element = makeOpaque(Load, /*IsSigned=*/true);
  Facts.add(Now, Element - getExact(Now, Start->getArgOperand(1), true));
  Facts.add(Now, getExact(Now, Start->getArgOperand(2), true) - Element - 1);
  return Element;
}

/// What is not linear still has the bounds that those of its operands give.
std::optional<Linear> Interpreter::evaluateRanges(Instruction &I) {
  const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I);
  if (Intrinsic
          ? !ConstantRange::isIntrinsicSupported(Intrinsic->getIntrinsicID())
          : !isa<BinaryOperator>(I))
    return std::nullopt;
  SmallVector<ConstantRange, 2> Ranges;
  for (Value *Operand : Intrinsic ? Intrinsic->args() : I.operands()) {
    unsigned Width = Operand->getType()->getIntegerBitWidth();
    Linear Form = getForm(Operand);
    Integer Least = Facts.getMin(Now, Form).value_or(0),
            Most = Facts.getMax(Now, Form).value_or(0);
    auto Cut = [&](Integer Bound) {
      return APInt(64, int64_t(Bound)).trunc(Width);
    };
    Ranges.push_back(Most - Least < Integer::getPowerOfTwo(Width)
                         ? ConstantRange::getNonEmpty(Cut(Least), Cut(Most + 1))
                         : ConstantRange::getFull(Width));
  }
  ConstantRange Range =
      Intrinsic
          ? ConstantRange::intrinsic(Intrinsic->getIntrinsicID(), Ranges)
          : Ranges[0].binaryOp(cast<BinaryOperator>(I).getOpcode(), Ranges[1]);
  if (Range.isEmptySet() || Range.isFullSet())
    return std::nullopt;
  bool IsSigned = Range.isWrappedSet();
  Linear Result = makeOpaque(I, IsSigned);
  Facts.add(Now, Result - toInteger(IsSigned ? Range.getSignedMin()
                                             : Range.getUnsignedMin(),
                                    IsSigned));
  Facts.add(Now, -Result + toInteger(IsSigned ? Range.getSignedMax()
                                              : Range.getUnsignedMax(),
                                     IsSigned));
  return Result;
}

/// For a `select`, or for \p Condition as a number.
Linear Interpreter::evaluateChoice(Instruction &I, Value *Condition) {
  bool IsSigned = isa<SExtInst>(I) || readsAsSigned(&I),
       IsNumber = !isa<SelectInst>(I) || Condition == &I;
  int True = isa<SExtInst>(I) || (IsSigned && Condition == &I) ? -1 : 1;
  SmallVector<std::pair<Point *, Linear>, 2> Choices;
  for (bool Holds : {true, false})
    if (Point *At = Facts.extend(Now); assume(At, Condition, Holds))
      Choices.push_back(
          {At, IsNumber ? Linear(Holds ? True : 0)
                        : getExact(At, I.getOperand(Holds ? 1 : 2), IsSigned)});
  return choose(I, Choices, IsSigned);
}

/// Whether \p I is a test whose outcome is carried to a later branch.
static bool isCarriedTest(Instruction &I) {
  return I.getType()->isIntegerTy(1) &&
         (isa<ICmpInst>(I) || match(&I, m_LogicalOp())) &&
         any_of(I.users(), IsaPred<PHINode>);
}

/// Gives a long sum an atom of its own, so that shapes with it stay short.
Linear Interpreter::abbreviate(Instruction &I, const Linear &Form) {
  constexpr size_t MostTerms = 12, FewTerms = 6;
  if (Form.Terms.size() <= (IsThorough ? FewTerms : MostTerms))
    return Form;
  bool IsSigned = readsAsSigned(&I);
  unsigned Width = I.getType()->getIntegerBitWidth();
  auto [Least, Most] = countWraps(Now, Form, Width, IsSigned);
  if (Least != Most)
    return Form.Terms.size() <= MostTerms ? Form : makeOpaque(I, IsSigned);
  Linear Name = makeOpaque(I, IsSigned),
         Exact = Form - Integer::getPowerOfTwo(Width) * Least;
  Facts.add(Now, Name - Exact);
  Facts.add(Now, Exact - Name);
  return Name;
}

Linear Interpreter::evaluate(Instruction &I) {
  std::optional<Linear> Form;
  Value *First = I.getNumOperands() ? I.getOperand(0) : nullptr;
  if (Wanted.Lengths.contains(&I) ||
      (First && First->getType()->isIntegerTy() && !isFollowed(First)))
    return makeOpaque(I);
  if (IsThorough && isCarriedTest(I))
    return evaluateChoice(I, &I);
  if (auto *Operation = dyn_cast<BinaryOperator>(&I)) {
    if (!I.getType()->isIntegerTy(1))
      Form = evaluateArithmetic(*Operation);
    if (!Form && !I.getType()->isIntegerTy(1))
      Form = boundBits(*Operation);
  } else if (isa<TruncInst, FreezeInst>(I)) {
    Form = getForm(First);
  } else if (isa<SelectInst>(I) ||
             (isa<ZExtInst, SExtInst>(I) && First->getType()->isIntegerTy(1))) {
    if (I.getType()->isIntegerTy(1))
      return makeOpaque(I);
    Form = evaluateChoice(I, First);
  } else if (isa<ZExtInst, SExtInst>(I)) {
    Form = getExact(Now, First, isa<SExtInst>(I));
  } else if (auto *Call = dyn_cast<CallBase>(&I)) {
    Form = evaluateCall(*Call);
  } else if (isa<LoadInst>(I) && isRelocationGlobal(First)) {
    // The guards allow for a field that the loader moves, or refuse it. They do
    // not for an offset that the program takes as a number, which has 32 bits.
    std::optional<Relocation> Field =
        readRelocation(*cast<GlobalVariable>(First));
    if (Field && Field->Kind == BTF::FIELD_BYTE_OFFSET &&
        I.getType()->isIntegerTy(64))
      Form = Linear(int64_t(Field->Value));
  } else if (auto *Load = dyn_cast<LoadInst>(&I)) {
    Form = evaluateIteratorElement(*Load);
  }
  if (!Form)
    Form = evaluateRanges(I);
  if (Form && I.getType()->isIntegerTy(64) &&
      Facts.getCeiling(*Form) + Facts.getCeiling(-*Form) >
          Integer::getPowerOfTwo(64) &&
      Facts.getMax(Now, *Form).value_or(0) -
              Facts.getMin(Now, *Form).value_or(0) >
          Integer::getPowerOfTwo(64) + Integer::getPowerOfTwo(63))
    Form.reset();
  // A part of a wide number gets an atom of its own, which can be scaled.
  if (Form &&
      (isa<ZExtInst, SExtInst>(I) ||
       match(&I, m_And(m_Value(), m_LowBitMask()))) &&
      any_of(Form->Terms, [&](const Linear::Term &T) {
        return abs(T.second) == Integer::getPowerOfTwo(32) &&
               Facts.getCeiling(Linear::of(T.first)) >= LongestPacket;
      })) {
    Linear Part = makeOpaque(I, isa<SExtInst>(I));
    Facts.add(Now, Part - *Form);
    Facts.add(Now, *Form - Part);
    return Part;
  }
  // A hash, say. It tells nothing, and its factors would grow without end.
  auto IsHuge = [&](const Linear::Term &T) {
    return abs(T.second) >
           Integer::getPowerOfTwo(
               Facts.getCeiling(Linear::of(T.first)) < LongestPacket ? 70 : 33);
  };
  if (!Form || any_of(Form->Terms, IsHuge) ||
      abs(Form->Constant) >= Integer::getPowerOfTwo(80))
    return makeOpaque(I, readsAsSigned(&I));
  return abbreviate(I, *Form);
}
