//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Moves, arithmetic on numbers and pointers, and loads of constants.
//
//===----------------------------------------------------------------------===//

#include "Verifier/Walker.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

/// Gives a number an id, for a copy of it to share.
void Walker::link(Value &Original) {
  if (!Original.isScalar())
    return;
  if (Original.hasLinkOffset())
    Original.unlink();
  if (!Original.Id && !Original.Range.isConstant())
    Original.Id = makeId();
}

std::optional<uint64_t> Walker::findFixed(uint64_t Key) const {
  for (auto [Chosen, Constant] : Fixed)
    if (Chosen == Key)
      return Constant;
  return std::nullopt;
}

Value Walker::readSetting(Given Found, const Number &Range) {
  if (std::optional<uint64_t> Constant =
          Found.Key ? findFixed(*Found.Key) : Found.Default)
    return Value::constant(*Constant);
  for (const Setting &S : Now.Settings)
    if (S.Key == Found.Key)
      return S.Known;
  Value Known = Value::scalar(
      Options.AnySettingsWillDo ? Number::exactly(Found.Default) : Range,
      Value::FromLoader);
  if (!Options.AnySettingsWillDo)
    link(Known);
  Result.ReadsSettings = true;
  // Each state would carry a whole array of them, and nothing would ask.
  if (Options.AnySettingsWillDo && !Options.TriesSettings)
    return Known;
  Now.Settings.push_back({*Found.Key, Found.Default, Range.Wide.UMax, Known,
                          Options.AnySettingsWillDo});
  return Known;
}

Value Walker::readImmediate(Slot I) {
  Given Found = model::readImmediate(Code, Facts, At);
  if (Found.Key && Options.DeniesFlags && Facts.Slots[At].Refers->MayBeAbsent)
    Found.Default = 0;
  return Found.Key ? readSetting(Found, Number::ofSize(isWideLoad(I) ? 8 : 4))
                   : Value::constant(Found.Default);
}

bool Walker::move(Slot I) {
  if (!hasSourceRegister(I)) {
    define(I.Dst, readImmediate(I));
    return true;
  }
  if (!read(I.Src))
    return false;
  Value &From = reg(I.Src);
  bool Is32Bit = getClass(I) == OpClass::Alu32;
  if (I.Off == 1) {
    define(I.Dst,
           I.Imm == 1 ? Value::pointer(ValueKind::Arena) : Value::scalar());
    return true;
  }
  if (!From.isScalar() && (Is32Bit || I.Off)) {
    define(I.Dst, Value::scalar(Number::ofSize(Is32Bit ? 4 : 8)));
    return true;
  }

  bool IsSame = I.Off ? !(From.Range.Wide.UMax >> (I.Off - 1))
                      : !Is32Bit || (From.Range.fitsIn(4) &&
                                     has(Capability::LinkedNarrowCopies));
  if (IsSame)
    link(From);
  copy(I.Dst, From);
  if (IsSame)
    return true;
  Value &To = reg(I.Dst);
  To.unlink();
  To.Flags &= ~Value::MaybePointer;
  if (!has(Capability::SharedHalves) && !I.Off) {
    To.Range.Known = To.Range.Known.low();
    To.Range.deriveFromLow();
    To.Range.tighten(Kernel);
  }
  if (I.Off)
    To.Range.signExtend(I.Off / 8);
  if (Is32Bit)
    To.Range.truncate(4, Kernel);
  return true;
}

void Walker::calculateNumber(Slot I, const Value &Operand) {
  Value &Target = reg(I.Dst);
  AluOp Op = getAluOp(I);
  bool Is32Bit = getClass(I) == OpClass::Alu32;
  bool IsSum = Op == AluOp::Add || Op == AluOp::Sub;
  int64_t Addend = Is32Bit ? int32_t(Operand.Range.getConstant())
                           : Operand.Range.getConstant();
  bool StaysLinked = IsSum && Target.Id && !Target.hasLinkOffset() &&
                     Operand.isConstant() && isInt<32>(Addend) &&
                     Addend != INT32_MIN &&
                     (has(Capability::LinkedAnyOffsets)
                          ? !Is32Bit || Target.Range.fitsIn(4)
                          : has(Capability::LinkedOffsets) &&
                                Op == AluOp::Add && !Is32Bit && Addend >= 0);

  if (Target.has(Value::BornPrecise))
    needPrecision(Operand);
  Target.Range = compute(I, Target.Range, Operand.Range, Kernel);
  Target.Precise = Points->Precision.join(Target.Precise, Operand.Precise);
  Target.Read = 0;
  Target.Flags |= Operand.Flags & (Value::FromLoader | Value::MaybePointer);
  if (!IsSum || Is32Bit)
    Target.Flags &= Value::FromLoader | Value::BornPrecise;
  if (Target.Range.isConstant() && !Operand.isConstant())
    Target.Source = Operand.Source;
  if (!StaysLinked)
    return Target.unlink();
  Target.Flags |= Is32Bit ? Value::LinkedWithOffset32 : Value::LinkedWithOffset;
  Target.Offset = Op == AluOp::Add ? Addend : -Addend;
}

