//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Supplies the routines of <string.h>, which no loader can link, as loops.
//
// The verifier does not know where a string ends, so it follows a loop until
// that leaves the object, and then refuses the program. Where the object's size
// is known, the loop therefore also looks for its end, and there stops the
// program.
//
//===----------------------------------------------------------------------===//

#include "Analysis/ObjectExtent.h"
#include "Expand/Builders.h"
#include "Expand/Expansions.h"
#include "Expand/Queries.h"
#include "Expand/Stops.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LazyValueInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace llvm::bpf;

static bool endsInFlexibleArray(Type *Ty) {
  while (Ty->isStructTy() && Ty->getStructNumElements())
    Ty = Ty->subtypes().back();
  return Ty->isArrayTy() && !Ty->getArrayNumElements();
}

/// The size of the object that starts at \p Base, or zero if it is not known.
static uint64_t getObjectSize(const Value *Base, const DataLayout &DL) {
  if (const auto *Slot = dyn_cast<AllocaInst>(Base))
    return Slot->getAllocationSize(DL).value_or(TypeSize::getZero());
  if (const auto *Variable = dyn_cast<GlobalVariable>(Base))
    return Variable->getValueType()->isSized() &&
                   !(Variable->isDeclaration() &&
                     endsInFlexibleArray(Variable->getValueType()))
               ? DL.getTypeAllocSize(Variable->getValueType())
               : TypeSize::getZero();
  auto Extent = isa<CallBase>(Base) ? getObjectExtent(Base, DL) : std::nullopt;
  return Extent ? Extent->After : 0;
}

/// The most bytes, with the null, of a string that is a choice among constants.
/// UINT64_MAX for any other.
static uint64_t getConstantSize(Value *Pointer) {
  uint64_t Most = 0;
  for (Value *Choice : getChoices(Pointer)) {
    StringRef Text;
    if (!getConstantStringInfo(Choice, Text, /*TrimAtNul=*/false) ||
        !Text.contains('\0'))
      return UINT64_MAX;
    Most = std::max<uint64_t>(Most, Text.find('\0') + 1);
  }
  return Most;
}

namespace {
/// A string, as a position in the object that holds it.
class String {
public:
  /// The routine touches at most \p Reach bytes, whatever they hold.
  String(IRBuilderBase &B, Value *Pointer, uint64_t Reach,
         StopReason Reason = StopReason::UnterminatedString)
      : B(B), Base(Pointer), Reason(Reason) {
    uint64_t Smallest = UINT64_MAX;
    for (Value *Object : getChoices(stripOffsets(Pointer))) {
      uint64_t Own = getObjectSize(Object, B.GetInsertBlock()->getDataLayout());
      Size = std::max(Size, Own);
      Smallest = std::min(Smallest, Own);
      if (!Own) {
        Size = 0;
        break;
      }
    }
    if (Size) {
      Base = stripOffsets(Pointer);
      Start = emitOffsetFromBase(B, Pointer);
      KnownBits Known =
          computeKnownBits(Start, B.GetInsertBlock()->getDataLayout());
      MayOverrun =
          SaturatingAdd(Known.getMaxValue().getZExtValue(), Reach) > Smallest;
      MayOverrun &= Reason != StopReason::UnterminatedString ||
                    getConstantSize(Pointer) == UINT64_MAX;
    }
  }

  /// The address of the \p Needed bytes at \p Offset. Where they cannot lie
  /// outside the object, only the verifier sees an exit with \p Results.
  Value *at(LoopBuilder &Loop, Value *Offset, ArrayRef<Value *> Results,
            uint64_t Needed = 1) const {
    if (!Size)
      return B.CreatePtrAdd(Base, Offset);
    Value *Position = B.CreateAdd(Offset, Start);
    uint64_t End = Size - std::min(Size, Needed - 1);
    Value *IsOutside = B.CreateICmpUGE(Position, B.getInt64(End));
    if (MayOverrun)
      stopIf(B, IsOutside, Reason);
    else
      Loop.exitIf(IsOutside, Results);
    return B.CreatePtrAdd(Base, Position);
  }

private:
  IRBuilderBase &B;
  Value *Base, *Start = nullptr;
  uint64_t Size = 0;
  StopReason Reason;
  bool MayOverrun = false;
};

class RoutineBuilder {
public:
  /// \p Bound is the largest value of the routine's length, if it has one.
  RoutineBuilder(CallInst &Call, std::optional<uint64_t> Bound)
      : Call(Call), B(&Call) {
    if (!Bound)
      return;
    Value *Bytes = argument(Call.arg_size() - 1);
    // A search may have SIZE_MAX as its limit. No block is that long.
    StringRef Name = Call.getCalledFunction()->getName();
    if (*Bound > INT64_MAX && (Name.starts_with("st") || Name == "memchr"))
      Bytes =
          B.CreateSelect(B.CreateIsNeg(Bytes), B.getInt64(INT64_MAX), Bytes);
    else if (*Bound > INT64_MAX && (Name.ends_with("cmp") || Name == "memrchr"))
      stopIf(B, B.CreateIsNeg(Bytes), StopReason::BadLength);
    Limit = {Bytes, *Bound};
  }

