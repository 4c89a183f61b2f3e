//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The liveness of registers, and what becomes of a slot that is dead in part.
//
//===----------------------------------------------------------------------===//

#include "Verifier/Liveness.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

static unsigned countArguments(const Program &Code, KernelVersion Kernel,
                               Slot I, const Reference *Callee) {
  if (Callee && Callee->Is == Reference::Kfunc && Callee->Type) {
    const Types &Own = *Code.OwnTypes;
    return std::min<size_t>(NumArgumentRegisters,
                            Own[Own[Callee->Type].Referent].Members.size());
  }
  const HelperPrototype *Helper =
      Callee ? nullptr : getPrototype(I.Imm, *Code.Kind, Kernel);
  if (!Helper)
    return NumArgumentRegisters;
  return count_if(Helper->Arguments, [](const HelperArgument &Argument) {
    return Argument.Takes != HelperArgument::Unused;
  });
}

Liveness::Liveness(const Program &Code, KernelVersion Kernel, const Flow &Facts,
                   SettingReader Setting)
    : Paths(Code), Registers(Code.Code.size()) {
  if (Kernel.has(Capability::StaticStackLiveness))
    Stack.emplace(Code, Kernel, Facts, Paths,
                  foldConstants(Code, Facts, Setting, Paths));
  auto Step = [&](unsigned At, uint16_t &Live) {
    Slot I = Code.Code[At];
    auto [Reads, Writes] = getRegisterUse(I);
    if (isJump(I, JumpOp::Call))
      Reads &=
          maxUIntN(countArguments(Code, Kernel, I, Facts.Slots[At].Refers) + 1);
    Live = Reads | (Live & ~Writes);
  };
  for (const Subprogram &F : Code.Functions)
    copy(Paths.goBackward<uint16_t>(F, Step), &Registers[F.Begin]);
}

/// A spill starts in the lower half.
static void forgetHalves(StackSlot &S, bool KeepsLower, bool KeepsUpper) {
  if (!KeepsLower) {
    if (KeepsUpper && S.getSpillSize() == SlotSize) {
      // What is left of these says more than that it was written.
      if (!S.Held.isScalar() || S.Held.isZero())
        return;
      S.scrub();
    }
    if (!S.Held.is(ValueKind::Unset))
      S.Held = {};
    std::fill_n(S.Bytes.begin(), HalfSlot, StackByte::Unset);
  }
  if (!KeepsUpper)
    std::fill_n(&S.Bytes[HalfSlot], HalfSlot, StackByte::Unset);
}

void Liveness::forgetDead(State &Now) {
  unsigned At = Now.At;
  for (Frame &F : reverse(Now.Frames)) {
    for (unsigned R = 0; R < FramePointer; ++R)
      if (!(Registers[At] >> R & 1) && !F.Registers[R].is(ValueKind::Unset))
        F.Registers[R] = {};
    At = F.CallSite;
  }
  if (!Stack)
    return;
  for (auto [F, Live] : zip(Now.Frames, Stack->getLive(Now)))
    for (auto [Index, S] : enumerate(F.Stack))
      if (S.getBytes() && !S.isReserved())
        forgetHalves(S, Live[2 * Index + 1], Live[2 * Index]);
}
