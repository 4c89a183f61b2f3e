//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The instruction encoding of RFC 9669. It is stated again here, apart from the
// backend's tables, so that a mistake in those cannot cancel itself out.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TOOLS_BPF_RUN_INSTRUCTION_H
#define LLVM_TOOLS_BPF_RUN_INSTRUCTION_H

#include <cstdint>

namespace llvm::bpfrun {

constexpr unsigned SlotSize = 8;
constexpr unsigned FramePointer = 10;

enum class Class { LD, LDX, ST, STX, ALU32, JMP, JMP32, ALU64 };

// clang-format off
enum class AluOp {
  Add, Sub, Mul, Div, Or, And, Lsh, Rsh, Neg, Mod, Xor, Mov, Arsh, End
};
enum class JumpOp {
  Always, Eq, Gt, Ge, Set, Ne, Sgt, Sge, Call, Exit, Lt, Le, Slt, Sle, MayGoto
};
// clang-format on

enum class Mode { Imm, Abs, Ind, Mem, MemSX, Atomic = 6 };

/// The immediate of an atomic instruction.
enum AtomicOp {
  AtomicFetch = 0x01,
  AtomicAdd = 0x00,
  AtomicOr = 0x40,
  AtomicAnd = 0x50,
  AtomicXor = 0xa0,
  AtomicXchg = 0xe1,
  AtomicCmpXchg = 0xf1,
  AtomicLoad = 0x100,
  AtomicStore = 0x110,
};

struct Instruction {
  uint8_t Opcode, Dst, Src;
  int16_t Offset;
  int32_t Imm;
  /// What the loader resolved: the value of a 64-bit load, or the address that
  /// a call goes to.
  uint64_t Wide;

  Class getClass() const { return Class(Opcode & 7); }
  AluOp getAluOp() const { return AluOp(Opcode >> 4); }
  JumpOp getJumpOp() const { return JumpOp(Opcode >> 4); }
  Mode getMode() const { return Mode(Opcode >> 5); }
  bool hasRegisterSource() const { return Opcode & 8; }
  bool isWideLoad() const { return Opcode == 0x18; }
  bool isLocalCall() const { return Opcode == 0x85 && Src == 1; }

  unsigned getAccessSize() const {
    static constexpr unsigned Sizes[] = {4, 2, 1, 8};
    return Sizes[Opcode >> 3 & 3];
  }
};

} // namespace llvm::bpfrun

#endif // LLVM_TOOLS_BPF_RUN_INSTRUCTION_H