  Value *length() { return measure(argument(0), 1); }
  Value *wideLength();
  Value *compareMemory() { return compare(/*StopsAtNull=*/false); }
  Value *compareStrings() { return compare(/*StopsAtNull=*/true); }
  Value *compareCaseless() {
    return compare(/*StopsAtNull=*/true, /*FoldsCase=*/true);
  }
  Value *findInMemory() { return find(/*StopsAtNull=*/false); }
  Value *findInString() { return find(/*StopsAtNull=*/true); }
  Value *findLastInMemory();
  Value *findLastInString();
  Value *findString();
  Value *findAnyOf() { return span(/*OfMembers=*/false).back(); }
  Value *spanMembers() { return span(/*OfMembers=*/true).front(); }
  Value *spanOthers() { return span(/*OfMembers=*/false).front(); }
  Value *copyString();
  Value *copyStringToEnd();
  Value *appendString();
  Value *copyMemory();
  Value *moveMemory();
  Value *setMemory();

private:
  Value *argument(unsigned Index) const { return Call.getArgOperand(Index); }
  Value *next(Value *Offset) { return B.CreateAdd(Offset, B.getInt64(1)); }
  Value *loadByte(Value *Address) {
    return B.CreateLoad(B.getInt8Ty(), Address);
  }
  void exitAtLimit(LoopBuilder &Loop, ArrayRef<Value *> Results) {
    if (Limit)
      Loop.exitAtEnd(Loop[0], *Limit, Results);
  }
  uint64_t getLimit() const { return Limit ? Limit->Bound : UINT64_MAX; }
  Value *measure(Value *Pointer, unsigned CharacterSize);
  Value *compare(bool StopsAtNull, bool FoldsCase = false);
  Value *isInSet(Value *Byte);
  SmallVector<Value *> span(bool OfMembers);
  Value *find(bool StopsAtNull);
  Value *findBackwards(Value *Start, uint64_t Reach);
  Value *copyTo(Value *Destination);

  CallInst &Call;
  IRBuilder<> B;
  std::optional<BoundedLength> Limit;
};

struct Routine {
  StringLiteral Name;
  /// The result and the parameters: p for a pointer, i for an int, and n for a
  /// size_t.
  StringLiteral Types;
  Value *(RoutineBuilder::*Build)();

  bool hasLimit() const { return Types.back() == 'n'; }
};
} // namespace

/// The length in bytes.
Value *RoutineBuilder::measure(Value *Pointer, unsigned CharacterSize) {
  String Text(B, Pointer, getLimit());
  LoopBuilder Loop(B, B.getInt64(0));
  exitAtLimit(Loop, Loop[0]);
  Value *Address = Text.at(Loop, Loop[0], B.getInt64(0), CharacterSize);
  Loop.exitIf(
      B.CreateIsNull(B.CreateLoad(B.getIntNTy(8 * CharacterSize), Address)),
      Loop[0]);
  return Loop.close(B.CreateAdd(Loop[0], B.getInt64(CharacterSize))).front();
}

Value *RoutineBuilder::wideLength() {
  auto *Flag = mdconst::extract_or_null<ConstantInt>(
      Call.getModule()->getModuleFlag("wchar_size"));
  unsigned Size = Flag ? Flag->getZExtValue() : 4;
  return B.CreateLShr(measure(argument(0), Size), Log2_32(Size));
}

