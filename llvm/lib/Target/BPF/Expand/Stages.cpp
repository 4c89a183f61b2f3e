//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where this folder's passes run.
//
//===----------------------------------------------------------------------===//

#include "Expand/Stages.h"

using namespace llvm;

void bpf::registerExpandPasses(PassBuilder &, const TargetMachine &) {}

void bpf::addExpandCodeGenPasses(ModulePassManager &, const TargetMachine &) {}