bool Walker::checkSaneOffset(const Value &V, unsigned Register) {
  int64_t Least = V.Range.Wide.SMin;
  auto IsSane = [](int64_t Offset) {
    return Offset < MaxPointerOffset && Offset > -MaxPointerOffset;
  };
  if (IsSane(Least) && IsSane(V.Offset))
    return true;
  if (V.has(Value::MaybePointer))
    return giveUp("the kernel's types are needed");
  if (!V.isScalar())
    return fail(Fault::PointerArithmetic, Register,
                "is moved far outside its object");
  return fail(Fault::UnboundedOffset, Register,
              "is added to a pointer, and can be " + describeRange(V.Range));
}

bool Walker::offsetPointer(Slot I, Value Pointer, Value Amount) {
  bool IsReversed = reg(I.Dst).isScalar();
  unsigned Base = IsReversed ? I.Src : I.Dst;
  AluOp Op = getAluOp(I);
  auto Refuse = [&](const Twine &What) {
    return fail(Fault::PointerArithmetic, Base,
                "is " + describeKind(Code, Pointer) + ", " + What);
  };
  needPrecision(Amount);
  // Only a branch that cannot be taken leaves such bounds.
  if (Amount.Range.Wide.isEmpty()) {
    define(I.Dst, Value::scalar());
    return true;
  }
  if (getClass(I) == OpClass::Alu32) {
    if (Op != AluOp::Sub)
      return Refuse("which cannot be used in 32-bit arithmetic");
    define(I.Dst, Value::scalar());
    return true;
  }
  if (Pointer.has(Value::MaybeNull))
    return failKind(Base, "");
  bool IsKnown = Amount.isConstant();
  if (Pointer.is(ValueKind::PacketEnd) || Pointer.is(ValueKind::Socket) ||
      Pointer.is(ValueKind::Function) ||
      (Pointer.is(ValueKind::Map) && !(Amount.isZero() && Op == AluOp::Add)) ||
      (Pointer.is(ValueKind::FlowKeys) && !IsKnown))
    return Refuse("to which nothing may be added");
  if (Op != AluOp::Add && Op != AluOp::Sub)
    return Refuse("which allows no arithmetic but adding and subtracting");
  if (Op == AluOp::Sub && IsReversed)
    return Refuse("which cannot be subtracted from a number");
  if (Op == AluOp::Sub && Pointer.is(ValueKind::Stack))
    return Refuse("from which nothing may be subtracted");
  if (Pointer.is(ValueKind::Memory) && Pointer.has(Value::Untrusted)) {
    copy(I.Dst, Pointer);
    return true;
  }
  Amount.Offset = 0;
  if (!checkSaneOffset(Amount, IsReversed ? I.Dst : I.Src))
    return false;

  if (IsKnown) {
    int32_t Constant = Amount.Range.getConstant();
    Pointer.Offset += Op == AluOp::Add ? Constant : -Constant;
  } else {
    Pointer.Range = (Op == AluOp::Add ? add : subtract)(Pointer.Range,
                                                        Amount.Range, Kernel);
    Pointer.IndexSource = Amount.Source + 1;
    if (Pointer.isInPacket()) {
      Pointer.Id = makeId();
      if (Op == AluOp::Add || Amount.Range.Wide.SMin < 0)
        Pointer.Extent = 0;
    }
  }
  copy(I.Dst, Pointer);
  return checkSaneOffset(Pointer, I.Dst);
}

