//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Chooses the type of each ELF relocation.
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/BPFMCTargetDesc.h"
#include "MCTargetDesc/Fixups.h"
#include "llvm/ADT/Twine.h"
#include "llvm/MC/MCELFObjectWriter.h"
#include "llvm/MC/MCSymbol.h"
#include "llvm/MC/MCValue.h"

using namespace llvm;
using namespace llvm::bpf;

/// Whether a 4-byte reference to \p Symbol is an offset in its section, which a
/// dynamic loader must leave alone: .BTF.ext has these to labels in code, and
/// .BTF to variables.
static bool isSectionOffset(const MCSymbol &Symbol) {
  if (!Symbol.isInSection())
    return false;
  unsigned Wanted = ELF::SHF_ALLOC | (Symbol.isTemporary() ? ELF::SHF_EXECINSTR
                                                           : ELF::SHF_WRITE);
  const auto &Section = static_cast<const MCSectionELF &>(Symbol.getSection());
  return (Section.getFlags() & Wanted) == Wanted;
}

namespace {
class BPFELFObjectWriter : public MCELFObjectTargetWriter {
public:
  BPFELFObjectWriter()
      : MCELFObjectTargetWriter(/*Is64Bit_=*/true, ELF::ELFOSABI_NONE,
                                ELF::EM_BPF, /*HasRelocationAddend_=*/false) {}

  unsigned getRelocType(const MCFixup &Fixup, const MCValue &Target,
                        bool) const override {
    switch (Fixup.getKind()) {
    case FixupImm64:
      return ELF::R_BPF_64_64;
    case FixupCall:
      return ELF::R_BPF_64_32;
    case FK_Data_8:
      return ELF::R_BPF_64_ABS64;
    case FK_Data_4:
      return isSectionOffset(*Target.getAddSym()) ? ELF::R_BPF_64_NODYLD32
                                                  : ELF::R_BPF_64_ABS32;
    default:
      reportError(Fixup.getLoc(), "BPF has no relocation for this value");
      return ELF::R_BPF_NONE;
    }
  }
};
} // namespace

std::unique_ptr<MCObjectTargetWriter> bpf::createELFObjectWriter() {
  return std::make_unique<BPFELFObjectWriter>();
}
