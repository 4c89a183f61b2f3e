//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Makes stores of constants cheaper for the JITs. x86-64 spells the immediate
// out in each store, and arm64 moves it to a register each time, so a run of
// them is better served from one register. That costs at most one slot.
//
// Runs once the frame is laid out, which shows more stores to be neighbours.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Liveness.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-compact-stores"
ALWAYS_ENABLED_STATISTIC(NumJoined, "Pairs of zeros stored as one");
ALWAYS_ENABLED_STATISTIC(NumFromRegister, "Constants stored from a register");

namespace {
struct Step {
  MachineInstr *MI;
  RegSet LiveBefore;
};

/// A free register in which to build a constant.
struct Carrier {
  unsigned Number = 0;
  /// In bytes of x86-64 code.
  int Gain = 0;
  /// Builds the same constant there later, and may do so now instead.
  Step *Move = nullptr;
};
} // namespace

static std::optional<int64_t> getStoredConstant(const MachineInstr &MI) {
  if (!InstrFacts(MI).isImmediateStore() || !MI.getOperand(0).isImm())
    return std::nullopt;
  return MI.getOperand(0).getImm();
}

static bool clearsFrame(const MachineInstr &MI) {
  return getStoredConstant(MI) == 0 && getBase(MI).getReg() == BPF::R10 &&
         getDisplacement(MI).isImm() && !MI.hasOrderedMemoryRef();
}

/// Only of zeros does the verifier know as much whatever the store's width.
static void joinZeros(MachineBasicBlock &MBB) {
  MachineFunction &MF = *MBB.getParent();
  // By offset and size, since the last instruction of any other kind.
  SmallDenseMap<std::pair<int64_t, int64_t>, MachineInstr *> Cleared;
  for (MachineInstr &MI :
       make_early_inc_range(instructionsWithoutDebug(MBB.begin(), MBB.end()))) {
    if (!clearsFrame(MI)) {
      Cleared.clear();
      continue;
    }
    int64_t Offset = getDisplacement(MI).getImm(),
            Bytes = InstrFacts(MI).accessBytes();
    while (Bytes != SlotSize && Offset % Bytes == 0) {
      auto Other = Cleared.find({Offset ^ Bytes, Bytes});
      if (Other == Cleared.end())
        break;
      noteRewrite(NumJoined, MI);
      Other->second->eraseFromParent();
      Cleared.erase(Other);
      Bytes *= 2;
      Offset &= -Bytes;
      setOpcode(MI, getStoreOpcode(Bytes, true));
      getDisplacement(MI).setImm(Offset);
      MI.setMemRefs(MF, MF.getMachineMemOperand(
                            MachinePointerInfo::getUnknownStack(MF),
                            MachineMemOperand::MOStore, Bytes, Align(Bytes)));
    }
    Cleared[{Offset, Bytes}] = &MI;
  }
}

/// A call that preserves a register may do so by a spill.
static bool endsRun(const MachineInstr &MI) {
  return MI.isCall() || MI.isInlineAsm();
}

static Carrier judge(MutableArrayRef<Step> Steps, unsigned Number) {
  // A slot is worth this much machine code, besides its own.
  constexpr int SlotCost = 9;
  constexpr size_t Lookahead = 64;
  const int64_t Value = *getStoredConstant(*Steps.front().MI);
  Carrier Result{Number};
  for (Step &S : Steps.take_front(Lookahead)) {
    if (getWrites(*S.MI) >> Number & 1 && getMovedConstant(*S.MI) == Value) {
      Result.Move = &S;
      return Result;
    }
    if (getStoredConstant(*S.MI) == Value)
      Result.Gain += std::min(InstrFacts(*S.MI).accessBytes(), 4U);
    if (getWrites(*S.MI) >> Number & 1 || endsRun(*S.MI))
      break;
  }
  Result.Gain -= SlotCost + (Value ? 5 : 2);
  if (Steps.front().MI->getMF()->getFunction().hasOptSize())
    Result.Gain = 0;
  return Result;
}

/// Builds the constant of the first step before it, if that pays.
static std::optional<unsigned> buildConstant(MutableArrayRef<Step> Steps) {
  // The JITs save r6-r9 only for a function that uses them.
  constexpr unsigned NumScratch = 6;
  MachineInstr &Store = *Steps.front().MI;
  Carrier Best;
  for (unsigned Number : seq(NumScratch))
    if (!(Steps.front().LiveBefore >> Number & 1))
      if (Carrier Next = judge(Steps, Number); Next.Gain > Best.Gain)
        Best = Next;
  if (!Best.Gain)
    return std::nullopt;
  if (Best.Move) {
    for (Step &S : make_range(Steps.begin(), Best.Move + 1))
      S.LiveBefore |= 1U << Best.Number;
    Best.Move->MI->moveBefore(&Store);
    Best.Move->MI->setDebugLoc(Store.getDebugLoc());
  } else {
    buildBefore(Store, BPF::MOV_ri, getRegister(Best.Number))
        .addImm(*getStoredConstant(Store));
  }
  return Best.Number;
}

static void storeFromRegisters(MachineBasicBlock &MBB, RegSet LiveOut) {
  SmallVector<Step> Steps;
  RegSet Live = LiveOut;
  for (MachineInstr &MI : instructionsWithoutDebug(MBB.rbegin(), MBB.rend())) {
    Live = getLiveBefore(MI, Live, LiveOut);
    Steps.push_back({&MI, Live});
  }
  std::reverse(Steps.begin(), Steps.end());

  std::array<std::optional<int64_t>, NumAllocatable> Held;
  for (auto [Index, S] : enumerate(Steps)) {
    MachineInstr &MI = *S.MI;
    if (std::optional<int64_t> Value = getStoredConstant(MI)) {
      if (!is_contained(Held, Value))
        if (auto Number = buildConstant(MutableArrayRef(Steps).slice(Index)))
          Held[*Number] = Value;
      if (auto *Holder = find(Held, Value); Holder != Held.end()) {
        noteRewrite(NumFromRegister, MI);
        setOpcode(MI, getStoreOpcode(InstrFacts(MI).accessBytes(), false));
        MI.getOperand(0).ChangeToRegister(getRegister(Holder - Held.begin()),
                                          /*isDef=*/false);
      }
    }
    for (auto [Number, Value] : enumerate(Held))
      if (endsRun(MI) || getWrites(MI) >> Number & 1)
        Value = getMovedConstant(MI);
  }
}

bool bpf::compactStores(MachineFunction &MF) {
  Liveness Live(MF);
  for (MachineBasicBlock &MBB : MF)
    if (any_of(MBB, [](const MachineInstr &MI) {
          return InstrFacts(MI).isImmediateStore();
        })) {
      joinZeros(MBB);
      storeFromRegisters(MBB, Live.out(MBB));
    }
  return true;
}
