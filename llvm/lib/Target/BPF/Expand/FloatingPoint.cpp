//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Replaces every floating-point operation by integer arithmetic.
//
// Values keep their types: instruction selection moves them as integers. A long
// operation that the module needs more than once becomes a static function.
//
//===----------------------------------------------------------------------===//

#include "Compat/IR.h"
#include "Expand/Expansions.h"
#include "Expand/Functions.h"
#include "Expand/Queries.h"
#include "Expand/SoftFloat.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/CodeGen/ExpandReductions.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::bpf;

static bool isLibraryCall(const Instruction &I, StringRef Name,
                          unsigned NumOperands) {
  const auto *Call = dyn_cast<CallInst>(&I);
  if (!Call || Call->arg_size() != NumOperands ||
      any_of(Call->args(),
             [&](Value *V) { return V->getType() != I.getType(); }))
    return false;
  StringRef Callee = getLibraryRoutine(*Call);
  return Callee.consume_front(Name) &&
         (I.getType()->isFloatTy() ? Callee == "f"
                                   : Callee.empty() || Callee == "l");
}

bool bpf::isFloatingPointOperation(const Instruction &I) {
  if (isa<UnaryOperator, BinaryOperator>(I))
    return I.getType()->isFPOrFPVectorTy();
  if (isa<FCmpInst, FPExtInst, FPTruncInst, FPToSIInst, FPToUIInst, SIToFPInst,
          UIToFPInst>(I))
    return true;
  const auto *Call = dyn_cast<CallInst>(&I);
  if (!Call)
    return false;
  if (!isa<IntrinsicInst>(Call))
    return I.getType()->isFloatingPointTy() &&
           (isLibraryCall(I, "sqrt", 1) || isLibraryCall(I, "fmod", 2));
  return !Call->getCalledFunction()->isTargetIntrinsic() &&
         Call->getIntrinsicID() != Intrinsic::fake_use &&
         any_of(Call->getFunctionType()->subtypes(),
                [](Type *Ty) { return Ty->isFPOrFPVectorTy(); });
}

static bool hasSupportedTypes(const Instruction &I) {
  auto IsSupported = [](const Value *V) {
    return !V->getType()->isVectorTy() && (!V->getType()->isFloatingPointTy() ||
                                           SoftFloat::supports(V->getType()));
  };
  return IsSupported(&I) && all_of(I.operands(), IsSupported);
}

static Intrinsic::ID getIntrinsicID(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic;
}

static Word toWord(IRBuilderBase &B, Value *V) {
  Type *Bits = B.getIntNTy(V->getType()->getPrimitiveSizeInBits());
  return {B, B.CreateZExt(B.CreateBitCast(V, Bits), B.getInt64Ty())};
}

static Value *fromWord(Word X, Type *Ty) {
  IRBuilderBase &B = X.getBuilder();
  Type *Bits = B.getIntNTy(Ty->getPrimitiveSizeInBits());
  return B.CreateBitCast(B.CreateTrunc(X.get(), Bits), Ty);
}

static Value *createExtremum(IRBuilderBase &B, Value *X, Value *Y,
                             bool IsMinimum, bool PrefersNaN) {
  // Where the two are equal they can differ in the sign of a zero only.
  Word Left = toWord(B, X), Right = toWord(B, Y);
  Value *OfEquals =
      fromWord(IsMinimum ? Left | Right : Left & Right, X->getType());
  Value *IsFirst = IsMinimum ? B.CreateFCmpOLT(X, Y) : B.CreateFCmpOGT(X, Y);
  Value *Tested = PrefersNaN ? X : Y;
  IsFirst = B.CreateOr(IsFirst, B.CreateFCmpUNO(Tested, Tested));
  Value *Unequal = B.CreateSelect(IsFirst, X, Y);
  return B.CreateSelect(B.CreateFCmpOEQ(X, Y), OfEquals, Unequal);
}

static Value *createSaturatingConversion(IRBuilderBase &B, Value *X, Type *Ty,
                                         bool IsSigned) {
  Value *Result = IsSigned ? B.CreateFPToSI(X, Ty) : B.CreateFPToUI(X, Ty);
  unsigned Bits = Ty->getIntegerBitWidth();
  for (const auto &[Limit, Beyond] :
       {std::pair(APSInt::getMinValue(Bits, !IsSigned), CmpInst::FCMP_OLT),
        std::pair(APSInt::getMaxValue(Bits, !IsSigned), CmpInst::FCMP_OGT)}) {
    APFloat Last(X->getType()->getFltSemantics());
    Last.convertFromAPInt(Limit, IsSigned, APFloat::rmTowardZero);
    Result = B.CreateSelect(
        B.CreateFCmp(Beyond, X, ConstantFP::get(X->getType(), Last)),
        B.getInt(Limit), Result);
  }
  return B.CreateSelect(B.CreateFCmpUNO(X, X), B.getIntN(Bits, 0), Result);
}

