//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Applies a CO-RE relocation to an instruction.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_LOADER_CORE_H
#define LLVM_LIB_TARGET_BPF_LOADER_CORE_H

#include "Loader/Context.h"

namespace llvm::bpf::loader {

/// \p Root is one of the object's types, and \p Access a list of indices such
/// as "0:2:1".
Error relocateAgainstKernel(Context &Ctx, Place P, uint32_t Kind, uint32_t Root,
                            StringRef Access);

} // namespace llvm::bpf::loader

#endif // LLVM_LIB_TARGET_BPF_LOADER_CORE_H
