//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Removes stores to the stack that nothing reads. LLVM keeps the clearing of a
// whole struct if it needs any of the middle, and takes every helper to read
// the buffer that it is about to fill.
//
// Runs on SSA form, while each variable still has a place of its own.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Helpers.h"
#include "Kernel/Helpers.h"
#include "Kernel/Prototypes.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-remove-dead-stores"
ALWAYS_ENABLED_STATISTIC(NumRemoved, "Stores to the stack that nothing read");

namespace {
/// Some of the variables' bytes, which are numbered through all of them.
struct Bytes {
  unsigned Begin = 0, End = 0;
};

struct Effect {
  MachineInstr *MI;
  Bytes Written = {};
  SmallVector<Bytes, 2> Read = {};
  bool MayReadEscaped = false;
};

class DeadStores {
public:
  explicit DeadStores(MachineFunction &MF);
  bool remove();

private:
  /// From where \p MI points to the end of that variable.
  Bytes getRest(const MachineInstr &MI) const;
  /// Nothing if \p Size bytes from there are not all in the variable.
  std::optional<Bytes> getPart(const MachineInstr &MI, uint64_t Size) const;
  Effect describeCall(MachineInstr &Call);
  void describe(MachineInstr &MI);
  void findEscapes();
  BitVector getLiveOut(const MachineBasicBlock &MBB) const;
  void stepBack(const Effect &E, BitVector &Live) const;

  MachineFunction &MF;
  bool IsForLinux;
  bool HasDynptr = hasDynptrVariable(MF.getFunction());
  SmallVector<Bytes> Variables;
  BitVector Escaped;
  /// The copies that give an argument to a helper, which does not keep it.
  SmallPtrSet<const MachineInstr *, 32> Lent;
  SmallVector<SmallVector<Effect, 0>> Effects;
  SmallVector<BitVector, 0> LiveIn;
};
} // namespace

Bytes DeadStores::getRest(const MachineInstr &MI) const {
  Bytes All = Variables[getBase(MI).getIndex()];
  uint64_t Offset = getDisplacement(MI).getImm();
  return Offset < All.End - All.Begin
             ? Bytes{All.Begin + unsigned(Offset), All.End}
             : All;
}

std::optional<Bytes> DeadStores::getPart(const MachineInstr &MI,
                                         uint64_t Size) const {
  Bytes Rest = getRest(MI);
  if (Rest.Begin - Variables[getBase(MI).getIndex()].Begin !=
          getDisplacement(MI).getImm() ||
      Size > Rest.End - Rest.Begin)
    return std::nullopt;
  return Bytes{Rest.Begin, Rest.Begin + unsigned(Size)};
}

/// Whether \p Helper sets every byte of its buffer, to zero if it fails.
static bool fillsBuffer(unsigned Helper) {
  return is_contained({ProbeRead, ProbeReadUser, ProbeReadKernel, SkbLoadBytes,
                       SkbLoadBytesRelative},
                      Helper);
}

Effect DeadStores::describeCall(MachineInstr &Call) {
  Effect E{&Call};
  E.MayReadEscaped = true;
  const MachineOperand &Callee = Call.getOperand(0);
  const HelperPrototype *Helper =
      IsForLinux && Callee.isImm() ? getPrototype(Callee.getImm()) : nullptr;
  if (!Helper || any_of(Helper->Arguments, [](const HelperArgument &A) {
        return A.Takes == HelperArgument::Callback;
      }))
    return E;

  CallArguments Given(Call);
  for (auto [Index, Argument] : enumerate(Helper->Arguments)) {
    const MachineInstr *Address = Given.getSource(Index),
                       *Size = Given.getSource(Index + 1);
    // What a helper does not follow, it may store or return as a number.
    if (!Address || Address->getOpcode() != BPF::FRAME_ADDRESS ||
        !is_contained({HelperArgument::MapKey, HelperArgument::MapValue,
                       HelperArgument::Memory},
                      Argument.Takes))
      continue;
    Lent.insert(Given.Copies[Index]);
    std::optional<int64_t> Length =
        Size ? getMovedConstant(*Size) : std::nullopt;
    if (auto Buffer = Length ? getPart(*Address, *Length) : std::nullopt;
        Buffer && fillsBuffer(Callee.getImm()) && !HasDynptr)
      E.Written = *Buffer;
    else
      E.Read.push_back(getRest(*Address));
  }
  return E;
}