/// Writes \p I in terms of the operations that SoftFloat has, or returns null.
static Value *decompose(Instruction &I) {
  IRBuilder<> B(&I);
  Type *Ty = I.getType();
  Value *X = I.getOperand(0);
  Value *Y = I.getNumOperands() > 1 ? I.getOperand(1) : nullptr;
  if (I.getOpcode() == Instruction::FSub)
    return B.CreateFAdd(X, B.CreateFNeg(Y));
  if (isLibraryCall(I, "sqrt", 1))
    return B.CreateUnaryIntrinsic(Intrinsic::sqrt, X);
  if (isLibraryCall(I, "fmod", 2))
    return B.CreateFRem(X, Y);
  switch (Intrinsic::ID ID = getIntrinsicID(I)) {
  case Intrinsic::fmuladd:
    return B.CreateFAdd(B.CreateFMul(X, Y), I.getOperand(2));
  case Intrinsic::canonicalize:
    return B.CreateFMul(X, ConstantFP::get(Ty, 1));
  case Intrinsic::arithmetic_fence:
    return X;
  case Intrinsic::minnum:
  case Intrinsic::minimumnum:
  case Intrinsic::minimum:
    return createExtremum(B, X, Y, true, ID == Intrinsic::minimum);
  case Intrinsic::maxnum:
  case Intrinsic::maximumnum:
  case Intrinsic::maximum:
    return createExtremum(B, X, Y, false, ID == Intrinsic::maximum);
  case Intrinsic::lround:
  case Intrinsic::llround:
    return B.CreateFPToSI(B.CreateUnaryIntrinsic(Intrinsic::round, X), Ty);
  case Intrinsic::lrint:
  case Intrinsic::llrint:
    return B.CreateFPToSI(B.CreateUnaryIntrinsic(Intrinsic::rint, X), Ty);
  case Intrinsic::fptosi_sat:
  case Intrinsic::fptoui_sat:
    return createSaturatingConversion(B, X, Ty, ID == Intrinsic::fptosi_sat);
  default:
    if (compat::convertsFromHalf(ID))
      return B.CreateFPExt(B.CreateBitCast(X, B.getHalfTy()), Ty);
    if (compat::convertsToHalf(ID))
      return B.CreateBitCast(B.CreateFPTrunc(X, B.getHalfTy()), Ty);
    return nullptr;
  }
}

/// The result of \p I if \p Operands were its operands, or null.
static Value *emitOperation(IRBuilderBase &B, const Instruction &I,
                            ArrayRef<Value *> Operands) {
  Type *Ty = I.getType();
  if (isa<SIToFPInst, UIToFPInst>(I))
    return fromWord(
        SoftFloat(Ty).fromInteger(B, Operands[0], isa<SIToFPInst>(I)), Ty);
  if (!Operands[0]->getType()->isFloatingPointTy())
    return nullptr;

  SoftFloat Format(Operands[0]->getType());
  Word X = toWord(B, Operands[0]);
  auto Y = [&] { return toWord(B, Operands[1]); };
  switch (I.getOpcode()) {
  case Instruction::FNeg:
    return fromWord(Format.negate(X), Ty);
  case Instruction::FAdd:
    return fromWord(Format.add(X, Y()), Ty);
  case Instruction::FMul:
    return fromWord(Format.multiply(X, Y()), Ty);
  case Instruction::FDiv:
    return fromWord(Format.divide(X, Y()), Ty);
  case Instruction::FRem:
    return fromWord(Format.remainder(X, Y()), Ty);
  case Instruction::FCmp:
    return Format.compare(cast<FCmpInst>(I).getPredicate(), X, Y());
  case Instruction::FPExt:
  case Instruction::FPTrunc:
    return fromWord(Format.convertTo(SoftFloat(Ty), X), Ty);
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    return Format.toInteger(X, Ty);
  }
  auto Round = [&](SoftFloat::Rounding Mode) {
    return fromWord(Format.roundToIntegral(X, Mode), Ty);
  };
  switch (getIntrinsicID(I)) {
  case Intrinsic::fabs:
    return fromWord(Format.magnitude(X), Ty);
  case Intrinsic::copysign:
    return fromWord(Format.copySign(X, Y()), Ty);
  case Intrinsic::sqrt:
    return fromWord(Format.squareRoot(X), Ty);
  case Intrinsic::is_fpclass:
    return Format.isInClass(
        X, FPClassTest(cast<ConstantInt>(Operands[1])->getZExtValue()));
  case Intrinsic::trunc:
    return Round(SoftFloat::Rounding::TowardZero);
  case Intrinsic::floor:
    return Round(SoftFloat::Rounding::Down);
  case Intrinsic::ceil:
    return Round(SoftFloat::Rounding::Up);
  case Intrinsic::round:
    return Round(SoftFloat::Rounding::TiesAway);
  case Intrinsic::rint:
  case Intrinsic::nearbyint:
  case Intrinsic::roundeven:
    return Round(SoftFloat::Rounding::TiesToEven);
  default:
    return nullptr;
  }
}

