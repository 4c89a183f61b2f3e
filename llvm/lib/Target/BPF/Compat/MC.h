//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What differs between LLVM 22 and 23 in the MC layer. Only this folder asks
// for LLVM's version.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_COMPAT_MC_H
#define LLVM_LIB_TARGET_BPF_COMPAT_MC_H

#include "llvm/Config/llvm-config.h"
#include "llvm/MC/MCAsmInfoELF.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/TargetRegistry.h"

namespace llvm::bpf::compat {

/// For the descriptions of a target, to which LLVM 22 gives pointers and 23
/// gives references.
template <typename T> const T &deref(const T *Info) { return *Info; }
template <typename T> const T &deref(const T &Info) { return Info; }

#if LLVM_VERSION_MAJOR >= 23

using AsmInfoELF = MCAsmInfoELF;
using TargetAsmParser = MCTargetAsmParser;

/// \p MAI must have been made with \p Options, which must outlive it.
inline MCContext createContext(const Triple &TT, const MCAsmInfo &MAI,
                               const MCRegisterInfo &MRI,
                               const MCSubtargetInfo &STI,
                               const MCTargetOptions &Options,
                               const SourceMgr *Sources = nullptr) {
  return MCContext(TT, MAI, MRI, STI, Sources);
}

inline MCTargetAsmParser *createTargetParser(const Target &T,
                                             const MCSubtargetInfo &STI,
                                             MCAsmParser &Parser,
                                             const MCInstrInfo &MII,
                                             const MCTargetOptions &) {
  return T.createMCAsmParser(STI, Parser, MII);
}

#else

class AsmInfoELF : public MCAsmInfoELF {
protected:
  /// Stock's labels of blocks begin with "L" in LLVM 22, and ".L" in 23.
  explicit AsmInfoELF(const MCTargetOptions &) { PrivateLabelPrefix = "L"; }
};

class TargetAsmParser : public MCTargetAsmParser {
protected:
  TargetAsmParser(const MCSubtargetInfo &STI, const MCInstrInfo &MII,
                  const MCTargetOptions &Options)
      : MCTargetAsmParser(Options, STI, MII) {}
};

inline MCContext createContext(const Triple &TT, const MCAsmInfo &MAI,
                               const MCRegisterInfo &MRI,
                               const MCSubtargetInfo &STI,
                               const MCTargetOptions &Options,
                               const SourceMgr *Sources = nullptr) {
  return MCContext(TT, &MAI, &MRI, &STI, Sources, &Options);
}

inline MCTargetAsmParser *createTargetParser(const Target &T,
                                             const MCSubtargetInfo &STI,
                                             MCAsmParser &Parser,
                                             const MCInstrInfo &MII,
                                             const MCTargetOptions &Options) {
  return T.createMCAsmParser(STI, Parser, MII, Options);
}

#endif

} // namespace llvm::bpf::compat

#endif // LLVM_LIB_TARGET_BPF_COMPAT_MC_H
