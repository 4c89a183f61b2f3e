//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Constraints of inline assembly, and registers that the source names.
//
//===----------------------------------------------------------------------===//

#include "ISel/BPFISelLowering.h"
#include "Support/Diagnostics.h"

using namespace llvm;

TargetLowering::ConstraintType
BPFTargetLowering::getConstraintType(StringRef Constraint) const {
  return Constraint == "w" ? C_RegisterClass
                           : TargetLowering::getConstraintType(Constraint);
}

std::pair<unsigned, const TargetRegisterClass *>
BPFTargetLowering::getRegForInlineAsmConstraint(const TargetRegisterInfo *TRI,
                                                StringRef Constraint,
                                                MVT VT) const {
  if (Constraint == "r")
    return {0, &BPF::GPRRegClass};
  if (Constraint == "w")
    return {0, &BPF::AsmWRegClass};
  // Without 32-bit values the generic lookup does not see wN, and would drop a
  // clobber of it.
  std::string Whole;
  if (!STI.hasAlu32() && Constraint.starts_with_insensitive("{w"))
    Constraint = Whole = ("{r" + Constraint.drop_front(2)).str();
  return TargetLowering::getRegForInlineAsmConstraint(TRI, Constraint, VT);
}

Register BPFTargetLowering::getRegisterByName(const char *Name, LLT,
                                              const MachineFunction &MF) const {
  if (StringRef(Name) != "r10")
    bpf::reportError(MF.getFunction(), DebugLoc(),
                     Twine("'") + Name +
                         "' cannot be a global register variable; only r10 "
                         "keeps its value");
  return BPF::R10;
}
