//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The BPF instruction set, as RFC 9669 and the kernel define it.
//
//===----------------------------------------------------------------------===//

include "llvm/Target/Target.td"
include "llvm/TableGen/SearchableTable.td"

include "ISA/Features.td"
include "ISA/Registers.td"
include "ISA/Operands.td"
include "ISA/Formats.td"
include "ISA/Arithmetic.td"
include "ISA/Memory.td"
include "ISA/Control.td"
include "ISA/Pseudos.td"

defm : RemapAllTargetPseudoPointerOperands<GPR>;

def BPFInstrInfo : InstrInfo;

def BPFAsmWriter : AsmWriter {
  let PassSubtarget = true;
}

def BPF : Target {
  let InstructionSet = BPFInstrInfo;
  let AssemblyWriters = [BPFAsmWriter];
  let AllowRegisterRenaming = true;
}
