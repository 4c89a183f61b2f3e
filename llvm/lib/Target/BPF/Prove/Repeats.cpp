//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A search checks a field and returns its place, and the caller reads the field
// again. The first load need not dominate the second: where it has not run,
// nothing is known of its atom, which may as well be what it would have read.
//
//===----------------------------------------------------------------------===//

#include "Prove/Interpreter.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::bpf::prove;

void Interpreter::equateRepeat(const Application &New) {
  constexpr size_t MostCandidates = 12;
  // An atom's domain must fit any result.
  if (!IsThorough || New.Operand.isConstant() ||
      !computeKnownBits(New.Of, F.getDataLayout()).isUnknown())
    return;
  size_t Tried = 0;
  for (const Application &Old : reverse(Applications)) {
    Linear Gap = Old.Operand - New.Operand;
    if (Old.Of->getType() != New.Of->getType() || !Old.Source != !New.Source ||
        (New.Source && Old.Source->Root != New.Source->Root) ||
        (Gap.isConstant() && Gap.Constant != 0))
      continue;
    if (++Tried > MostCandidates)
      break;
    if (Facts.isNonNegative(Now, Gap) && Facts.isNonNegative(Now, -Gap)) {
      Facts.add(Now, Old.Result - New.Result);
      Facts.add(Now, New.Result - Old.Result);
      break;
    }
  }
  Applications.push_back(New);
}

void Interpreter::forgetLoads(Instruction &Writer) {
  if (Writer.mayWriteToMemory() || Wanted.WritesElsewhere.contains(&Writer))
    erase_if(Applications, [&](const Application &Load) {
      return Load.Source && mayChange(Writer, *Load.Source);
    });
}
