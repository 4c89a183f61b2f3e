//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The conventions of BPF assembly files.
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/BPFMCAsmInfo.h"
#include "MCTargetDesc/RegisterNames.h"
#include "MCTargetDesc/Slot.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace llvm::bpf;

BPFMCAsmInfo::BPFMCAsmInfo(const Triple &TT, const MCTargetOptions &Options)
    : compat::AsmInfoELF(Options) {
  IsLittleEndian = TT.isLittleEndian();
  CodePointerSize = 8;
  MinInstAlignment = SlotSize;
  MaxInstLength = 2 * SlotSize;

  HasIdentDirective = false;
  UsesELFSectionDirectiveForBSS = true;
  // `name = value` would be read as an instruction.
  UsesSetToEquateSymbol = true;

  SupportsDebugInformation = true;
  ExceptionsType = ExceptionHandling::DwarfCFI;
}

bool BPFMCAsmInfo::isValidUnquotedName(StringRef Name) const {
  return !parseRegisterName(Name) && MCAsmInfoELF::isValidUnquotedName(Name);
}