/// Before an AND or OR, newer kernels take a number that is 0 or -1, in whole
/// or in its lower half, as two paths.
bool Walker::forkOnMask(unsigned Register) {
  Number &Mask = reg(Register).Range;
  bool IsWhole = Mask.Wide.SMin == -1 && Mask.Wide.SMax == 0;
  if (!IsWhole && (Mask.Low.SMin != -1 || Mask.Low.SMax != 0))
    return true;
  State *Other = fork(At);
  if (!Other)
    return false;
  auto Settle = [&](Number &N, Number To) {
    assume({JumpOp::Eq, !IsWhole}, N, To, Kernel);
  };
  Value &Clear = Other->top().Registers[Register];
  Settle(Clear.Range, Number::exactly(0));
  Clear.unlink();
  Settle(Mask, Number::exactly(-1));
  return true;
}

bool Walker::calculate(Slot I) {
  AluOp Op = getAluOp(I);
  bool HasRegister = hasSourceRegister(I) && Op != AluOp::End;
  if (!read(I.Dst) || (HasRegister && !read(I.Src)))
    return false;
  bool Is32Bit = getClass(I) == OpClass::Alu32;
  if (!HasRegister && (Op == AluOp::Div || Op == AluOp::Mod) && !I.Imm)
    return fail(Fault::Malformed, "this divides by zero");
  if (!HasRegister && is_contained({AluOp::Lsh, AluOp::Rsh, AluOp::Arsh}, Op) &&
      uint32_t(I.Imm) >= (Is32Bit ? 32 : 64))
    return fail(Fault::Malformed, "this shifts by more than the width");

  Value Operand = HasRegister ? reg(I.Src) : readImmediate(I);
  Value &Target = reg(I.Dst);
  if (Target.isScalar() && Operand.isScalar()) {
    if ((Op == AluOp::And || Op == AluOp::Or) && Operand.isConstant() &&
        has(Capability::ForkedMasks) && !forkOnMask(I.Dst))
      return false;
    calculateNumber(I, Operand);
    return true;
  }
  if (Op == AluOp::Neg || Op == AluOp::End) {
    define(I.Dst, Value::scalar());
    return true;
  }
  if (Target.is(ValueKind::Arena) || Operand.is(ValueKind::Arena)) {
    define(I.Dst, Value::pointer(ValueKind::Arena));
    return true;
  }
  if (Target.isScalar())
    return offsetPointer(I, Operand, Target);
  if (Operand.isScalar())
    return offsetPointer(I, Target, Operand);
  if (Op != AluOp::Sub)
    return fail(Fault::PointerArithmetic, I.Dst,
                "is a pointer, and so is what it is combined with");
  Value Difference = Value::scalar();
  Difference.Precise = Points->Precision.join(Target.Precise, Operand.Precise);
  define(I.Dst, Difference);
  return true;
}

bool Walker::loadKernelSymbol(Slot I, const Reference &Symbol) {
  if (Symbol.MayBeAbsent) {
    // The two cases are different kinds of value, so each needs its own path.
    Value Exists =
        readSetting({1, xxh3_64bits(Symbol.Name)}, Number::between(0, 1));
    needPrecision(Exists);
    if (!Exists.isConstant()) {
      auto Settle = [&](State &S, uint64_t Constant) {
        Exists.Range = Number::exactly(Constant);
        spreadBounds(S, Exists);
      };
      State *Other = fork(At);
      if (!Other)
        return false;
      Settle(*Other, 0);
      Settle(Now, 1);
    }
    if (Exists.isZero()) {
      define(I.Dst, Exists);
      return true;
    }
  }

  Value Address = Value::memory(0, Value::ReadOnly);
  const Types *Table = Symbol.KernelType ? Code.KernelTypes : Code.OwnTypes;
  if (Symbol.Is == Reference::KernelVariable) {
    uint32_t Variable = Symbol.KernelType ? Symbol.KernelType : Symbol.Type;
    uint32_t Type = Table->strip((*Table)[Variable].Referent);
    // Each module has a section of its own.
    bool IsPerCpu =
        any_of(Table->findFlavours(".data..percpu"), [&](uint32_t Section) {
          return any_of((*Table)[Section].Members, [&](const Types::Member &M) {
            return M.Type == Variable;
          });
        });
    if (!Symbol.KernelType) {
      needKernelTypes();
      Address = Value::pointer(ValueKind::Object);
    } else if (IsPerCpu || (*Table)[Type].isRecord()) {
      Address = Value::pointer(ValueKind::Object, Type,
                               IsPerCpu ? uint32_t(Value::PerCpu) : 0);
    } else {
      Address.Extent = Table->getSize(Type).value_or(0);
    }
  }
  define(I.Dst, Address);
  return true;
}

