//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What an instruction is, read from its encoding, and how to find its twins.
// Passes ask here, so that none of them keeps a list of opcodes.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_MACHINE_INSTRFACTS_H
#define LLVM_LIB_TARGET_BPF_MACHINE_INSTRFACTS_H

#include "MCTargetDesc/BPFMCTargetDesc.h"
#include "llvm/CodeGen/MachineInstr.h"
#include <optional>

namespace llvm::bpf {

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
  Swap
};

enum class Condition : uint8_t {
  EQ = 1,
  UGT,
  UGE,
  AnyBit,
  NE,
  SGT,
  SGE,
  ULT = 0xa,
  ULE,
  SLT,
  SLE
};

/// The condition that holds when \p Cond does not. A bit test has none.
std::optional<Condition> invert(Condition Cond);

/// The condition that means the same with the operands exchanged.
Condition swapOperands(Condition Cond);

/// Whether \p Cond is one of the comparisons that v1 lacks.
inline bool isLessThan(Condition Cond) { return Cond >= Condition::ULT; }

unsigned getAluOpcode(AluOp Op, bool Is32, bool IsImmediate);
unsigned getJumpOpcode(Condition Cond, bool Is32, bool IsImmediate);
unsigned getLoadOpcode(unsigned Bytes);
unsigned getStoreOpcode(unsigned Bytes, bool IsImmediate);
/// An acquiring load or a releasing store.
unsigned getOrderedAccessOpcode(unsigned Bytes, bool IsLoad);

/// The fields of an opcode, as ISA/Formats.td puts them in TSFlags. Every
/// `is` question is answered with no for a pseudo-instruction.
class InstrFacts {
public:
  explicit InstrFacts(const MCInstrDesc &Desc) : Flags(Desc.TSFlags) {}
  explicit InstrFacts(const MachineInstr &MI) : InstrFacts(MI.getDesc()) {}

  bool isAlu() const { return inClass(ALU) || inClass(ALU32); }
  /// Whether this is \p Op, and not its signed or extending variant.
  bool is(AluOp Op) const { return isAlu() && aluOp() == Op && !variant(); }
  AluOp aluOp() const { return static_cast<AluOp>(operation()); }

  /// Whether this is a jump that compares two operands.
  bool isComparison() const;
  Condition condition() const { return static_cast<Condition>(operation()); }

  /// Whether arithmetic or a comparison looks at only the low halves.
  bool is32() const {
    return inClass(JMP32) || (inClass(ALU32) && aluOp() != AluOp::Swap);
  }
  /// Whether the last operand of arithmetic or a comparison is an immediate.
  bool hasImmediate() const { return !(Flags & SourceBit); }
  /// The same operation with an immediate in place of the source register.
  std::optional<unsigned> getImmediateForm() const;

  /// Whether the last two explicit operands are an address.
  bool accessesMemory() const {
    return inClass(LDX) || inClass(ST) || inClass(STX);
  }
  bool isAtomic() const { return inClass(STX) && mode() == ATOMIC; }
  bool isPlainLoad() const { return inClass(LDX) && mode() == MEM; }
  bool isSignedLoad() const { return inClass(LDX) && mode() == MEMSX; }
  bool isRegisterStore() const { return inClass(STX) && mode() == MEM; }
  bool isImmediateStore() const { return inClass(ST); }
  bool isPacketLoad() const { return inClass(LD) && mode() != IMM; }
  unsigned accessBytes() const;

  /// The width of a byte swap or an extending move; 1 for signed division.
  unsigned variant() const { return Flags >> 8 & 0x1ff; }

  enum Class { LD, LDX, ST, STX, ALU32, JMP, JMP32, ALU };
  enum Mode { IMM = 0, MEM = 3, MEMSX = 4, ATOMIC = 6 };
  static constexpr unsigned SourceBit = 8;

private:
  static constexpr uint64_t RealBit = 1 << 17;

  bool inClass(Class C) const {
    return (Flags & (RealBit | 7)) == (RealBit | C);
  }
  unsigned operation() const { return Flags >> 4 & 0xf; }
  unsigned mode() const { return Flags >> 5 & 7; }

  uint64_t Flags;
};

/// The index of the base operand of an access; the displacement follows it.
inline unsigned getBaseIndex(const MachineInstr &MI) {
  return MI.getDesc().getNumOperands() - 2;
}
inline MachineOperand &getBase(MachineInstr &MI) {
  return MI.getOperand(getBaseIndex(MI));
}
inline const MachineOperand &getBase(const MachineInstr &MI) {
  return MI.getOperand(getBaseIndex(MI));
}
inline MachineOperand &getDisplacement(MachineInstr &MI) {
  return MI.getOperand(getBaseIndex(MI) + 1);
}
inline const MachineOperand &getDisplacement(const MachineInstr &MI) {
  return MI.getOperand(getBaseIndex(MI) + 1);
}

/// The 64-bit value that \p MI puts in a register, if it is a known number.
std::optional<int64_t> getMovedConstant(const MachineInstr &MI);

/// Whether \p MI holds a CO-RE value, which the loader will patch.
bool carriesRelocation(const MachineInstr &MI);

/// Whether the instruction ignores the upper half of the register \p Use.
bool readsLowHalfOnly(const MachineOperand &Use);

/// The register that inline assembly has in its text for \p Operand.
MCRegister getSpelledRegister(const MachineOperand &Operand);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_MACHINE_INSTRFACTS_H
