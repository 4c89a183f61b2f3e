//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds what a slot of a program belongs to.
//
//===----------------------------------------------------------------------===//

#include "Verifier/Program.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace llvm::bpf::model;

unsigned Program::getFunctionAt(unsigned Slot) const {
  auto After = partition_point(
      Functions, [&](const Subprogram &F) { return F.Begin <= Slot; });
  return After - Functions.begin() - 1;
}

const SourceLine *Program::getLineAt(unsigned Slot) const {
  auto After = partition_point(
      Lines, [&](const auto &Line) { return Line.first <= Slot; });
  if (After == Lines.begin() ||
      After[-1].first < Functions[getFunctionAt(Slot)].Begin)
    return nullptr;
  return &After[-1].second;
}
