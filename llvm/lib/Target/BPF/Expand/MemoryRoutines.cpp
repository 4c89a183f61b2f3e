//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Expands each memcpy, memmove and memset that is too long for instruction
// selection, or whose length is not constant.
//
// LLVM's own loops (LowerMemIntrinsics) count up to a quotient and then copy a
// remainder, which hides from the verifier how the offset relates to the
// checked length. These compare the offset itself with the length.
//
//===----------------------------------------------------------------------===//

#include "Analysis/PointerKind.h"
#include "Expand/Builders.h"
#include "Expand/Expansions.h"
#include "Expand/Programs.h"
#include "Expand/Queries.h"
#include "Expand/Stops.h"
#include "MCTargetDesc/BPFMCTargetDesc.h"
#include "Support/Options.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LazyValueInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::bpf;

constexpr uint64_t WidestAccess = 8;
/// Instruction selection loads all of a memmove before it stores any, so beyond
/// what fits in registers that costs stack.
constexpr uint64_t MovesInRegisters = 4, MaxSelectedMoves = 16;
/// Up to this many bytes need no loop, and so load where loops are refused.
constexpr uint64_t MaxStraightLength = 1024;
/// The same for a memmove, in accesses.
constexpr uint64_t MaxStraightMoves = 128;
/// Accesses in each round of a loop of constant length.
constexpr uint64_t AccessesPerRound = 4;
/// From this many accesses on, a loop is shorter.
constexpr uint64_t FewestForLoop = 10;

namespace {
enum class Direction { Up, Down, Unknown };

class MemoryOperation {
public:
  MemoryOperation(MemIntrinsic &Call, bool PrefersLoops);

  bool isSelectable() const;
  void expand(uint64_t Bound, bool AllowsMisaligned);

private:
  Direction getDirection() const;
  void emitPiece(Value *Offset, uint64_t Size);
  void emitLoop(BoundedLength Length, uint64_t Step, Direction Way);
  void emit(BoundedLength Length, Direction Way, bool AllowsMisaligned);

  MemIntrinsic &Call;
  MemTransferInst *Transfer;
  IRBuilder<> B;
  /// The widest access that the alignment allows.
  uint64_t Width;
  /// Whether it is a loop only to be short. The context allows no such loop.
  bool IsRolled = false;
};
} // namespace

MemoryOperation::MemoryOperation(MemIntrinsic &Call, bool PrefersLoops)
    : Call(Call), Transfer(dyn_cast<MemTransferInst>(&Call)), B(&Call) {
  auto GetAlignment = [&](Value *Address, MaybeAlign Stated) {
    return std::max(Stated.valueOrOne(),
                    getVerifiedAlignment(Address, Call.getDataLayout()))
        .value();
  };
  Width = std::min(WidestAccess,
                   GetAlignment(Call.getRawDest(), Call.getDestAlign()));
  if (Transfer)
    Width = std::min(Width, GetAlignment(Transfer->getRawSource(),
                                         Transfer->getSourceAlign()));
  if (auto *Length = dyn_cast<ConstantInt>(Call.getLength());
      Length && !isa<MemMoveInst>(Call) && PrefersLoops)
    IsRolled = Length->getValue().uge(FewestForLoop * Width) &&
               none_of(Call.args(), [](const Value *V) {
                 return V->getType()->isPointerTy() &&
                        PointerKinds().getPossibleKinds(V).overlaps(
                            getRewrittenKinds());
               });
}

bool MemoryOperation::isSelectable() const {
  auto *Length = dyn_cast<ConstantInt>(Call.getLength());
  if (!Length)
    return false;
  uint64_t Size = Length->getLimitedValue();
  uint64_t Accesses = Size / Width + popcount(Size % Width);
  if (!isa<MemMoveInst>(Call))
    return Call.isForceInlined() || (Size <= MaxStraightLength && !IsRolled);
  return Accesses <= (getDirection() == Direction::Unknown ? MaxSelectedMoves
                                                           : MovesInRegisters);
}

Direction MemoryOperation::getDirection() const {
  if (!isa<MemMoveInst>(Call))
    return Direction::Up;
  Value *From = Transfer->getRawSource(), *To = Call.getRawDest();
  if (From->getType() == To->getType())
    if (auto Distance = To->getPointerOffsetFrom(From, Call.getDataLayout()))
      return *Distance > 0 ? Direction::Down : Direction::Up;
  From = getUnderlyingObject(From);
  To = getUnderlyingObject(To);
  bool AreApart =
      From != To && isIdentifiedObject(From) && isIdentifiedObject(To);
  return AreApart ? Direction::Up : Direction::Unknown;
}

