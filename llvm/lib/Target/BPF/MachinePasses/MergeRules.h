//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The kernel specialises some instructions for what the verifier saw there, and
// refuses, slows or miscompiles one that it reaches with different kinds of
// operand. That is why LLVM's tail merging is not used. These rules say when
// one instruction may stand for two.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_MACHINEPASSES_MERGERULES_H
#define LLVM_LIB_TARGET_BPF_MACHINEPASSES_MERGERULES_H

#include "llvm/CodeGen/MachineFunction.h"

namespace llvm::bpf {
class PointerKinds;

/// What two calls of one callee must have in common.
enum class CallAgreement { Nothing, FirstArgument, AllArguments };
CallAgreement getNeededAgreement(const MachineInstr &Call);

/// For two accesses that differ at most in their registers.
bool canShareAccess(const MachineInstr &A, const MachineInstr &B,
                    PointerKinds &Kinds);

/// Whether \p MI must stay where it is, whatever its twin.
bool isUnmergeable(const MachineInstr &MI);

inline bool isVirtual(const MachineOperand &MO) {
  return MO.isReg() && MO.getReg().isVirtual();
}

/// Whether two operands differ at most in which virtual registers they are.
bool areInterchangeable(const MachineOperand &A, const MachineOperand &B);

/// Equal for instructions whose operands are interchangeable.
hash_code hashOperation(const MachineInstr &MI);

/// In SSA form, whether \p A and \p B are one register, or equal constants.
bool holdTheSame(Register A, Register B, const MachineRegisterInfo &MRI);

/// In SSA form, whether one instruction may do the work of two whose operands
/// are interchangeable, if PHIs supply those that differ.
bool canStandFor(const MachineInstr &A, const MachineInstr &B,
                 PointerKinds &Kinds);

/// Whether nothing in \p MF may be merged.
bool forbidsMerging(const MachineFunction &MF);

/// Makes \p Kept describe the source line and the memory of \p Twin as well.
void absorb(MachineInstr &Kept, const MachineInstr &Twin);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_MACHINEPASSES_MERGERULES_H