/// The kernel checks this before the walk. Here it waits for a path, since a
/// loader that knows the code to be dead may leave the map out.
bool Walker::checkMapAllowed(unsigned Index) {
  const MapDefinition &Map = Code.Maps[Index];
  if (!mayUseMap(Map.Type, Kind, Kernel))
    return fail(Fault::Unavailable, "a program that may sleep cannot use the " +
                                        getName(Map.Type) + " '" + Map.Name +
                                        "'");
  for (const SpecialField &Field :
       getFields(Value::pointer(ValueKind::MapValue, Index)))
    if (Field.Is == SpecialField::SpinLock
            ? !mayUseSpinLocks(Kind, Kernel)
            : Field.Is == SpecialField::Timer && !mayUseTimers(Kind, Kernel))
      return fail(Fault::Unavailable, "a program in '" + Code.Section +
                                          "' cannot use '" + Map.Name +
                                          "', which holds " + Field.getName());
  return true;
}

bool Walker::loadWide(Slot I) {
  const Reference *Target = Facts.Slots[At].Refers;
  Value Loaded;
  if (!Target && I.Src)
    return giveUp("the instruction names a map by its descriptor");
  if (Target &&
      (Target->Is == Reference::Map || Target->Is == Reference::MapValue) &&
      !checkMapAllowed(Target->Index))
    return false;
  switch (Target ? Target->Is : Reference::TypeId) {
  case Reference::Map:
    Loaded = Value::pointer(ValueKind::Map, Target->Index);
    break;
  case Reference::MapValue:
    if (Code.Maps[Target->Index].Type == MapType::Arena) {
      Loaded = Value::scalar();
      break;
    }
    if (uint64_t(Target->Offset) >= Code.Maps[Target->Index].ValueSize)
      return fail(Fault::MemoryBounds, "this address lies outside its section");
    Loaded = Value::pointer(ValueKind::MapValue, Target->Index);
    Loaded.Offset = Target->Offset;
    break;
  case Reference::Function:
    if (Code.Functions[Target->Index].IsGlobal)
      return fail(Fault::BadArgument, "the callback '" +
                                          Code.Functions[Target->Index].Name +
                                          "' is not static");
    Loaded = Value::pointer(ValueKind::Function, Target->Index);
    break;
  case Reference::Kfunc:
  case Reference::KernelVariable:
    return loadKernelSymbol(I, *Target);
  case Reference::JumpTable:
    Loaded = Value::pointer(ValueKind::JumpTable, At);
    break;
  case Reference::LoaderConstant:
  case Reference::TypeId:
  case Reference::Poison:
    Loaded = readImmediate(I);
    break;
  case Reference::Undefined:
    // It may be a variable of another file, or a number that a loader puts in.
    if (mayGuess()) {
      Loaded = Value::scalar({}, Value::MaybePointer);
      break;
    }
    Now.RestsOnLoader = false;
    return fail(Fault::UndefinedSymbol,
                "nothing defines '" + Target->Name + "'");
  }
  define(I.Dst, Loaded);
  return true;
}

bool Walker::loadLegacy(Slot I) {
  if (!is_contained({ProgramType::SocketFilter, ProgramType::SchedCls,
                     ProgramType::SchedAct},
                    Kind.Type))
    return fail(Fault::Unavailable, getName(Kind.Type) +
                                        " programs cannot use the legacy "
                                        "instructions that read a packet");
  constexpr unsigned Context = 6;
  if (!read(Context) || (getMode(I) == AccessMode::Ind && !read(I.Src)) ||
      !checkNothingHeld("a load that may end the program"))
    return false;
  if (!reg(Context).is(ValueKind::Context))
    return failKind(Context, "the context");
  if (!checkUnmoved(Context))
    return false;
  clobberArguments(Now.top());
  define(0, Value::scalar());
  Points->loseTrack(Now, reg(0));
  return true;
}
