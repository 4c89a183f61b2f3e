//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The kernel folds only moves, sums, masks and loads from read-only sections,
// and follows nothing through the stack.
//
//===----------------------------------------------------------------------===//

#include "Verifier/Constants.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

Given model::readSection(const Program &Code, unsigned Map, uint64_t Offset,
                         unsigned Size) {
  const MapDefinition &Section = Code.Maps[Map];
  bool IsLittle = Code.Order == endianness::little;
  Given Found = {0};
  for (unsigned I = 0; I < Size; ++I)
    Found.Default = Found.Default << 8 |
                    Section.Contents[Offset + (IsLittle ? Size - 1 - I : I)];
  if (any_of(Section.Settings, [&](std::pair<uint32_t, uint32_t> Part) {
        return Offset < Part.second && Offset + Size > Part.first;
      }))
    Found.Key = Make_64(Map << 4 | Size, Offset);
  return Found;
}

Given model::readImmediate(const Program &Code, const Flow &Facts,
                           unsigned At) {
  Slot I = Code.Code[At];
  const Reference *Target = Facts.Slots[At].Refers;
  if (Target && Target->Is == Reference::LoaderConstant)
    return {uint32_t(I.Imm), xxh3_64bits(Target->Name)};
  if (isWideLoad(I))
    return {Make_64(Code.Code[At + 1].Imm, I.Imm)};
  return {getClass(I) == OpClass::Alu32 ? uint32_t(I.Imm) : uint64_t(I.Imm)};
}

namespace {
struct Registers : std::array<Constant, NumRegisters> {
  bool merge(const Registers &Other) {
    bool Changed = false;
    for (auto [A, B] : zip(*this, Other))
      if (A.Is && (A.Is != B.Is || A.Index != B.Index || A.Bits != B.Bits)) {
        A = {};
        Changed = true;
      }
    return Changed;
  }
};

struct Folder {
  const Program &Code;
  const Flow &Facts;
  SettingReader Setting;

  Constant settle(Given Found) const {
    std::optional<uint64_t> Bits = Found.Key ? Setting(Found) : Found.Default;
    return Bits ? Constant{Constant::Number, 0, *Bits} : Constant();
  }
  Constant calculate(unsigned At, const Registers &Known) const;
  Constant loadWide(unsigned At) const;
  Constant load(Slot I, Constant Address) const;
  void step(unsigned At, Registers &Known) const;
};
} // namespace

Constant Folder::calculate(unsigned At, const Registers &Known) const {
  Slot I = Code.Code[At];
  AluOp Op = getAluOp(I);
  if (!is_contained({AluOp::Mov, AluOp::And, AluOp::Add, AluOp::Sub}, Op))
    return {};
  Constant Left = Known[I.Dst];
  Constant Right = hasSourceRegister(I)
                       ? Known[I.Src]
                       : settle(readImmediate(Code, Facts, At));
  bool AreNumbers = Left.Is == Constant::Number && Right.Is == Constant::Number;
  if (Op == AluOp::Mov && !I.Off)
    return Right;
  if (Op == AluOp::Mov)
    return I.Off > 1 && Right.Is == Constant::Number
               ? settle({uint64_t(SignExtend64(Right.Bits, I.Off))})
               : Constant();
  if (Op == AluOp::And)
    return AreNumbers || Left.getNumber() == 0u || Right.getNumber() == 0u
               ? settle({Left.Bits & Right.Bits})
               : Constant();
  if (hasSourceRegister(I) || Right.Is != Constant::Number ||
      (!AreNumbers && Left.Is != Constant::MapValue))
    return {};
  Left.Bits += Op == AluOp::Add ? Right.Bits : -Right.Bits;
  return Left;
}

Constant Folder::loadWide(unsigned At) const {
  const Reference *Target = Facts.Slots[At].Refers;
  switch (Target ? Target->Is : Reference::TypeId) {
  case Reference::Map:
    return {Constant::Map, Target->Index};
  case Reference::MapValue:
    return {Constant::MapValue, Target->Index, uint64_t(Target->Offset)};
  case Reference::Function:
    return {Constant::Function, Target->Index};
  case Reference::LoaderConstant:
  case Reference::TypeId:
  case Reference::Poison:
    return settle(readImmediate(Code, Facts, At));
  default:
    return {};
  }
}

Constant Folder::load(Slot I, Constant Address) const {
  if (Address.Is != Constant::MapValue)
    return {};
  uint64_t Offset = Address.Bits + I.Off, Size = getAccessSize(I);
  size_t Extent = Code.Maps[Address.Index].Contents.size();
  if (Offset >= Extent || Offset + Size > Extent)
    return {};
  Constant Found = settle(readSection(Code, Address.Index, Offset, Size));
  Found.Bits = getMode(I) == AccessMode::MemSx
                   ? SignExtend64(Found.Bits, 8 * Size)
                   : Found.Bits & maxUIntN(8 * Size);
  return Found;
}

void Folder::step(unsigned At, Registers &Known) const {
  Slot I = Code.Code[At];
  if (getClass(I) == OpClass::Alu64) {
    Known[I.Dst] = calculate(At, Known);
  } else if (getClass(I) == OpClass::Alu32) {
    Constant Wide = calculate(At, Known);
    Known[I.Dst] =
        Wide.Is == Constant::Number ? settle({Lo_32(Wide.Bits)}) : Constant();
  } else if (isWideLoad(I)) {
    Known[I.Dst] = loadWide(At);
  } else if (getClass(I) == OpClass::Ldx) {
    Known[I.Dst] = load(I, Known[I.Src]);
  } else {
    for (unsigned Left = getRegisterUse(I).Writes; Left; Left &= Left - 1)
      Known[countr_zero(Left)] = {};
  }
}

static std::optional<bool> isTaken(Slot I, const Registers &Known) {
  if (!Known[I.Dst].getNumber() ||
      (hasSourceRegister(I) && !Known[I.Src].getNumber()))
    return std::nullopt;
  return decide(
      {getJumpOp(I), getClass(I) == OpClass::Jmp32},
      Number::exactly(Known[I.Dst].Bits),
      Number::exactly(hasSourceRegister(I) ? Known[I.Src].Bits : I.Imm),
      NewestKernel);
}

ConstantArguments model::foldConstants(const Program &Code, const Flow &Facts,
                                       SettingReader Setting, Edges &Paths) {
  Folder Fold = {Code, Facts, Setting};
  ConstantArguments Arguments;
  std::vector<std::optional<bool>> Taken(Code.Code.size());
  for (const Subprogram &F : Code.Functions)
    Paths.goForward(F, Registers(), [&](unsigned At, Registers &Known) {
      Slot I = Code.Code[At];
      if (isJump(I, JumpOp::Call))
        std::copy_n(&Known[1], NumArgumentRegisters, Arguments[At].begin());
      else if (isJump(I) &&
               !is_contained({JumpOp::Always, JumpOp::Exit, JumpOp::MayGoto},
                             getJumpOp(I)))
        Taken[At] = isTaken(I, Known);
      Fold.step(At, Known);
    });
  for (auto [At, Jumps] : enumerate(Taken))
    if (Jumps)
      Paths.decide(At, *Jumps ? getJumpTarget(Code.Code[At], At) : At + 1);
  return Arguments;
}
