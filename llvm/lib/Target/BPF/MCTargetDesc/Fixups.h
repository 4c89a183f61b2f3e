//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The fields of an instruction that can wait for layout. A fixup's offset is
// that of its instruction, as the offset of a BPF relocation is.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_MCTARGETDESC_FIXUPS_H
#define LLVM_LIB_TARGET_BPF_MCTARGETDESC_FIXUPS_H

#include "llvm/MC/MCFixup.h"
#include "llvm/Support/MathExtras.h"
#include <string>

namespace llvm::bpf {

enum FixupKind : MCFixupKind {
  FixupImm32 = FirstTargetFixupKind,
  FixupImm64,
  FixupDisplacement,
  FixupNearJump,
  FixupFarJump,
  FixupCall,
  /// Changes nothing, but is an error unless it lies between two slots.
  FixupSlotBoundary,
};

/// Whether the field can hold \p Value. A 32-bit immediate may also be given as
/// the unsigned number with the same bits.
inline bool fitsField(FixupKind Kind, int64_t Value) {
  switch (Kind) {
  case FixupDisplacement:
  case FixupNearJump:
    return isInt<16>(Value);
  case FixupFarJump:
    return isInt<32>(Value);
  case FixupImm32:
  case FixupCall:
    return isInt<32>(Value) || isUInt<32>(Value);
  case FixupImm64:
  case FixupSlotBoundary:
    return true;
  }
  llvm_unreachable("unknown fixup");
}

/// Says why a value that fails fitsField() is an error.
std::string describeOverflow(FixupKind Kind, int64_t Value);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_MCTARGETDESC_FIXUPS_H
