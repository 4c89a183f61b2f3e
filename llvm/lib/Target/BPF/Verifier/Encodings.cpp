//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Which encodings each kernel takes for instructions.
//
//===----------------------------------------------------------------------===//

#include "Verifier/Flow.h"
#include "Verifier/Opcodes.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

namespace {
/// Whether an encoding means anything, and what a kernel needs to know it.
struct Meaning {
  bool Exists;
  std::optional<Capability> Needs = std::nullopt;
};
} // namespace

static Meaning ifSet(bool Exists, bool IsNew, Capability Needed) {
  return IsNew ? Meaning{Exists, Needed} : Meaning{Exists};
}

static Meaning getAluMeaning(Slot I) {
  bool Is64Bit = getClass(I) == OpClass::Alu64,
       HasSource = hasSourceRegister(I);
  bool HasOneOperand = HasSource ? !I.Imm : !I.Src;
  switch (getAluOp(I)) {
  case AluOp::Neg:
    return {!HasSource && !I.Src && !I.Off && !I.Imm};
  case AluOp::End:
    return ifSet(!I.Src && !I.Off && is_contained({16, 32, 64}, I.Imm) &&
                     !(Is64Bit && HasSource),
                 Is64Bit, Capability::VersionFour);
  case AluOp::Mov:
    if (Is64Bit && HasSource && I.Off == 1)
      return {I.Imm == 1 || I.Imm == 1 << 16, Capability::Arenas};
    return ifSet(HasOneOperand &&
                     (!I.Off || (HasSource && (I.Off == 8 || I.Off == 16 ||
                                               (I.Off == 32 && Is64Bit)))),
                 I.Off, Capability::VersionFour);
  case AluOp::Div:
  case AluOp::Mod:
    return ifSet(HasOneOperand && (I.Off == 0 || I.Off == 1), I.Off,
                 Capability::VersionFour);
  default:
    return {getAluOp(I) < AluOp::End && HasOneOperand && !I.Off};
  }
}

static Meaning getJumpMeaning(Slot I) {
  bool Is32Bit = getClass(I) == OpClass::Jmp32,
       HasSource = hasSourceRegister(I);
  switch (getJumpOp(I)) {
  case JumpOp::Always:
    if (HasSource)
      return {!Is32Bit && !I.Src && !I.Off && !I.Imm, Capability::JumpTables};
    return ifSet(!I.Src && !I.Dst && !(Is32Bit ? I.Off : I.Imm), Is32Bit,
                 Capability::VersionFour);
  case JumpOp::Call:
    return {!Is32Bit && !HasSource && !I.Dst && I.Src <= 2};
  case JumpOp::Exit:
    return {!Is32Bit && !HasSource && !I.Src && !I.Dst && !I.Imm};
  case JumpOp::MayGoto:
    return {!Is32Bit && !HasSource && !I.Src && !I.Dst && !I.Imm,
            Capability::MayGoto};
  default:
    return {getJumpOp(I) < JumpOp::MayGoto && (HasSource ? !I.Imm : !I.Src)};
  }
}

static Meaning getAtomicMeaning(Slot I) {
  if (I.Imm == LoadAcquire || I.Imm == StoreRelease)
    return {true, Capability::AcquireAndRelease};
  bool Exists = I.Imm == 0xe1 || I.Imm == AtomicCompareExchange ||
                is_contained({0, 0x40, 0x50, 0xa0}, I.Imm & ~AtomicFetch);
  return ifSet(Exists && getAccessSize(I) >= 4, I.Imm != AtomicAdd,
               Capability::FetchingAtomics);
}

static Meaning getMeaning(Slot I) {
  AccessMode Mode = getMode(I);
  bool IsNarrow = getAccessSize(I) < 8;
  switch (getClass(I)) {
  case OpClass::Ld:
    if (Mode == AccessMode::Abs || Mode == AccessMode::Ind)
      return {IsNarrow && !I.Dst && !I.Off &&
              (Mode == AccessMode::Ind || !I.Src)};
    return {isWideLoad(I) && !I.Off};
  case OpClass::Ldx:
    if (Mode == AccessMode::MemSx)
      return {IsNarrow && !I.Imm, Capability::VersionFour};
    return {Mode == AccessMode::Mem && !I.Imm};
  case OpClass::St:
    return {Mode == AccessMode::Mem && !I.Src};
  case OpClass::Stx:
    if (Mode == AccessMode::Atomic)
      return getAtomicMeaning(I);
    return {Mode == AccessMode::Mem && !I.Imm};
  default:
    return isAlu(I) ? getAluMeaning(I) : getJumpMeaning(I);
  }
}

StringRef model::findEncodingFault(Slot I, KernelVersion Kernel) {
  if (I.Opcode == 0x8d)
    return "the kernel has no call through a register";
  Meaning Found = getMeaning(I);
  if (!Found.Exists || I.Src >= NumRegisters || I.Dst >= NumRegisters)
    return "this is not an instruction";
  if (Found.Needs && !Kernel.has(*Found.Needs))
    return "this instruction needs a newer kernel";
  return "";
}

RegisterUse model::getRegisterUse(Slot I) {
  constexpr unsigned R0 = 1, LegacyContext = 1 << 6;
  unsigned Dst = 1 << I.Dst, Src = 1 << I.Src;
  unsigned Operand = hasSourceRegister(I) ? Src : 0;
  switch (getClass(I)) {
  case OpClass::Ld:
    if (isWideLoad(I))
      return {0, Dst};
    return {LegacyContext | (getMode(I) == AccessMode::Ind ? Src : 0),
            CallClobbers};
  case OpClass::Ldx:
    return {Src, Dst};
  case OpClass::St:
    return {Dst, 0};
  case OpClass::Stx:
    if (I.Imm == LoadAcquire)
      return {Src, Dst};
    if (I.Imm == AtomicCompareExchange)
      return {Dst | Src | R0, R0};
    return {Dst | Src, I.Imm & AtomicFetch ? Src : 0};
  case OpClass::Alu32:
  case OpClass::Alu64:
    if (getAluOp(I) == AluOp::End)
      return {Dst, Dst};
    return {getAluOp(I) == AluOp::Mov ? Operand : Dst | Operand, Dst};
  default:
    break;
  }
  switch (getJumpOp(I)) {
  case JumpOp::Exit:
    return {R0, 0};
  case JumpOp::Always:
  case JumpOp::MayGoto:
    return {hasSourceRegister(I) ? Dst : 0, 0};
  case JumpOp::Call:
    return {ArgumentRegisters, CallClobbers};
  default:
    return {Dst | Operand, 0};
  }
}
