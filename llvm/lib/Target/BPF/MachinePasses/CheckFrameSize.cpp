//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Refuses a frame that is larger than the kernel allows, with one error that
// says what fills it.
//
//===----------------------------------------------------------------------===//

#include "Machine/InstrFacts.h"
#include "MachinePasses/Passes.h"
#include "Support/Diagnostics.h"
#include "Support/Options.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace {
struct Variable {
  uint64_t Size;
  StringRef Name;
  DebugLoc Declared;
};
} // namespace

static Variable describe(const MachineFrameInfo &Frame, int FI) {
  Variable Result{static_cast<uint64_t>(Frame.getObjectSize(FI)), "", {}};
  auto *Alloca = const_cast<AllocaInst *>(Frame.getObjectAllocation(FI));
  if (!Alloca)
    return Result;
  Result.Name = Alloca->getName();
  SmallVector<DbgVariableRecord *> Records(at::getDVRAssignmentMarkers(Alloca));
  append_range(Records, findDVRDeclares(Alloca));
  if (!Records.empty()) {
    const DILocalVariable &Source = *Records.front()->getVariable();
    Result.Name = Source.getName();
    Result.Declared = DILocation::get(Source.getContext(), Source.getLine(),
                                      /*Column=*/1, Source.getScope());
  }
  return Result;
}

static DebugLoc findFirstLine(const MachineFunction &MF) {
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB)
      if (!MI.isDebugInstr() && MI.getDebugLoc() && MI.getDebugLoc().getLine())
        return MI.getDebugLoc();
  return {};
}

bool bpf::checkFrameSize(MachineFunction &MF) {
  constexpr unsigned DisplacementReach = 32768, MostNamed = 3;
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  unsigned Limit = std::min(getStackLimit(), DisplacementReach);
  if (Frame.getStackSize() <= Limit)
    return false;

  SmallVector<Variable> Variables;
  uint64_t Spilled = 0;
  for (int FI : seq(Frame.getObjectIndexEnd())) {
    if (Frame.isDeadObjectIndex(FI))
      continue;
    if (Frame.isSpillSlotObjectIndex(FI))
      Spilled += Frame.getObjectSize(FI);
    else
      Variables.push_back(describe(Frame, FI));
  }
  sort(Variables, [](auto &A, auto &B) {
    return std::pair(B.Size, A.Name) < std::pair(A.Size, B.Name);
  });

  std::string Text;
  raw_string_ostream OS(Text);
  OS << "the stack frame of '" << MF.getName() << "' takes "
     << Frame.getStackSize() << " bytes, over the BPF stack limit of " << Limit
     << " (";
  for (const Variable &Var : ArrayRef(Variables).take_front(MostNamed))
    OS << (Var.Name.empty() ? Twine("a variable") : "'" + Var.Name + "'")
       << ": " << Var.Size << " bytes, ";
  OS << "spilled registers: " << Spilled
     << " bytes); move large variables into a per-CPU array map";
  bool IsDeclared = !Variables.empty() && Variables.front().Declared &&
                    Variables.front().Declared.getLine();
  reportError(MF.getFunction(),
              IsDeclared ? Variables.front().Declared : findFirstLine(MF),
              Text);
  // Emission still runs, and the encoder could not hold these displacements.
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      if (InstrFacts(MI).accessesMemory() && getDisplacement(MI).isImm())
        getDisplacement(MI).setImm(0);
  return true;
}
