//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Removes zero extensions and masks of values whose upper bits are already
// zero, across blocks and through PHIs, and expands the extensions that stay.
// This is more than an optimisation: the kernel turns a 32-bit load of
// `skb->data` into a 64-bit pointer, which an extension would destroy.
//
// Only facts that the verifier also derives are used, so it loses no bound.
// Runs on SSA form, at every optimisation level.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Capabilities.h"
#include "Kernel/Helpers.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/ShareExtensions.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/IndexedMap.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-mi-zext-elim"
ALWAYS_ENABLED_STATISTIC(NumRemoved, "Extensions and masks removed");
ALWAYS_ENABLED_STATISTIC(NumKept, "Extensions kept");

namespace {
/// For each virtual register, how many low bits may be set. The search starts
/// from none and only raises a count, so cycles of PHIs end.
class ActiveBits {
public:
  explicit ActiveBits(MachineFunction &MF);
  unsigned of(const MachineOperand &MO) const {
    if (MO.isImm())
      return bit_width(static_cast<uint64_t>(MO.getImm()));
    return getDefinition(MO) ? Bits[MO.getReg()] : 64;
  }

private:
  unsigned ofResult(const MachineInstr &MI) const;
  unsigned ofArithmetic(const MachineInstr &MI) const;

  IndexedMap<uint8_t, VirtReg2IndexFunctor> Bits;
};
} // namespace

ActiveBits::ActiveBits(MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  Bits.resize(MRI.getNumVirtRegs());
  // In rounds, so that a PHI is not visited once for each of its inputs.
  SetVector<const MachineInstr *> Round;
  for (const MachineBasicBlock &MBB : MF)
    Round.insert_range(make_pointer_range(MBB));
  while (!Round.empty())
    for (const MachineInstr *MI : Round.takeVector())
      for (const MachineOperand &Def : MI->all_defs()) {
        if (!Def.getReg().isVirtual())
          continue;
        unsigned Count = ofResult(*MI);
        if (Count <= Bits[Def.getReg()])
          continue;
        Bits[Def.getReg()] = Count;
        Round.insert_range(
            make_pointer_range(MRI.use_nodbg_instructions(Def.getReg())));
      }
}

/// After these the verifier knows nothing of the register, not even that a
/// 32-bit instruction has cleared its upper half.
static bool isOpaqueToVerifier(InstrFacts Facts) {
  switch (Facts.aluOp()) {
  case AluOp::Div:
  case AluOp::Mod:
  case AluOp::Neg:
    return true;
  case AluOp::Lsh:
  case AluOp::Rsh:
  case AluOp::Arsh:
    return !Facts.hasImmediate();
  case AluOp::Mul:
  case AluOp::Or:
  case AluOp::Xor:
    return !Facts.hasImmediate() &&
           !kernelHas(Capability::BoundedVariableOperands);
  default:
    return false;
  }
}

/// Whether a check may give the result of \p MI a bound that is worth keeping.
static bool mayBeChecked(const MachineInstr &MI) {
  return any_of(MI.getMF()->getRegInfo().use_nodbg_instructions(
                    MI.getOperand(0).getReg()),
                [](const MachineInstr &User) {
                  return User.isPHI() || InstrFacts(User).isComparison() ||
                         (User.getOpcode() == BPF::ZEXT && mayBeChecked(User));
                });
}

/// How many low bits \p MI keeps, if it only clears the others.
static std::optional<unsigned> getKeptBits(const MachineInstr &MI) {
  if (MI.getOpcode() == BPF::ZEXT)
    return 32;
  InstrFacts Facts(MI);
  if (!Facts.is(AluOp::And) || !MI.getOperand(2).isImm())
    return std::nullopt;
  uint64_t Mask = MI.getOperand(2).getImm();
  return countr_one(Facts.is32() ? Lo_32(Mask) : Mask);
}

