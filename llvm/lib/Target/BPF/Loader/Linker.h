//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Puts a program together with the functions that it needs.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_LOADER_LINKER_H
#define LLVM_LIB_TARGET_BPF_LOADER_LINKER_H

#include "Loader/Context.h"

namespace llvm::bpf::loader {

/// \p Main is the index of a function.
model::Program linkProgram(const Context &Ctx, unsigned Main);

} // namespace llvm::bpf::loader

#endif // LLVM_LIB_TARGET_BPF_LOADER_LINKER_H
