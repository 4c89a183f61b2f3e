//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The kernel takes only ASCII identifiers as names, while C also has `$` and
// Unicode letters, and C++ and Rust have names like `Pair<u32, u32>`.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_BTF_NAMES_H
#define LLVM_LIB_TARGET_BPF_BTF_NAMES_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace llvm::bpf {

bool isValidIdentifier(StringRef Name);

/// Writes each byte that the kernel would refuse as `_XX_`, in hexadecimal, and
/// cuts the result to the kernel's limit.
std::string makeIdentifier(StringRef Name);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_BTF_NAMES_H
