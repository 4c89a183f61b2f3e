//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds the places whose values can still decide something, and drops the steps
// that decide nothing. A walk spends its time on steps and on copying places.
//
//===----------------------------------------------------------------------===//

#include "Walk/Outline.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace llvm::bpf;

static PlaceSet toSet(Place P) { return P == Nowhere ? 0 : PlaceSet(1) << P; }

static bool setsTarget(const Step &S) {
  return is_contained({Step::Copy, Step::Compute, Step::Point, Step::Count},
                      S.What);
}

/// Takes \p Live from after \p S to before it. Returns whether \p S matters.
static bool stepBack(const Step &S, PlaceSet &Live) {
  // The verifier needs to know what is added to any pointer.
  bool MayNeed = S.What == Step::Compute && S.Op == AluOp::Add && S.Bits == 64;
  if (setsTarget(S) && !(Live & toSet(S.Target)) && !MayNeed)
    return false;
  if (setsTarget(S) && S.What != Step::Compute)
    Live &= ~toSet(S.Target);
  else
    Live |= toSet(S.Target);
  Live |= toSet(S.Source);
  return true;
}

/// A number that a stretch has just set, and then relies on or passes, comes
/// from no checkpoint.
static void findIdleUses(const Outline &Function, BitVector &Idle) {
  for (const Stretch &Run : Function.Stretches) {
    PlaceSet Fresh = 0, Unframed = 0;
    for (unsigned Index : seq(Run.FirstStep, Run.EndStep)) {
      const Step &S = Function.Steps[Index];
      PlaceSet Target = toSet(S.Target);
      Idle[Index] = (S.What == Step::Rely && (Fresh & Target)) ||
                    (S.What == Step::Pass && (Unframed & Target));
      if (!setsTarget(S))
        continue;
      Fresh &= ~Target;
      Unframed &= ~Target;
      if (S.What == Step::Copy && S.Source == Nowhere) {
        Fresh |= Target;
        // Passing an address in the frame changes what is there.
        if (S.Constant.High < FramePointer / 2 ||
            S.Constant.High > FramePointer)
          Unframed |= Target;
      }
    }
  }
}

void Outline::keepWhatMatters() {
  BitVector Idle(Steps.size()), Matters(Steps.size());
  findIdleUses(*this, Idle);
  SmallVector<PlaceSet, 0> LiveAt(Stretches.size());
  for (bool Changed = true; std::exchange(Changed, false);)
    for (int Number : reverse(InOrder)) {
      const Block &B = Blocks[Number];
      PlaceSet Live = 0, Before = LiveAt[B.FirstStretch];
      for (int Next : concat<const int>(B.Arms, B.OtherSuccessors))
        if (Next != NoBlock)
          Live |= LiveAt[Blocks[Next].FirstStretch];
      for (unsigned Run :
           reverse(seq_inclusive(B.FirstStretch, B.LastStretch))) {
        const Stretch &S = Stretches[Run];
        if (S.JumpsTo)
          Live = LiveAt[S.JumpsTo] | (S.Tests ? Live : 0);
        if (S.Tests)
          stepBack(Steps[S.EndStep], Live);
        for (unsigned Index : reverse(seq(S.FirstStep, S.EndStep)))
          Matters[Index] = !Idle[Index] && stepBack(Steps[Index], Live);
        LiveAt[Run] = Live;
      }
      Changed |= Live != Before;
    }

  for (auto [Run, Live] : zip_equal(Stretches, LiveAt)) {
    for (; Live; Live &= Live - 1)
      Run.Live.push_back(countr_zero(Live));
    unsigned End = std::exchange(Run.EndStep, Run.FirstStep);
    for (unsigned Index : seq(Run.FirstStep, End))
      if (Matters[Index])
        Steps[Run.EndStep++] = Steps[Index];
  }
}