Value *RoutineBuilder::compare(bool StopsAtNull, bool FoldsCase) {
  std::optional<String> Left, Right;
  if (StopsAtNull) {
    uint64_t Reach = std::min({getLimit(), getConstantSize(argument(0)),
                               getConstantSize(argument(1))});
    Left.emplace(B, argument(0), Reach);
    Right.emplace(B, argument(1), Reach);
  }
  Value *Equal = ConstantInt::get(Call.getType(), 0);
  LoopBuilder Loop(B, B.getInt64(0));
  exitAtLimit(Loop, Equal);
  auto Read = [&](const std::optional<String> &Text, Value *Pointer) {
    Value *Address = Text ? Text->at(Loop, Loop[0], Equal)
                          : B.CreatePtrAdd(Pointer, Loop[0]);
    return B.CreateZExt(loadByte(Address), Call.getType());
  };
  auto Fold = [&](Value *Byte) {
    if (!FoldsCase)
      return Byte;
    Value *IsUpper =
        B.CreateICmpULT(B.CreateSub(Byte, B.getInt32('A')), B.getInt32(26));
    return B.CreateAdd(Byte, B.CreateShl(B.CreateZExt(IsUpper, Byte->getType()),
                                         Log2_32('a' - 'A')));
  };
  Value *LeftByte = Read(Left, argument(0)),
        *RightByte = Read(Right, argument(1)), *Minuend = Fold(LeftByte);
  Value *Difference = B.CreateSub(Minuend, Fold(RightByte));
  Loop.exitIf(B.CreateIsNotNull(Difference), Difference);
  if (StopsAtNull)
    Loop.exitIf(B.CreateIsNull(LeftByte), Equal);
  // Never true, but it shows that the other string goes on too.
  if (FoldsCase)
    Loop.exitIf(B.CreateIsNull(RightByte), Equal);
  return Loop.close(next(Loop[0])).front();
}

Value *RoutineBuilder::find(bool StopsAtNull) {
  String Text(B, argument(0), getLimit(),
              StopsAtNull ? StopReason::UnterminatedString
                          : StopReason::BadLength);
  Value *Wanted = B.CreateTrunc(argument(1), B.getInt8Ty());
  Value *None = Constant::getNullValue(Call.getType());
  LoopBuilder Loop(B, B.getInt64(0));
  exitAtLimit(Loop, None);
  Value *Address = Text.at(Loop, Loop[0], None);
  Value *Byte = loadByte(Address);
  Loop.exitIf(B.CreateICmpEQ(Byte, Wanted), Address);
  if (StopsAtNull)
    Loop.exitIf(B.CreateIsNull(Byte), None);
  return Loop.close(next(Loop[0])).front();
}

/// Searching backwards gives the verifier one path for each length and match;
/// remembering the last match would give it one for each set of matches.
Value *RoutineBuilder::findBackwards(Value *Start, uint64_t Reach) {
  String Text(B, argument(0), Reach, StopReason::BadLength);
  Value *Wanted = B.CreateTrunc(argument(1), B.getInt8Ty());
  Value *None = Constant::getNullValue(Call.getType());
  LoopBuilder Loop(B, Start);
  Loop.exitIf(B.CreateIsNeg(Loop[0]), None);
  Value *Address = Text.at(Loop, Loop[0], None);
  Loop.exitIf(B.CreateICmpEQ(loadByte(Address), Wanted), Address);
  return Loop.close(B.CreateSub(Loop[0], B.getInt64(1))).front();
}

Value *RoutineBuilder::findLastInMemory() {
  return findBackwards(B.CreateSub(Limit->Bytes, B.getInt64(1)), Limit->Bound);
}

Value *RoutineBuilder::findLastInString() {
  return findBackwards(measure(argument(0), 1), /*Reach=*/0);
}

Value *RoutineBuilder::findString() {
  enum Outcome { Match, Mismatch, End };
  String Text(B, argument(0), getLimit()), Word(B, argument(1), getLimit());
  LoopBuilder Starts(B, B.getInt64(0));
  LoopBuilder Loop(B, B.getInt64(0));
  StringRef Literal;
  bool IsLiteral = getConstantSize(argument(1)) != UINT64_MAX &&
                   getConstantStringInfo(argument(1), Literal);
  if (IsLiteral)
    Loop.exitIf(B.CreateICmpUGE(Loop[0], B.getInt64(Literal.size())),
                B.getInt32(Match));
  Value *Wanted = loadByte(Word.at(Loop, Loop[0], B.getInt32(End)));
  if (!IsLiteral)
    Loop.exitIf(B.CreateIsNull(Wanted), B.getInt32(Match));
  Value *Byte =
      loadByte(Text.at(Loop, B.CreateAdd(Starts[0], Loop[0]), B.getInt32(End)));
  Loop.exitIf(B.CreateIsNull(Byte), B.getInt32(End));
  Loop.exitIf(B.CreateICmpNE(Byte, Wanted), B.getInt32(Mismatch));
  Value *Result = Loop.close(next(Loop[0])).front();
  Starts.exitIf(B.CreateICmpEQ(Result, B.getInt32(End)),
                Constant::getNullValue(Call.getType()));
  Starts.exitIf(B.CreateICmpEQ(Result, B.getInt32(Match)),
                B.CreatePtrAdd(argument(0), Starts[0]));
  return Starts.close(next(Starts[0])).front();
}

