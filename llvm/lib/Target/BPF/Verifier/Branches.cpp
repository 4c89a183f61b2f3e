//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the verifier learns on each side of a conditional jump.
//
//===----------------------------------------------------------------------===//

#include "Verifier/Walker.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

/// Whether \p End is what \p Pointer must not pass.
static bool isEndOf(const Value &End, const Value &Pointer) {
  if (Pointer.is(ValueKind::Packet))
    return End.is(ValueKind::PacketEnd);
  return Pointer.is(ValueKind::PacketMeta) && End.is(ValueKind::Packet) &&
         !End.Id && !End.Offset && End.Range.isZero();
}

std::optional<bool> Walker::decidePointers(Condition Test, const Value &Left,
                                           const Value &Right) const {
  if (Left.isScalar() || Left.is(ValueKind::PacketEnd)) {
    if (Right.isScalar() || Right.is(ValueKind::PacketEnd))
      return std::nullopt;
    return decidePointers(Test.swapped(), Right, Left);
  }
  if (Left.is(ValueKind::Packet) && Right.is(ValueKind::PacketEnd)) {
    if (Test.Is32Bit || Left.Extent >= 0)
      return std::nullopt;
    if (Test.Op == JumpOp::Ge || Test.Op == JumpOp::Lt)
      return Test.Op == JumpOp::Ge;
    if (Left.Extent == Value::BeyondPacketEnd &&
        (Test.Op == JumpOp::Gt || Test.Op == JumpOp::Le))
      return Test.Op == JumpOp::Gt;
    return std::nullopt;
  }

  if (!Right.isZero() || Left.has(Value::MaybeNull) ||
      (Test.Op != JumpOp::Eq && Test.Op != JumpOp::Ne))
    return std::nullopt;
  bool IsNeverNull =
      Left.is(ValueKind::Socket) || Left.is(ValueKind::MapValue) ||
      Left.is(ValueKind::MapKey) ||
      ((Left.is(ValueKind::Map) || Left.is(ValueKind::Buffer)) &&
       has(Capability::MapsAreNotNull)) ||
      (has(Capability::TrustedPointers) && !Left.has(Value::Untrusted) &&
       (Left.is(ValueKind::Memory) ||
        (Left.is(ValueKind::Object) && isTrusted(Left))));
  return IsNeverNull ? std::optional(Test.Op == JumpOp::Ne) : std::nullopt;
}

/// Each number that learns from the comparison depends on all the others.
void Walker::sharePrecision(Value &Left, Value &Right) {
  SmallVector<Value *, 8> Group = {&Left, &Right};
  if (has(Capability::ComparedScalarIds)) {
    unsigned Linked = 0,
             Most = MaxLinkedValues - has(Capability::FewerLinkedValues);
    for (uint32_t Id : {Right.isScalar() ? Right.Id : 0,
                        Left.isScalar() && Left.Id != Right.Id ? Left.Id : 0})
      if (Id)
        Now.forEachValue([&](Value &V) {
          if (!V.isScalar() || V.Id != Id)
            return;
          if (++Linked > Most && has(Capability::BoundedHistory) &&
              !V.has(Value::FromLoader))
            V.unlink();
          else
            Group.push_back(&V);
        });
    if (Linked > 1)
      noteInHistory();
  }
  Marks::Mark All = 0;
  for (Value *V : Group)
    All = Points->Precision.join(All, V->Precise);
  for (Value *V : Group)
    V->Precise = All;
}

void Walker::spreadBounds(State &S, const Value &Known) {
  if (!Known.isScalar() || !Known.Id)
    return;
  S.forEachValue([&](Value &V) {
    if (!V.isScalar() || V.Id != Known.Id || &V == &Known)
      return;
    V.Range = Known.Range;
    if (V.Offset == Known.Offset)
      return;
    V.Range = shiftBounds(V.Range, int64_t(V.Offset) - Known.Offset, Kernel);
    if ((V.Flags | Known.Flags) & Value::LinkedWithOffset32)
      V.Range.truncate(4, Kernel);
  });
}

void Walker::settleNull(State &S, Value Pointer, bool IsNull) {
  if (IsNull && Pointer.Reference == Pointer.Id)
    erase_if(S.References, [&](Acquired A) { return A.Id == Pointer.Id; });
  // The id tells which lock an unlock is for.
  bool KeepsId = has(Capability::CheckedPointersKeepIds) || hasLock(Pointer);
  S.forEachValue([&](Value &V) {
    if (!V.has(Value::MaybeNull) || V.Id != Pointer.Id)
      return;
    if (IsNull) {
      V.become(Value::constant(0));
      V.Source = Pointer.Source;
      return;
    }
    V.Flags &= ~Value::MaybeNull;
    if (!KeepsId)
      V.Id = 0;
  });
}

/// \p Pointer stands in the relation \p Op to the end.
static void boundPacket(State &S, Value &Pointer, JumpOp Op) {
  if (Op == JumpOp::Gt || Op == JumpOp::Ge) {
    if (Pointer.is(ValueKind::Packet))
      Pointer.Extent =
          Op == JumpOp::Gt ? Value::BeyondPacketEnd : Value::AtPacketEnd;
    return;
  }
  bool IsStrict = Op == JumpOp::Lt;
  uint64_t Most = Pointer.Range.Wide.UMax;
  if ((!IsStrict && Op != JumpOp::Le) || Pointer.Offset < IsStrict ||
      Most > MaxPacketOffset || Most + Pointer.Offset > MaxPacketOffset)
    return;
  S.forEachValue([&](Value &V) {
    if (V.Kind == Pointer.Kind && V.Id == Pointer.Id)
      V.Extent = std::max(V.Extent, Pointer.Offset + IsStrict);
  });
}

