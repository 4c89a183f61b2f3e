//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Turns tracked assignments into declarations where nothing is lost.
//
//===----------------------------------------------------------------------===//

#include "Optimize/DeclareVariables.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

#define DEBUG_TYPE "bpf-declare-variables"
ALWAYS_ENABLED_STATISTIC(NumDeclared, "Variables declared in their slots");

/// Whether the optimizer has left the store behind \p Assignment in its place.
static bool isStillStored(DbgVariableRecord &Assignment) {
  return any_of(at::getAssignmentInsts(&Assignment), [&](Instruction *I) {
    return isa<AllocaInst>(I) || (I->getParent() == Assignment.getParent() &&
                                  I->comesBefore(Assignment.getInstruction()));
  });
}

/// The slot that holds the whole variable after \p Record, if one does.
static AllocaInst *findHome(DbgVariableRecord &Record, const DataLayout &DL) {
  if (!Record.isDbgAssign() || Record.isKillAddress() ||
      Record.getAddressExpression()->getNumElements() || !isStillStored(Record))
    return nullptr;
  APInt Offset(64, 0);
  auto *Slot = dyn_cast<AllocaInst>(
      Record.getAddress()->stripAndAccumulateInBoundsConstantOffsets(DL,
                                                                     Offset));
  std::optional<uint64_t> Bits = Record.getVariable()->getSizeInBits();
  if (!Slot || !Slot->isStaticAlloca() || !Bits ||
      *Slot->getAllocationSizeInBits(DL) < *Bits)
    return nullptr;
  return Offset * 8 == Record.getFragmentOrEntireVariable().OffsetInBits
             ? Slot
             : nullptr;
}

/// Returns whether any assignment is left to track.
static bool declareVariables(Function &F) {
  MapVector<DebugVariableAggregate, SmallVector<DbgVariableRecord *, 2>,
            DenseMap<DebugVariableAggregate, unsigned>>
      Variables;
  for (Instruction &I : instructions(F))
    for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
      Variables[DebugVariableAggregate(&Record)].push_back(&Record);

  bool IsAnyLeft = false;
  for (auto &Records : make_second_range(Variables)) {
    DbgVariableRecord &First = *Records.front();
    AllocaInst *Home = findHome(First, F.getDataLayout());
    if (!Home || any_of(Records, [&](DbgVariableRecord *Record) {
          return findHome(*Record, F.getDataLayout()) != Home;
        })) {
      IsAnyLeft |=
          any_of(Records, std::mem_fn(&DbgVariableRecord::isDbgAssign));
      continue;
    }
    bpf::noteRewrite(NumDeclared, *Home);
    DbgVariableRecord::createDVRDeclare(Home, First.getVariable(),
                                        DIExpression::get(F.getContext(), {}),
                                        First.getDebugLoc(), First);
    for (DbgVariableRecord *Record : Records)
      Record->eraseFromParent();
  }
  return IsAnyLeft;
}

PreservedAnalyses bpf::DeclareVariablesPass::run(Module &M,
                                                 ModuleAnalysisManager &) {
  if (!isAssignmentTrackingEnabled(M))
    return PreservedAnalyses::all();
  bool IsAnyLeft = false;
  for (Function &F : M)
    IsAnyLeft |= declareVariables(F);
  if (!IsAnyLeft)
    M.setModuleFlag(Module::Max, "debug-info-assignment-tracking",
                    ConstantInt::getFalse(M.getContext()));
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
