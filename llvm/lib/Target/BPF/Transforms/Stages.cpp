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

#include "Transforms/Stages.h"

using namespace llvm;

void bpf::registerTransformsPasses(PassBuilder &, const TargetMachine &) {}

void bpf::addTransformsCodeGenPasses(ModulePassManager &,
                                     const TargetMachine &) {}
