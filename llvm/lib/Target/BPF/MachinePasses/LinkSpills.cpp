//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Keeps a spilled value and its reloads linked for the verifier.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Passes.h"

bool llvm::bpf::linkSpills(MachineFunction &) { return false; }
