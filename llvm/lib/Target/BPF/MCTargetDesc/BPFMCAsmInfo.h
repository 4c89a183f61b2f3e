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

#ifndef LLVM_LIB_TARGET_BPF_MCTARGETDESC_BPFMCASMINFO_H
#define LLVM_LIB_TARGET_BPF_MCTARGETDESC_BPFMCASMINFO_H

#include "Compat/MC.h"
#include "llvm/Support/Endian.h"

namespace llvm {
class MCTargetOptions;
class Triple;

namespace bpf {
class BPFMCAsmInfo : public compat::AsmInfoELF {
public:
  BPFMCAsmInfo(const Triple &TT, const MCTargetOptions &Options);

  /// For the `dwarfris` feature, which is not known on construction.
  void setDwarfUsesRelocationsAcrossSections(bool Enable) {
    DwarfUsesRelocationsAcrossSections = Enable;
  }

  bool isValidUnquotedName(StringRef Name) const override;

private:
  /// A BPF stack is never executable, so no section needs to say so.
  MCSection *getStackSection(MCContext &, bool) const override {
    return nullptr;
  }
};

inline endianness getByteOrder(const MCAsmInfo &MAI) {
  return MAI.isLittleEndian() ? endianness::little : endianness::big;
}
} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_MCTARGETDESC_BPFMCASMINFO_H