/// Whether the result of \p MI is extended for more than to be stored, or to be
/// passed to a helper that takes no size.
static bool mayNeedBound(const MachineInstr &MI) {
  auto OnlyHandsOver = [](const MachineInstr &User) {
    if (InstrFacts(User).isRegisterStore())
      return true;
    const MachineInstr *Next = &User;
    while (Next && !Next->isCall() && User.isCopy())
      Next = Next->getNextNode();
    return Next && Next->isCall() && Next->getOperand(0).isImm() &&
           getSizeArguments(Next->getOperand(0).getImm()).empty();
  };
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  return any_of(MRI.use_nodbg_instructions(MI.getOperand(0).getReg()),
                [&](const MachineInstr &User) {
                  return getKeptBits(User) ? mayNeedBound(User)
                                           : !OnlyHandsOver(User);
                });
}

/// The width of the legacy packet load or exchange whose r0 \p Copy reads. The
/// verifier does not know that of the load.
static unsigned getBitsInR0(const MachineInstr &Copy) {
  for (const MachineInstr *MI = Copy.getPrevNode(); MI; MI = MI->getPrevNode())
    if (MI->modifiesRegister(BPF::R0,
                             getSubtarget(*MI->getMF()).getRegisterInfo())) {
      InstrFacts Facts(*MI);
      return Facts.isAtomic() || (Facts.isPacketLoad() && !mayNeedBound(Copy))
                 ? Facts.accessBytes() * 8
                 : 64;
    }
  return 64;
}

/// The mask of assembly that says only `%0 &= N`, which is how people hide a
/// mask from the optimizer.
static std::optional<uint64_t> getAssemblyMask(const MachineInstr &MI) {
  if (!MI.isInlineAsm())
    return std::nullopt;
  auto [Target, Mask] =
      StringRef(MI.getOperand(0).getSymbolName()).trim("; \t\r\n").split("&=");
  // Each operand is a word of flags and then its value.
  constexpr unsigned First = InlineAsm::MIOp_FirstOperand + 1;
  if (Target.rtrim() != "$0" || range_size(MI.all_defs()) != 1 ||
      MI.getNumOperands() <= First + 2)
    return std::nullopt;
  int64_t Value = -1;
  if (Mask.ltrim() == "$1" && MI.getOperand(First + 2).isImm())
    Value = MI.getOperand(First + 2).getImm();
  else if (Mask.ltrim().getAsInteger(0, Value))
    return std::nullopt;
  return isUInt<31>(Value) ? std::optional(Value) : std::nullopt;
}

unsigned ActiveBits::ofResult(const MachineInstr &MI) const {
  InstrFacts Facts(MI);
  if (std::optional<int64_t> Value = getMovedConstant(MI))
    return bit_width(static_cast<uint64_t>(*Value));
  if (std::optional<uint64_t> Mask = getAssemblyMask(MI))
    return bit_width(*Mask);
  if (Facts.isPlainLoad() || Facts.isAtomic())
    return Facts.accessBytes() * 8;
  if (Facts.isAlu() && isOpaqueToVerifier(Facts) && mayBeChecked(MI))
    return 64;
  if (Facts.isAlu() && Facts.aluOp() == AluOp::Swap)
    return Facts.variant() == 64 || mayNeedBound(MI) ? 64 : 32;
  if (Facts.isAlu())
    return std::min(ofArithmetic(MI), Facts.is32() ? 32U : 64U);
  if (MI.getOpcode() == BPF::ZEXT)
    return std::min(of(MI.getOperand(1)), 32U);
  if (MI.isCopy())
    return MI.getOperand(1).getReg() == BPF::R0 ? getBitsInR0(MI)
                                                : of(MI.getOperand(1));

  if (!MI.isPHI())
    return 64;
  unsigned Most = 0;
  for (const MachineOperand &Input : MI.all_uses())
    Most = std::max(Most, of(Input));
  return Most;
}