/// \p Test holds in \p S.
void Walker::narrow(State &S, Slot I, Condition Test, const Value &Immediate) {
  Value Constant = Immediate;
  Value &Left = S.top().Registers[I.Dst];
  Value &Right = hasSourceRegister(I) ? S.top().Registers[I.Src] : Constant;
  if (Left.isScalar() && Right.isScalar()) {
    assume(Test, Left.Range, Right.Range, Kernel);
    spreadBounds(S, Right);
    spreadBounds(S, Left);
    return;
  }
  if (Test.Is32Bit)
    return;
  if (isEndOf(Right, Left))
    return boundPacket(S, Left, Test.Op);
  if (isEndOf(Left, Right))
    return boundPacket(S, Right, Test.swapped().Op);
  if (Test.Op != JumpOp::Eq && Test.Op != JumpOp::Ne)
    return;

  if (Left.has(Value::MaybeNull) && Right.isZero() &&
      (!hasSourceRegister(I) || has(Capability::NullChecksByRegister)))
    return settleNull(S, Left, Test.Op == JumpOp::Eq);
  auto Tells = [](const Value &V) {
    return !V.isScalar() && !V.is(ValueKind::Object);
  };
  if (Test.Op == JumpOp::Eq && has(Capability::NullnessByComparison) &&
      Tells(Left) && Tells(Right) &&
      Left.has(Value::MaybeNull) != Right.has(Value::MaybeNull))
    settleNull(S, Left.has(Value::MaybeNull) ? Left : Right, false);
}

void Walker::noteTestOfSetting(const Value &Setting, const Value &Other) {
  if (auto Loaded = KeysLoaded.find(Setting.Source); Loaded != KeysLoaded.end())
    Result.KeysTested[At] = Loaded->second;
  std::optional<uint64_t> Constant;
  if (Other.isConstant())
    Constant = Other.Range.getConstant();
  auto &Seen = Result.SettingsTested.try_emplace(At, Constant).first->second;
  if (Seen != Constant)
    Seen.reset();
}

bool Walker::branch(Slot I) {
  if (!read(I.Dst) || (hasSourceRegister(I) && !read(I.Src)))
    return false;
  Value Immediate = Value::constant(I.Imm);
  Value &Left = reg(I.Dst),
        &Right = hasSourceRegister(I) ? reg(I.Src) : Immediate;
  Condition Test = {getJumpOp(I), getClass(I) == OpClass::Jmp32};
  unsigned Target = getJumpTarget(I, At);

  for (auto [A, B] : {std::pair(&Left, &Right), std::pair(&Right, &Left)})
    if (A->has(Value::FromLoader)) {
      Now.RestsOnLoader = true;
      if (Options.SurveysSettings)
        noteTestOfSetting(*A, *B);
      if (B->isConstant() &&
          !is_contained(ComparedConstants, B->Range.getConstant()))
        ComparedConstants.push_back(B->Range.getConstant());
    }

  if (Left.is(ValueKind::Stack) || Right.is(ValueKind::Stack))
    noteInHistory();
  std::optional<bool> IsTaken =
      Left.isScalar() && Right.isScalar()
          ? decide(Test, Left.Range, Right.Range, Kernel)
          : decidePointers(Test, Left, Right);
  if (IsTaken) {
    needPrecision(Left);
    needPrecision(Right);
    if (Options.SurveysSettings && Result.Visits[At] <= MostSurveyedRounds &&
        (Left.has(Value::FromLoader) || Right.has(Value::FromLoader)))
      return fork(Target);
    if (*IsTaken)
      Now.At = Target;
    return true;
  }

  if (Left.has(Value::MaybeNull) && hasSourceRegister(I) && Right.isZero() &&
      has(Capability::NullChecksByRegister))
    needPrecision(Right);
  sharePrecision(Left, Right);
  State *Taken = fork(Target);
  if (!Taken)
    return false;
  narrow(*Taken, I, Test, Immediate);
  narrow(Now, I, Test.negated(), Immediate);
  return true;
}

bool Walker::jumpThroughTable(Slot I) {
  if (!read(I.Dst))
    return false;
  const Value &Address = reg(I.Dst);
  if (!Address.is(ValueKind::JumpTarget))
    return failKind(I.Dst, "an entry of a jump table");
  ArrayRef<unsigned> Table = Facts.Slots[Address.Target].Refers->Targets;
  uint64_t First = (Address.Range.Wide.UMin + Address.Offset) / SlotSize,
           Last = (Address.Range.Wide.UMax + Address.Offset) / SlotSize;
  if (Last >= Table.size() || First > Last ||
      Code.getFunctionAt(Address.Target) != Now.top().Function)
    return fail(Fault::MemoryBounds, I.Dst, "is not from this jump's table");
  SmallVector<unsigned> Targets(Table.slice(First, Last - First + 1));
  sort(Targets);
  Targets.erase(unique(Targets), Targets.end());
  Now.At = Targets.pop_back_val();
  return all_of(Targets, [&](unsigned Target) { return fork(Target); });
}

bool Walker::mayGoto(Slot I) {
  State *Round = fork(Now.At);
  if (!Round)
    return false;
  ++Round->MayGotoRounds;
  Points->widen(*Round, At, Now.Parent->Depth);
  Now.At = getJumpTarget(I, At);
  return true;
}
