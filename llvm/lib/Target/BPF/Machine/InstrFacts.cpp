//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What an instruction is, read from its encoding, and how to find its twins.
//
//===----------------------------------------------------------------------===//

#include "Machine/InstrFacts.h"
#include "CORE/Relocation.h"
#include "Machine/BPFSubtarget.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;
using namespace llvm::bpf;

namespace llvm::BPF {
namespace {
struct EncodedInstr {
  uint8_t OpcodeByte;
  uint16_t Variant;
  unsigned Opcode;
};
#define GET_InstrsByEncoding_IMPL
#include "BPFGenSearchableTables.inc"
} // namespace
} // namespace llvm::BPF

/// Access widths in bytes, by the value of the size field.
static constexpr unsigned AccessSizes[] = {4, 2, 1, 8};

static unsigned findOpcode(unsigned OpcodeByte, unsigned Variant = 0) {
  const auto *Found = BPF::lookupEncoding(OpcodeByte, Variant);
  assert(Found && "no such instruction");
  return Found->Opcode;
}

static unsigned getOperationOpcode(InstrFacts::Class Class, unsigned Operation,
                                   bool IsImmediate) {
  return findOpcode(Operation << 4 | (IsImmediate ? 0 : InstrFacts::SourceBit) |
                    Class);
}

static unsigned getAccessOpcode(InstrFacts::Class Class, unsigned Bytes,
                                InstrFacts::Mode Mode = InstrFacts::MEM,
                                unsigned Variant = 0) {
  unsigned Size = find(AccessSizes, Bytes) - std::begin(AccessSizes);
  return findOpcode(Mode << 5 | Size << 3 | Class, Variant);
}

unsigned bpf::getAluOpcode(AluOp Op, bool Is32, bool IsImmediate) {
  return getOperationOpcode(Is32 ? InstrFacts::ALU32 : InstrFacts::ALU,
                            static_cast<unsigned>(Op), IsImmediate);
}

unsigned bpf::getJumpOpcode(Condition Cond, bool Is32, bool IsImmediate) {
  return getOperationOpcode(Is32 ? InstrFacts::JMP32 : InstrFacts::JMP,
                            static_cast<unsigned>(Cond), IsImmediate);
}

unsigned bpf::getLoadOpcode(unsigned Bytes) {
  return getAccessOpcode(InstrFacts::LDX, Bytes);
}

unsigned bpf::getStoreOpcode(unsigned Bytes, bool IsImmediate) {
  return getAccessOpcode(IsImmediate ? InstrFacts::ST : InstrFacts::STX, Bytes);
}

unsigned bpf::getOrderedAccessOpcode(unsigned Bytes, bool IsLoad) {
  constexpr unsigned LoadAcquire = 0x100, StoreRelease = 0x110;
  return getAccessOpcode(InstrFacts::STX, Bytes, InstrFacts::ATOMIC,
                         IsLoad ? LoadAcquire : StoreRelease);
}

using ConditionPair = std::pair<Condition, Condition>;

static std::optional<Condition> findPartner(ArrayRef<ConditionPair> Pairs,
                                            Condition Cond) {
  for (auto [First, Second] : Pairs)
    if (Cond == First || Cond == Second)
      return Cond == First ? Second : First;
  return std::nullopt;
}

std::optional<Condition> bpf::invert(Condition Cond) {
  using C = Condition;
  return findPartner({{C::EQ, C::NE},
                      {C::UGT, C::ULE},
                      {C::UGE, C::ULT},
                      {C::SGT, C::SLE},
                      {C::SGE, C::SLT}},
                     Cond);
}

Condition bpf::swapOperands(Condition Cond) {
  using C = Condition;
  return findPartner({{C::UGT, C::ULT},
                      {C::UGE, C::ULE},
                      {C::SGT, C::SLT},
                      {C::SGE, C::SLE}},
                     Cond)
      .value_or(Cond);
}

bool InstrFacts::isComparison() const {
  return (inClass(JMP) || inClass(JMP32)) &&
         (condition() == Condition::AnyBit || invert(condition()));
}

std::optional<unsigned> InstrFacts::getImmediateForm() const {
  if (hasImmediate() ||
      !(isComparison() || (isAlu() && aluOp() != AluOp::Swap)))
    return std::nullopt;
  if (const auto *Twin =
          BPF::lookupEncoding(Flags & 0xff & ~SourceBit, variant()))
    return Twin->Opcode;
  return std::nullopt;
}

unsigned InstrFacts::accessBytes() const { return AccessSizes[Flags >> 3 & 3]; }

std::optional<int64_t> bpf::getMovedConstant(const MachineInstr &MI) {
  if (!MI.isMoveImmediate() || !MI.getOperand(1).isImm())
    return std::nullopt;
  int64_t Value = MI.getOperand(1).getImm();
  return InstrFacts(MI).is32() ? int64_t(Lo_32(Value)) : Value;
}

bool bpf::carriesRelocation(const MachineInstr &MI) {
  return any_of(MI.operands(), [](const MachineOperand &MO) {
    return MO.isGlobal() && isRelocationGlobal(MO.getGlobal());
  });
}

bool bpf::readsLowHalfOnly(const MachineOperand &Use) {
  const MachineInstr &MI = *Use.getParent();
  InstrFacts Facts(MI);
  if (Use.isImplicit())
    return false;
  if (Facts.accessesMemory())
    return &Use != &getBase(MI) && Facts.accessBytes() <= 4;
  if (Facts.isAlu() && Facts.aluOp() == AluOp::Swap)
    return Facts.variant() <= 32;
  return Facts.is32() || MI.getOpcode() == BPF::ZEXT;
}

MCRegister bpf::getSpelledRegister(const MachineOperand &Operand) {
  const MachineInstr &MI = *Operand.getParent();
  const TargetSubtargetInfo &STI = MI.getMF()->getSubtarget();
  bool IsNarrow =
      MI.getRegClassConstraint(Operand.getOperandNo(), STI.getInstrInfo(),
                               STI.getRegisterInfo()) == &BPF::AsmWRegClass;
  MCRegister Reg = Operand.getReg();
  return IsNarrow ? STI.getRegisterInfo()->getSubReg(Reg, BPF::sub_32) : Reg;
}
