//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Registers by number and by name.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_MCTARGETDESC_REGISTERNAMES_H
#define LLVM_LIB_TARGET_BPF_MCTARGETDESC_REGISTERNAMES_H

#include "MCTargetDesc/BPFMCTargetDesc.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCRegister.h"
#include <optional>

namespace llvm::bpf {

constexpr unsigned NumRegisters = 12;
static_assert(BPF::R11 - BPF::R0 == NumRegisters - 1,
              "registers must be enumerated in the order of their numbers");

struct RegisterName {
  unsigned Number;
  bool IsW;

  /// The register that an instruction holds, however it was spelled.
  MCRegister getWhole() const { return BPF::R0 + Number; }
};

/// Recognises `r0` to `r11` and `w0` to `w11`, in either case.
inline std::optional<RegisterName> parseRegisterName(StringRef Name) {
  if (Name.size() < 2)
    return std::nullopt;
  char Letter = toLower(Name.front());
  StringRef Digits = Name.drop_front();
  unsigned Number;
  if ((Letter != 'r' && Letter != 'w') ||
      (Digits.size() > 1 && Digits.front() == '0') ||
      Digits.getAsInteger(10, Number) || Number >= NumRegisters)
    return std::nullopt;
  return RegisterName{Number, Letter == 'w'};
}

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_MCTARGETDESC_REGISTERNAMES_H
