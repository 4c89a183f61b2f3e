//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reduces a function to what decides the verifier's walk.
//
//===----------------------------------------------------------------------===//

#include "Walk/Outline.h"
#include "Compat/MC.h"
#include "MCTargetDesc/Slot.h"
#include "MachinePasses/Branches.h"
#include "MachinePasses/Utils.h"
#include "Walk/AssemblyReader.h"
#include "Walk/StepWriter.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace llvm::bpf;

static StringRef getAssembly(const MachineInstr &MI) {
  return MI.isInlineAsm() ? MI.getOperand(0).getSymbolName() : "";
}

static unsigned countInstructions(const MachineInstr &MI) {
  if (!MI.isInlineAsm())
    return MI.getOpcode() == BPF::FRAME_ADDRESS ? 2 : !MI.isMetaInstruction();
  const MachineFunction &MF = *MI.getMF();
  return getSubtarget(MF).getInstrInfo()->getInstSizeInBytes(MI) /
         compat::deref(MF.getTarget().getMCAsmInfo()).getMaxInstLength();
}

static unsigned countJumps(const MachineInstr &MI) {
  // A static function is not followed; it has at least an exit.
  if (MI.isCall())
    return 1 + entersCallee(MI);
  return MI.isTerminator() + getAssembly(MI).count("call") +
         getAssembly(MI).count("goto");
}

static bool iterates(const MachineInstr &MI) {
  if (!MI.isCall() || !MI.getOperand(0).isGlobal())
    return false;
  StringRef Name = MI.getOperand(0).getGlobal()->getName();
  return Name.starts_with("bpf_iter_") && Name.ends_with("_next");
}

static void findSuccessors(MachineBasicBlock &MBB, Outline::Block &B) {
  if (std::optional<BlockEnd> End = BlockEnd::of(MBB)) {
    B.Arms = {End->Otherwise->getNumber(),
              End->Taken ? End->Taken->getNumber() : Outline::NoBlock};
    B.IsInvertible = End->invert(*MBB.getParent());
  }
  for (const MachineBasicBlock *Succ : MBB.successors())
    if (!is_contained(B.Arms, Succ->getNumber()))
      B.OtherSuccessors.push_back(Succ->getNumber());
  for (const MachineBasicBlock *Pred : MBB.predecessors())
    B.Predecessors.push_back(Pred->getNumber());
  B.OnlyExits = onlyExits(MBB);
}

namespace {
class StretchWriter {
public:
  StretchWriter(MachineFunction &MF, Outline &Result)
      : Result(Result), Steps(MF, Result), Reader(MF) {}
  void addBlock(MachineBasicBlock &MBB);

private:
  Stretch &start() {
    Stretch &S = Result.Stretches.emplace_back();
    S.FirstStep = S.EndStep = Result.Steps.size();
    return S;
  }
  void addSteps(const MachineInstr &MI) {
    Steps.add(MI);
    Result.Slots += std::max<unsigned>(MI.getDesc().getSize() / SlotSize,
                                       countInstructions(MI));
  }
  void add(const MachineInstr &MI);
  bool addAssembly(ArrayRef<AssemblyLine> Lines);

  Outline &Result;
  StepWriter Steps;
  AssemblyReader Reader;
};
} // namespace

void StretchWriter::add(const MachineInstr &MI) {
  if (iterates(MI))
    start().Iterates = true;
  Result.EntersCallees |= MI.isCall() && entersCallee(MI);
  addSteps(MI);
  Stretch &S = Result.Stretches.back();
  S.EndStep = Result.Steps.size();
  S.Instructions += countInstructions(MI);
  S.Jumps += countJumps(MI);
  if (MI.isCall() || getAssembly(MI).contains("call"))
    start().IsPrunePoint = true;
}

bool StretchWriter::addAssembly(ArrayRef<AssemblyLine> Lines) {
  // The stretches that jump to each line, and to the end.
  SmallVector<SmallVector<unsigned, 1>> Arrivals(Lines.size() + 1);
  auto Arrive = [&](ArrayRef<unsigned> Jumps) {
    for (unsigned Jump : Jumps)
      Result.Stretches[Jump].JumpsTo = Result.Stretches.size();
    if (!Jumps.empty())
      start().IsPrunePoint = true;
  };
  for (auto [Index, Line] : enumerate(Lines)) {
    Arrive(Arrivals[Index]);
    if (!Line.JumpsTo) {
      add(*Line.MI);
      continue;
    }
    Arrivals[*Line.JumpsTo].push_back(Result.Stretches.size());
    start().Tests = InstrFacts(*Line.MI).isComparison();
    addSteps(*Line.MI);
    start();
  }
  Arrive(Arrivals.back());
  return !Lines.empty();
}

void StretchWriter::addBlock(MachineBasicBlock &MBB) {
  Outline::Block &B = Result.Blocks[MBB.getNumber()];
  findSuccessors(MBB, B);
  B.FirstStretch = Result.Stretches.size();
  start();
  for (const MachineInstr &MI : MBB) {
    if (!countInstructions(MI) ||
        (MI.isBranch() && B.Arms[0] != Outline::NoBlock))
      continue;
    if (!MI.isInlineAsm() || !addAssembly(Reader.read(MI)))
      add(MI);
  }
  B.LastStretch = Result.Stretches.size();
  start().Tests = B.branches();
  if (B.branches())
    addSteps(*MBB.getFirstTerminator());
}

Outline::Outline(MachineFunction &MF) : Blocks(MF.size()) {
  for (MachineBasicBlock *MBB :
       ReversePostOrderTraversal<MachineFunction *>(&MF)) {
    Blocks[MBB->getNumber()].Order = InOrder.size();
    InOrder.push_back(MBB->getNumber());
  }
  StretchWriter Writer(MF, *this);
  for (MachineBasicBlock &MBB : MF)
    Writer.addBlock(MBB);
  keepWhatMatters();
}

void Outline::dropValues() {
  HasValues = false;
  PointerArguments.clear();
  for (Stretch &S : Stretches) {
    S.EndStep = S.FirstStep;
    S.Live.clear();
  }
}
