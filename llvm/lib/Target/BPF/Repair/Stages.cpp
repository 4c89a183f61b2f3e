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

#include "Repair/Stages.h"

using namespace llvm;

void bpf::registerRepairPasses(PassBuilder &, const TargetMachine &) {}

void bpf::addRepairCodeGenPasses(ModulePassManager &, const TargetMachine &) {}

void bpf::addRepairLatePasses(ModulePassManager &, const TargetMachine &) {}