/// Emits the operation for \p Size bytes, which instruction selection takes.
void MemoryOperation::emitPiece(Value *Offset, uint64_t Size) {
  if (!Size)
    return;
  Align Alignment(Width);
  Value *To = B.CreatePtrAdd(Call.getRawDest(), Offset);
  if (!Transfer) {
    B.CreateMemSet(To, cast<MemSetInst>(Call).getValue(), Size, Alignment,
                   Call.isVolatile());
    return;
  }
  Value *From = B.CreatePtrAdd(Transfer->getRawSource(), Offset);
  B.CreateMemTransferInst(
      isa<MemMoveInst>(Call) ? Intrinsic::memmove : Intrinsic::memcpy, To,
      Alignment, From, Alignment, B.getInt64(Size), Call.isVolatile());
}

/// \p Length is a multiple of \p Step.
void MemoryOperation::emitLoop(BoundedLength Length, uint64_t Step,
                               Direction Way) {
  Value *Zero = B.getInt64(0);
  if (Way == Direction::Down) {
    Value *Start = Length.Bytes, *Bound = B.getInt64(Length.Bound);
    if (Length.hasUsefulBound())
      Start = B.CreateSelect(B.CreateICmpUGT(Start, Bound), Bound, Start);
    // Old verifiers learn nothing about a range from a test for equality.
    LoopBuilder Loop(B, Start);
    Value *Offset = B.CreateSub(Loop[0], B.getInt64(Step));
    Loop.exitIf(B.CreateICmpSLT(Offset, Zero));
    emitPiece(Offset, Step);
    Loop.close(Offset);
    return;
  }
  LoopBuilder Loop(B, Zero);
  if (!isa<Constant>(Length.Bytes))
    Loop.exitAtEnd(Loop[0], Length);
  emitPiece(Loop[0], Step);
  Value *Next = B.CreateAdd(Loop[0], B.getInt64(Step));
  if (isa<Constant>(Length.Bytes))
    Loop.exitAtEnd(Next, Length);
  Loop.close(Next);
}

void MemoryOperation::emit(BoundedLength Length, Direction Way,
                           bool AllowsMisaligned) {
  auto *Fixed = dyn_cast<ConstantInt>(Length.Bytes);
  if (!Fixed)
    return emitLoop(Length, Width, Way);

  uint64_t Size = Fixed->getZExtValue();
  bool IsStraight =
      isa<MemMoveInst>(Call) &&
      Size <= MaxStraightMoves * (AllowsMisaligned ? WidestAccess : Width);
  uint64_t Step = Width * (IsRolled ? 1 : AccessesPerRound);
  // The rest is whole accesses, and then less than one.
  uint64_t Body = alignDown(Size, Step), Whole = alignDown(Size, Width);
  if (Way == Direction::Down) {
    emitPiece(B.getInt64(Whole), Size - Whole);
    emitPiece(B.getInt64(Body), Whole - Body);
  }
  if (IsStraight)
    for (uint64_t Done = 0; Done != Body; Done += Step)
      emitPiece(B.getInt64(Way == Direction::Up ? Done : Body - Done - Step),
                Step);
  else if (Body)
    emitLoop({B.getInt64(Body), Body}, Step, Way);
  if (Way == Direction::Up) {
    emitPiece(B.getInt64(Body), Whole - Body);
    emitPiece(B.getInt64(Whole), Size - Whole);
  }
}

