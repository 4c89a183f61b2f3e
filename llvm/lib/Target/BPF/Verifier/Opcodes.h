//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The parts of an opcode, as RFC 9669 names them.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_VERIFIER_OPCODES_H
#define LLVM_LIB_TARGET_BPF_VERIFIER_OPCODES_H

#include "MCTargetDesc/Slot.h"

namespace llvm::bpf::model {

enum class OpClass : uint8_t { Ld, Ldx, St, Stx, Alu32, Jmp, Jmp32, Alu64 };

enum class AluOp : uint8_t {
  Add,
  Sub,
  Mul,
  Div,
  Or,
  And,
  Lsh,
  Rsh,
  Neg,
  Mod,
  Xor,
  Mov,
  Arsh,
  End
};

enum class JumpOp : uint8_t {
  Always,
  Eq,
  Gt,
  Ge,
  Set,
  Ne,
  SGt,
  SGe,
  Call,
  Exit,
  Lt,
  Le,
  SLt,
  SLe,
  MayGoto,
  /// The opposite of Set, which has no encoding.
  Clear = 16
};

enum class AccessMode : uint8_t { Imm, Abs, Ind, Mem, MemSx, Atomic = 6 };

/// In the immediate of an atomic instruction.
enum AtomicOp : int32_t {
  AtomicAdd = 0,
  AtomicFetch = 1,
  AtomicCompareExchange = 0xf1,
  LoadAcquire = 0x100,
  StoreRelease = 0x110,
};

constexpr unsigned NumRegisters = 11, FramePointer = 10, FirstSavedRegister = 6;

inline OpClass getClass(Slot I) { return OpClass(I.Opcode & 7); }
inline AluOp getAluOp(Slot I) { return AluOp(I.Opcode >> 4); }
inline JumpOp getJumpOp(Slot I) { return JumpOp(I.Opcode >> 4); }
inline AccessMode getMode(Slot I) { return AccessMode(I.Opcode >> 5); }
inline bool hasSourceRegister(Slot I) { return I.Opcode & 8; }
inline unsigned getAccessSize(Slot I) {
  constexpr unsigned Sizes[] = {4, 2, 1, 8};
  return Sizes[I.Opcode >> 3 & 3];
}

inline bool isAlu(Slot I) {
  return getClass(I) == OpClass::Alu32 || getClass(I) == OpClass::Alu64;
}
/// Whether it reads the memory at Src.
inline bool isLoad(Slot I) {
  return getClass(I) == OpClass::Ldx ||
         (getClass(I) == OpClass::Stx && I.Imm == LoadAcquire);
}
/// Whether it writes the memory at Dst.
inline bool isStore(Slot I) {
  return getClass(I) == OpClass::St ||
         (getClass(I) == OpClass::Stx && !isLoad(I));
}
/// Whether it is a store that reads that memory too.
inline bool isUpdate(Slot I) {
  return isStore(I) && getMode(I) == AccessMode::Atomic &&
         I.Imm != StoreRelease;
}
inline bool isJump(Slot I) {
  return getClass(I) == OpClass::Jmp || getClass(I) == OpClass::Jmp32;
}
inline bool isJump(Slot I, JumpOp Op) {
  return isJump(I) && getJumpOp(I) == Op;
}
/// Whether it takes two slots.
inline bool isWideLoad(Slot I) { return I.Opcode == 0x18; }
inline bool isHelperCall(Slot I) { return I.Opcode == 0x85 && I.Src == 0; }

/// Where the direct jump \p I in slot \p At leads.
inline int64_t getJumpTarget(Slot I, unsigned At) {
  bool IsFar = getClass(I) == OpClass::Jmp32 && getJumpOp(I) == JumpOp::Always;
  return int64_t(At) + 1 + (IsFar ? I.Imm : I.Off);
}

/// A bit for each register.
struct RegisterUse {
  unsigned Reads, Writes;
};
constexpr unsigned ArgumentRegisters = 0b111110,
                   CallClobbers = ArgumentRegisters | 1;

/// A call is taken to read all five arguments.
RegisterUse getRegisterUse(Slot I);

} // namespace llvm::bpf::model

#endif // LLVM_LIB_TARGET_BPF_VERIFIER_OPCODES_H