/// Whether the second argument has \p Byte, which is not null.
Value *RoutineBuilder::isInSet(Value *Byte) {
  constexpr size_t FewMembers = 4;
  if (StringRef Members; getConstantSize(argument(1)) <= FewMembers + 1 &&
                         getConstantStringInfo(argument(1), Members)) {
    Value *IsAny = nullptr;
    for (char Member : Members) {
      Value *Is = B.CreateICmpEQ(Byte, B.getInt8(Member));
      IsAny = IsAny ? B.CreateOr(IsAny, Is) : Is;
    }
    return IsAny ? IsAny : B.getFalse();
  }
  String Set(B, argument(1), getLimit());
  LoopBuilder Loop(B, B.getInt64(0));
  Value *Member = loadByte(Set.at(Loop, Loop[0], B.getFalse()));
  Loop.exitIf(B.CreateIsNull(Member), B.getFalse());
  Loop.exitIf(B.CreateICmpEQ(Member, Byte), B.getTrue());
  return Loop.close(next(Loop[0])).front();
}

/// Returns the length of the span, and where it ends unless the string does.
SmallVector<Value *> RoutineBuilder::span(bool OfMembers) {
  String Text(B, argument(0), getLimit());
  LoopBuilder Loop(B, B.getInt64(0));
  Value *AtEnd[] = {Loop[0], ConstantPointerNull::get(B.getPtrTy())};
  Value *Address = Text.at(Loop, Loop[0], AtEnd), *Byte = loadByte(Address);
  Loop.exitIf(B.CreateIsNull(Byte), AtEnd);
  Value *IsMember = isInSet(Byte);
  Loop.exitIf(OfMembers ? B.CreateNot(IsMember) : IsMember, {Loop[0], Address});
  return Loop.close(next(Loop[0]));
}

/// Copies the second argument, padded to the limit. Returns its length.
Value *RoutineBuilder::copyTo(Value *Destination) {
  uint64_t Written = Limit ? Limit->Bound : getConstantSize(argument(1));
  String To(B, Destination, Written, StopReason::StringTooLong);
  String From(B, argument(1), getLimit());
  LoopBuilder Loop(B, B.getInt64(0));
  exitAtLimit(Loop, Loop[0]);
  Value *Byte = loadByte(From.at(Loop, Loop[0], Loop[0]));
  B.CreateStore(Byte, To.at(Loop, Loop[0], Loop[0]));
  Loop.exitIf(B.CreateIsNull(Byte), Loop[0]);
  Value *Length = Loop.close(next(Loop[0])).front();
  if (Limit) {
    LoopBuilder Padding(B, Length);
    exitAtLimit(Padding, {});
    B.CreateStore(B.getInt8(0), To.at(Padding, Padding[0], {}));
    Padding.close(next(Padding[0]));
  }
  return Length;
}

Value *RoutineBuilder::copyString() {
  copyTo(argument(0));
  return argument(0);
}

Value *RoutineBuilder::copyStringToEnd() {
  return B.CreatePtrAdd(argument(0), copyTo(argument(0)));
}

Value *RoutineBuilder::appendString() {
  copyTo(B.CreatePtrAdd(argument(0), measure(argument(0), 1)));
  return argument(0);
}

Value *RoutineBuilder::copyMemory() {
  B.CreateMemCpy(argument(0), Align(), argument(1), Align(), Limit->Bytes);
  return argument(0);
}

Value *RoutineBuilder::moveMemory() {
  B.CreateMemMove(argument(0), Align(), argument(1), Align(), Limit->Bytes);
  return argument(0);
}

Value *RoutineBuilder::setMemory() {
  B.CreateMemSet(argument(0), B.CreateTrunc(argument(1), B.getInt8Ty()),
                 Limit->Bytes, Align());
  return argument(0);
}

