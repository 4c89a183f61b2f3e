//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// How the tools say whose backend they have.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_DRIVER_IDENTITY_H
#define LLVM_CLANG_DRIVER_IDENTITY_H

#include "llvm/Support/raw_ostream.h"

namespace llvm::bpf::driver {

void printVersion(raw_ostream &OS);

/// Prints what `bpf-clang --help` adds to clang's own help.
void printHelp(raw_ostream &OS);

/// Makes a crash dump name the backend.
void claimCrashReports();

} // namespace llvm::bpf::driver

#endif // LLVM_CLANG_DRIVER_IDENTITY_H
