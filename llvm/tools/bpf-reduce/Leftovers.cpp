//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Removes what surrounds the machine code: whole functions, and the parts of
// the embedded IR that it no longer needs.
//
//===----------------------------------------------------------------------===//

#include "Program.h"
#include "Reductions.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::bpfreduce;

void bpfreduce::deleteFunctions(Program &P, Chunk &C) {
  for (MachineFunction *MF : P.getFunctions())
    if (C.takesNext())
      P.deleteBody(MF->getFunction());
}

static void deleteLocations(MachineFunction &MF) {
  MF.getVariableDbgInfo().clear();
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : make_early_inc_range(MBB)) {
      if (MI.isDebugInstr())
        MI.eraseFromParent();
      else
        MI.setDebugLoc({});
    }
}

/// The record of a CO-RE relocation needs its type and its function's
/// description, so those stay for as long as there is a relocation.
void bpfreduce::deleteDebugInfo(Program &P, Chunk &C) {
  if (!C.takesNext())
    return;
  for (MachineFunction *MF : P.getFunctions())
    deleteLocations(*MF);
  if (none_of(P.getModule().globals(), [](GlobalVariable &GV) {
        return GV.hasMetadata(LLVMContext::MD_preserve_access_index);
      }))
    StripDebugInfo(P.getModule());
}

static void forgetIRValues(MachineInstr &MI) {
  MachineFunction &MF = *MI.getMF();
  SmallVector<MachineMemOperand *> Accesses;
  for (const MachineMemOperand *Old : MI.memoperands()) {
    MachinePointerInfo Pointer = Old->getPointerInfo();
    if (Old->getValue())
      Pointer = MachinePointerInfo(Old->getAddrSpace());
    Accesses.push_back(MF.getMachineMemOperand(
        Pointer, Old->getFlags(), Old->getMemoryType(), Old->getAlign(),
        AAMDNodes(), /*Ranges=*/nullptr, Old->getSyncScopeID(),
        Old->getSuccessOrdering(), Old->getFailureOrdering()));
  }
  MI.setMemRefs(MF, Accesses);
}

static void deleteIRBody(MachineFunction &MF) {
  for (MachineBasicBlock &MBB : MF) {
    MBB.clearBasicBlock();
    for (MachineInstr &MI : MBB)
      forgetIRValues(MI);
  }
  for (int Object = 0; Object < MF.getFrameInfo().getObjectIndexEnd(); ++Object)
    MF.getFrameInfo().clearObjectAllocation(Object);

  Function &F = MF.getFunction();
  for (BasicBlock &Block : F)
    Block.dropAllReferences();
  F.erase(F.begin(), F.end());
  new UnreachableInst(F.getContext(),
                      BasicBlock::Create(F.getContext(), "", &F));
}

void bpfreduce::deleteIRBodies(Program &P, Chunk &C) {
  for (MachineFunction *MF : P.getFunctions())
    if (none_of(MF->getFunction(),
                [](BasicBlock &Block) { return Block.hasAddressTaken(); }) &&
        C.takesNext())
      deleteIRBody(*MF);
}

void bpfreduce::deleteUnusedGlobals(Program &P, Chunk &C) {
  SmallPtrSet<const Value *, 32> Used;
  for (MachineFunction *MF : P.getFunctions()) {
    Used.insert(&MF->getFunction());
    for (MachineBasicBlock &MBB : *MF)
      for (MachineInstr &MI : MBB) {
        for (MachineOperand &MO : MI.operands())
          if (MO.isGlobal())
            Used.insert(MO.getGlobal());
        for (const MachineMemOperand *Access : MI.memoperands())
          Used.insert(Access->getValue());
      }
  }
  SmallVector<GlobalValue *> Doomed;
  for (GlobalValue &GV : P.getModule().global_values())
    if (GV.use_empty() && !Used.contains(&GV) && C.takesNext())
      Doomed.push_back(&GV);
  for (GlobalValue *GV : Doomed)
    GV->eraseFromParent();
}