static constexpr Routine Routines[] = {
    {"bcmp", "ippn", &RoutineBuilder::compareMemory},
    {"memchr", "ppin", &RoutineBuilder::findInMemory},
    {"memcmp", "ippn", &RoutineBuilder::compareMemory},
    {"memcpy", "pppn", &RoutineBuilder::copyMemory},
    {"memmove", "pppn", &RoutineBuilder::moveMemory},
    {"memrchr", "ppin", &RoutineBuilder::findLastInMemory},
    {"memset", "ppin", &RoutineBuilder::setMemory},
    {"stpcpy", "ppp", &RoutineBuilder::copyStringToEnd},
    {"stpncpy", "pppn", &RoutineBuilder::copyStringToEnd},
    {"strcasecmp", "ipp", &RoutineBuilder::compareCaseless},
    {"strcat", "ppp", &RoutineBuilder::appendString},
    {"strchr", "ppi", &RoutineBuilder::findInString},
    {"strcmp", "ipp", &RoutineBuilder::compareStrings},
    {"strcpy", "ppp", &RoutineBuilder::copyString},
    {"strcspn", "npp", &RoutineBuilder::spanOthers},
    {"strlen", "np", &RoutineBuilder::length},
    {"strncasecmp", "ippn", &RoutineBuilder::compareCaseless},
    {"strncmp", "ippn", &RoutineBuilder::compareStrings},
    {"strncpy", "pppn", &RoutineBuilder::copyString},
    {"strnlen", "npn", &RoutineBuilder::length},
    {"strpbrk", "ppp", &RoutineBuilder::findAnyOf},
    {"strrchr", "ppi", &RoutineBuilder::findLastInString},
    {"strspn", "npp", &RoutineBuilder::spanMembers},
    {"strstr", "ppp", &RoutineBuilder::findString},
    {"wcslen", "np", &RoutineBuilder::wideLength},
};

static char abbreviate(Type *Ty) {
  if (Ty->isPointerTy())
    return Ty->getPointerAddressSpace() ? '?' : 'p';
  return Ty->isIntegerTy(32) ? 'i' : Ty->isIntegerTy(64) ? 'n' : '?';
}

static const Routine *getRoutine(const CallInst &Call) {
  StringRef Name = getLibraryRoutine(Call);
  const Routine *Found =
      find_if(Routines, [&](const Routine &R) { return R.Name == Name; });
  if (Found == std::end(Routines) ||
      !equal(Found->Types,
             map_range(Call.getFunctionType()->subtypes(), abbreviate)))
    return nullptr;
  return Found;
}

/// Whether LLVM's ExpandMemCmp is going to turn \p Call into wide loads.
static bool isLeftToExpandMemCmp(CallInst &Call, ExpansionContext &Context) {
  Function &F = *Call.getFunction();
  if (getRoutine(Call)->Name != "memcmp" || !Context.isOptimized(F) ||
      F.hasMinSize() || F.hasFnAttribute("no-builtins") ||
      F.hasFnAttribute("no-builtin-memcmp"))
    return false;
  auto *Length = dyn_cast<ConstantInt>(Call.getArgOperand(2));
  if (!Length || Length->isZero())
    return false;
  auto Options =
      Context.getTargetMachine()
          .getTargetTransformInfo(F)
          .enableMemCmpExpansion(F.hasOptSize(),
                                 isOnlyUsedInZeroEqualityComparison(&Call));
  uint64_t Rest = Length->getZExtValue(), Loads = 0;
  for (unsigned Size : Options.LoadSizes) {
    Loads += Rest / Size;
    Rest %= Size;
  }
  return !Rest && Loads <= Options.MaxNumLoads;
}

bool bpf::expandStringRoutines(Module &M, ExpansionContext &Context) {
  auto Calls = findCallsOfDeclarations(M, [&](CallInst &Call) {
    return !isa<IntrinsicInst>(Call) && getRoutine(Call) &&
           !isLeftToExpandMemCmp(Call, Context);
  });
  SmallSetVector<Function *, 4> Declarations;
  for (auto &[F, InFunction] : Calls) {
    LazyValueInfo &Ranges = Context.analyze<LazyValueAnalysis>(*F);
    SmallVector<std::optional<uint64_t>> Bounds(InFunction.size());
    for (auto [Call, Bound] : zip(InFunction, Bounds))
      if (getRoutine(*Call)->hasLimit())
        Bound = getUpperBound(*std::prev(Call->arg_end()), Ranges);
    for (auto [Call, Bound] : zip(InFunction, Bounds)) {
      Declarations.insert(Call->getCalledFunction());
      RoutineBuilder Builder(*Call, Bound);
      replaceInstruction(*Call, (Builder.*getRoutine(*Call)->Build)());
    }
  }
  for (Function *Declaration : Declarations)
    Context.eraseIfUnused(*Declaration);
  return !Calls.empty();
}