void DeadStores::describe(MachineInstr &MI) {
  InstrFacts Facts(MI);
  Effect E{&MI};
  if (MI.isCall()) {
    E = describeCall(MI);
  } else if (Facts.accessesMemory() && getBase(MI).isFI()) {
    std::optional<Bytes> Part = getDisplacement(MI).isImm()
                                    ? getPart(MI, Facts.accessBytes())
                                    : std::nullopt;
    if (MI.mayLoad())
      E.Read.push_back(Part.value_or(Variables[getBase(MI).getIndex()]));
    else
      E.Written = Part.value_or(Bytes());
  } else if (MI.mayLoad() || MI.isInlineAsm()) {
    E.MayReadEscaped = true;
  } else {
    return;
  }
  Effects[MI.getParent()->getNumber()].push_back(std::move(E));
}

void DeadStores::findEscapes() {
  auto StaysKnown = [&](const MachineInstr &MI) {
    if (MI.getOpcode() != BPF::FRAME_ADDRESS)
      return MI.isMetaInstruction() || InstrFacts(MI).accessesMemory();
    return all_of(
        MF.getRegInfo().use_nodbg_instructions(MI.getOperand(0).getReg()),
        [&](const MachineInstr &User) { return Lent.contains(&User); });
  };
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB)
      for (const MachineOperand &MO : MI.operands())
        if (MO.isFI() && !StaysKnown(MI))
          Escaped.set(Variables[MO.getIndex()].Begin,
                      Variables[MO.getIndex()].End);
}

DeadStores::DeadStores(MachineFunction &MF)
    : MF(MF), IsForLinux(hasLinuxHelpers(*MF.getFunction().getParent())),
      Effects(MF.getNumBlockIDs()) {
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  unsigned Total = 0;
  for (int FI : seq(Frame.getObjectIndexEnd())) {
    unsigned Size = Frame.isDeadObjectIndex(FI) ? 0 : Frame.getObjectSize(FI);
    Variables.push_back({Total, Total + Size});
    Total += Size;
  }
  Escaped.resize(Total);
  LiveIn.assign(MF.getNumBlockIDs(), Escaped);
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      describe(MI);
  findEscapes();
}

BitVector DeadStores::getLiveOut(const MachineBasicBlock &MBB) const {
  BitVector Live(Escaped.size());
  for (const MachineBasicBlock *Succ : MBB.successors())
    Live |= LiveIn[Succ->getNumber()];
  return Live;
}

void DeadStores::stepBack(const Effect &E, BitVector &Live) const {
  if (E.MI->getOpcode() == TargetOpcode::INLINEASM_BR)
    Live |= getLiveOut(*E.MI->getParent());
  Live.reset(E.Written.Begin, E.Written.End);
  for (Bytes Read : E.Read)
    Live.set(Read.Begin, Read.End);
  if (E.MayReadEscaped)
    Live |= Escaped;
}

bool DeadStores::remove() {
  auto Order = to_vector(post_order(&MF));
  for (bool Changed = true; std::exchange(Changed, false);)
    for (const MachineBasicBlock *MBB : Order) {
      BitVector Live = getLiveOut(*MBB);
      for (const Effect &E : reverse(Effects[MBB->getNumber()]))
        stepBack(E, Live);
      Changed |= Live != LiveIn[MBB->getNumber()];
      LiveIn[MBB->getNumber()] = std::move(Live);
    }

  bool Removed = false;
  for (const MachineBasicBlock *MBB : Order) {
    BitVector Live = getLiveOut(*MBB);
    for (const Effect &E : reverse(Effects[MBB->getNumber()])) {
      if (E.Written.Begin == E.Written.End || E.MI->hasOrderedMemoryRef() ||
          Live.find_first_in(E.Written.Begin, E.Written.End) >= 0) {
        stepBack(E, Live);
        continue;
      }
      noteRewrite(NumRemoved, *E.MI);
      E.MI->eraseFromParent();
      Removed = true;
    }
  }
  return Removed;
}

bool bpf::removeDeadStores(MachineFunction &MF) {
  // Far more than a frame can hold, even when variables share their places.
  constexpr uint64_t MostBytes = 1 << 14;
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  return Frame.hasStackObjects() && Frame.estimateStackSize(MF) <= MostBytes &&
         DeadStores(MF).remove();
}
