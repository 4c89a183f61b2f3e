//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Direct reads and writes of relocatable bit-fields. Clang loads the field's
// storage unit and shifts and masks it for the local layout, but the loader
// relocates the address to a window of its own choice, in another layout.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_CORE_BITFIELDS_H
#define LLVM_LIB_TARGET_BPF_CORE_BITFIELDS_H

#include "llvm/Support/Error.h"

namespace llvm {
class Value;

namespace bpf {
class AccessCall;
class FieldPath;
class RelocationWriter;

/// Rewrites the loads and stores through \p Step, the end of \p Path, to use
/// the relocated window and shifts. \p Window is the relocated address.
Error lowerBitFieldAccesses(AccessCall &Step, const FieldPath &Path,
                            Value *Window, RelocationWriter &Writer);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_CORE_BITFIELDS_H