void MemoryOperation::expand(uint64_t Bound, bool AllowsMisaligned) {
  const DataLayout &DL = Call.getDataLayout();
  if (!isa<ConstantInt>(Call.getLength())) {
    unsigned Zeros =
        computeKnownBits(Call.getLength(), DL).countMinTrailingZeros();
    Width = std::min(Width, uint64_t(1) << std::min(Zeros, 3u));
  }
  BoundedLength Length{B.CreateZExtOrTrunc(Call.getLength(), B.getInt64Ty()),
                       Bound};
  if (Bound > INT64_MAX)
    stopIf(B, B.CreateIsNeg(Length.Bytes), StopReason::BadLength);
  if (Direction Way = getDirection(); Way != Direction::Unknown) {
    emit(Length, Way, AllowsMisaligned);
  } else {
    Value *To = B.CreateAddrSpaceCast(Call.getRawDest(), B.getPtrTy());
    Value *From = B.CreateAddrSpaceCast(Transfer->getRawSource(), B.getPtrTy());
    Instruction *Down, *Up;
    SplitBlockAndInsertIfThenElse(B.CreateICmpUGT(To, From), &Call, &Down, &Up);
    B.SetInsertPoint(Down);
    emit(Length, Direction::Down, AllowsMisaligned);
    B.SetInsertPoint(Up);
    emit(Length, Direction::Up, AllowsMisaligned);
  }
  Call.eraseFromParent();
}

/// Calls the module's own definition of the routine, if there is one.
static bool callOwnDefinition(MemIntrinsic &Call) {
  // Those definitions may be made of each other.
  if (is_contained({"memcpy", "memmove", "memset"},
                   Call.getFunction()->getName()))
    return false;
  Function *Own =
      Call.getModule()->getFunction(isa<MemSetInst>(Call)    ? "memset"
                                    : isa<MemMoveInst>(Call) ? "memmove"
                                                             : "memcpy");
  if (!Own || Own->isDeclaration() || Own->arg_size() != 3)
    return false;
  for (Argument &Parameter : Own->args()) {
    Type *Given = Call.getArgOperand(Parameter.getArgNo())->getType();
    if (Given != Parameter.getType() &&
        !(Given->isIntegerTy() && Parameter.getType()->isIntegerTy()))
      return false;
  }
  // The optimiser has fitted a static function to the calls that it saw.
  if (Own->hasLocalLinkage() && !Own->hasAddressTaken() && !Own->hasOptNone())
    return false;

  IRBuilder<> B(&Call);
  SmallVector<Value *, 3> Operands;
  for (Argument &Parameter : Own->args()) {
    Value *Given = Call.getArgOperand(Parameter.getArgNo());
    Operands.push_back(Given->getType()->isIntegerTy()
                           ? B.CreateZExtOrTrunc(Given, Parameter.getType())
                           : Given);
  }
  B.CreateCall(Own, Operands)->setCallingConv(Own->getCallingConv());
  Call.eraseFromParent();
  return true;
}

bool bpf::expandMemoryRoutines(Module &M, ExpansionContext &Context) {
  FunctionSet Rolled;
  if (any_of(M, std::mem_fn(&Function::hasMinSize)) &&
      !expandsMemcpyInOrder()) {
    LoopUsers Users(M, Context.getTargetMachine().getTargetCPU());
    for (Function *F : Users.MayLoop)
      if (F->hasMinSize() && !Users.MustNotLoop.contains(F))
        Rolled.insert(F);
  }
  auto PrefersLoops = [&](CallInst &Call) {
    return Rolled.contains(Call.getFunction());
  };
  auto Calls = findCallsOfDeclarations(M, [&](CallInst &Call) {
    auto *Operation = dyn_cast<MemIntrinsic>(&Call);
    if (!Operation)
      return false;
    // Most are so short that their alignment does not matter.
    auto *Length = dyn_cast<ConstantInt>(Operation->getLength());
    if (Length && !isa<MemMoveInst>(Call) &&
        Length->getValue().ule(MaxStraightLength) && !PrefersLoops(Call))
      return false;
    return !MemoryOperation(*Operation, PrefersLoops(Call)).isSelectable();
  });
  for (auto &[F, InFunction] : Calls) {
    LazyValueInfo &Ranges = Context.analyze<LazyValueAnalysis>(*F);
    SmallVector<uint64_t> Bounds;
    for (CallInst *Call : InFunction)
      Bounds.push_back(
          getUpperBound(cast<MemIntrinsic>(Call)->getLengthUse(), Ranges));
    for (auto [Call, Bound] : zip(InFunction, Bounds)) {
      auto &Operation = cast<MemIntrinsic>(*Call);
      bool IsShort =
          isa<Constant>(Operation.getLength()) && Bound <= MaxStraightLength;
      if (IsShort || !callOwnDefinition(Operation))
        MemoryOperation(Operation, PrefersLoops(Operation))
            .expand(Bound, Context.hasFeature(BPF::FeatureMisalignedAccess));
    }
  }
  return !Calls.empty();
}
