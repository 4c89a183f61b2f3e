//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Small steps that several machine passes take.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_MACHINEPASSES_UTILS_H
#define LLVM_LIB_TARGET_BPF_MACHINEPASSES_UTILS_H

#include "Machine/BPFSubtarget.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

namespace llvm::bpf {

inline const BPFSubtarget &getSubtarget(const MachineFunction &MF) {
  return MF.getSubtarget<BPFSubtarget>();
}

/// Starts an instruction before \p MI, at the same source line.
template <typename... Result>
MachineInstrBuilder buildBefore(MachineInstr &MI, unsigned Opcode,
                                Result... Dst) {
  return BuildMI(*MI.getParent(), MI, MI.getDebugLoc(),
                 getSubtarget(*MI.getMF()).getInstrInfo()->get(Opcode), Dst...);
}

inline void setOpcode(MachineInstr &MI, unsigned Opcode) {
  MI.setDesc(getSubtarget(*MI.getMF()).getInstrInfo()->get(Opcode));
}

/// In SSA form, deletes \p MI and gives its users \p Replacement.
void replaceWithRegister(MachineInstr &MI, Register Replacement);

/// In SSA form, deletes the definition of \p Reg if nothing reads it.
void eraseIfUnused(Register Reg, MachineRegisterInfo &MRI);

/// After allocation, deletes \p MI, and what debug instructions say of its
/// result.
void eraseDefinition(MachineInstr &MI);

/// Whether \p MI puts a number or an address in a virtual register, and could
/// do so anywhere.
bool buildsConstant(const MachineInstr &MI);

/// Whether a loader may replace \p MI by an instruction that the verifier must
/// not reach. It may not run on any path where the source did not have it.
bool mayBePoisoned(const MachineInstr &MI);

/// Builds the constant \p Def again before \p Place, in a new register.
MachineInstr &rematerialize(const MachineInstr &Def, MachineBasicBlock &MBB,
                            MachineBasicBlock::iterator Place);

/// In SSA form, the value whose low half \p Down extends, if that is the shift
/// \p Opcode by 32 after a left shift by 32.
const MachineOperand *getExtendedByShifts(const MachineInstr *Down,
                                          unsigned Opcode);

/// Whether \p MI is a jump on whether a register is zero.
bool testsZero(const MachineInstr &MI);

/// The IR pointer that the access \p MI came from, if that is known.
const Value *getAccessedPointer(const MachineInstr &MI);

/// In SSA form, removes copies between virtual registers, so that a value has
/// one name whatever widths it is used at.
bool foldCopies(MachineFunction &MF);

/// In SSA form, how a call gets its arguments.
struct CallArguments {
  explicit CallArguments(const MachineInstr &Call);
  /// The definition of what is passed, or null.
  const MachineInstr *getSource(size_t Index) const;

  /// Those that set r1 to r5. Null for the others.
  std::array<const MachineInstr *, 5> Copies{};
};

/// The definition of \p MO if that is a virtual register in SSA form.
MachineInstr *getDefinition(const MachineOperand &MO);

/// Puts values that meet in a phi, other than constants, into one class: they
/// want one register.
IntEqClasses findVariables(const MachineFunction &MF);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_MACHINEPASSES_UTILS_H