unsigned ActiveBits::ofArithmetic(const MachineInstr &MI) const {
  InstrFacts Facts(MI);
  if (Facts.is(AluOp::And))
    return std::min(of(MI.getOperand(1)), of(MI.getOperand(2)));
  if (Facts.is(AluOp::Xor) && mayNeedBound(MI) &&
      !kernelHas(Capability::BoundedXor, getSubtarget(*MI.getMF()).getCPU()))
    return 64;
  if ((Facts.is(AluOp::Or) || Facts.is(AluOp::Xor)) &&
      !isOpaqueToVerifier(Facts))
    return std::max(of(MI.getOperand(1)), of(MI.getOperand(2)));
  if (!(Facts.is(AluOp::Lsh) || Facts.is(AluOp::Rsh)) ||
      !MI.getOperand(2).isImm())
    return 64;
  unsigned Before = std::min(of(MI.getOperand(1)), Facts.is32() ? 32U : 64U);
  unsigned Count = MI.getOperand(2).getImm() & (Facts.is32() ? 31 : 63);
  return Facts.is(AluOp::Lsh) ? Before + Count
                              : Before - std::min(Before, Count);
}

static void expandToShifts(MachineInstr &MI, unsigned Down) {
  Register High =
      MI.getMF()->getRegInfo().createVirtualRegister(&BPF::GPRRegClass);
  buildBefore(MI, BPF::LSH_ri, High).add(MI.getOperand(1)).addImm(32);
  buildBefore(MI, Down, MI.getOperand(0).getReg()).addReg(High).addImm(32);
  MI.eraseFromParent();
}

static void expandExtension(MachineInstr &MI) {
  noteRewrite(NumKept, MI);
  MachineFunction &MF = *MI.getMF();
  if (getSubtarget(MF).hasAlu32())
    return setOpcode(MI, BPF::MOV32_rr);
  expandToShifts(MI, BPF::RSH_ri);
}

static bool isTestedIn32Bits(const MachineOperand &Value, unsigned Depth = 0) {
  constexpr unsigned Deepest = 2;
  const MachineInstr *Def = getDefinition(Value);
  if (!Def)
    return false;
  return any_of(
             Def->getMF()->getRegInfo().use_nodbg_instructions(Value.getReg()),
             [](const MachineInstr &User) {
               return InstrFacts(User).isComparison() &&
                      InstrFacts(User).is32();
             }) ||
         (Def->isPHI() && Depth != Deepest &&
          any_of(Def->all_uses(), [&](const MachineOperand &Input) {
            return isTestedIn32Bits(Input, Depth + 1);
          }));
}

/// The verifier sign-extends by the bounds of the whole register, and a 32-bit
/// test tells it nothing of those. It does follow two shifts.
static bool losesBounds(const MachineInstr &MI, const ActiveBits &Active) {
  return MI.getOpcode() == BPF::MOVSX_32 && Active.of(MI.getOperand(1)) > 32 &&
         mayNeedBound(MI) && isTestedIn32Bits(MI.getOperand(1));
}

/// Returns the extensions that stay.
static SmallVector<MachineInstr *> removeRedundant(MachineFunction &MF) {
  ActiveBits Active(MF);
  SmallVector<MachineInstr *> Extensions, Signed;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : make_early_inc_range(MBB)) {
      std::optional<unsigned> Kept = getKeptBits(MI);
      if (Kept && Active.of(MI.getOperand(1)) <= *Kept) {
        noteRewrite(NumRemoved, MI);
        replaceWithRegister(MI, MI.getOperand(1).getReg());
      } else if (const MachineOperand *Narrow =
                     getExtendedByShifts(&MI, BPF::ARSH_ri);
                 Narrow && Active.of(*Narrow) < 32) {
        noteRewrite(NumRemoved, MI);
        Register Shifted = MI.getOperand(1).getReg();
        replaceWithRegister(MI, Narrow->getReg());
        eraseIfUnused(Shifted, MF.getRegInfo());
      } else if (MI.getOpcode() == BPF::ZEXT) {
        Extensions.push_back(&MI);
      } else if (losesBounds(MI, Active)) {
        Signed.push_back(&MI);
      }
    }
  for (MachineInstr *MI : Signed)
    expandToShifts(*MI, BPF::ARSH_ri);
  return Extensions;
}

bool bpf::removeExtensions(MachineFunction &MF) {
  foldCopies(MF);
  SmallVector<MachineInstr *> Extensions = removeRedundant(MF);
  if (Extensions.empty())
    return true;
  shareExtensions(MF, Extensions);
  // An extension of an extension goes too.
  for (MachineInstr *MI : removeRedundant(MF))
    expandExtension(*MI);
  return true;
}