static SmallVector<Value *, 2> getOperands(Instruction &I) {
  auto *Call = dyn_cast<CallInst>(&I);
  return SmallVector<Value *, 2>(Call ? Call->args() : I.operands());
}

/// The name of the function that does \p I, or nothing if \p I is short.
static std::string getRoutineName(Instruction &I) {
  bool IsRoot = getIntrinsicID(I) == Intrinsic::sqrt;
  if (!IsRoot &&
      !isa<BinaryOperator, FPExtInst, FPTruncInst, SIToFPInst, UIToFPInst>(I))
    return "";
  Type *From = I.getOperand(0)->getType();
  if (From->getPrimitiveSizeInBits() > 64)
    return "";
  std::string Name;
  raw_string_ostream OS(Name);
  OS << "__bpf_" << (IsRoot ? "sqrt" : I.getOpcodeName()) << '_' << *From;
  if (From != I.getType())
    OS << '_' << *I.getType();
  return Name;
}

static Function *createOperationRoutine(Instruction &Model, StringRef Name) {
  Module &M = *Model.getModule();
  SmallVector<Type *, 2> Types;
  for (Value *Operand : getOperands(Model))
    Types.push_back(Operand->getType());
  Function *Routine =
      createRoutine(M, FunctionType::get(Model.getType(), Types, false), Name);
  Routine->setDoesNotAccessMemory();
  Routine->setWillReturn();

  IRBuilder<> B(&Routine->getEntryBlock());
  ReturnInst *Return = B.CreateRet(PoisonValue::get(Model.getType()));
  B.SetInsertPoint(Return);
  SmallVector<Value *, 2> Parameters(make_pointer_range(Routine->args()));
  Return->setOperand(0, emitOperation(B, Model, Parameters));
  describeRoutine(*Routine);
  return Routine;
}

/// Leaves \p F with basic operations on scalars, and returns those.
static SmallVector<Instruction *> prepare(Function &F,
                                          ExpansionContext &Context) {
  auto Find = [&] {
    return findInstructions<Instruction>(F, isFloatingPointOperation);
  };
  if (any_of(Find(), [](Instruction *I) { return !hasSupportedTypes(*I); })) {
    Context.run(ExpandReductionsPass(), F);
    Context.scalarize(F);
  }
  for (Instruction *I : Find())
    if (hasSupportedTypes(*I))
      if (Value *Simpler = decompose(*I))
        replaceInstruction(*I, Simpler);
  return Find();
}

bool bpf::expandFloatingPoint(Module &M, ExpansionContext &Context) {
  SmallVector<std::pair<Instruction *, std::string>> Operations;
  StringMap<unsigned> NumUses;
  bool Changed = false;
  for (Function &F : M) {
    if (none_of(instructions(F), isFloatingPointOperation))
      continue;
    Changed = true;
    bool MayCall = !mayHoldLock(F);
    for (Instruction *I : prepare(F, Context))
      if (hasSupportedTypes(*I) && !getOperands(*I).empty()) {
        Operations.emplace_back(I, MayCall ? getRoutineName(*I) : "");
        ++NumUses[Operations.back().second];
      }
  }

  StringMap<Function *> Routines;
  for (auto &[I, Name] : Operations) {
    IRBuilder<> B(I);
    Value *Result;
    if (Name.empty() || NumUses[Name] == 1) {
      Result = emitOperation(B, *I, getOperands(*I));
    } else {
      Function *&Routine = Routines[Name];
      if (!Routine)
        Routine = createOperationRoutine(*I, Name);
      Result = createRoutineCall(B, Routine, getOperands(*I));
    }
    if (Result)
      replaceInstruction(*I, Result);
  }
  return Changed;
}
