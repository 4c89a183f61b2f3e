//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Turns tracked assignments into declarations and plain locations.
//
//===----------------------------------------------------------------------===//

#include "Optimize/DeclareVariables.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include <set>

using namespace llvm;

#define DEBUG_TYPE "bpf-declare-variables"
ALWAYS_ENABLED_STATISTIC(NumDeclared, "Variables declared in their slots");

namespace {
/// Bits of a variable.
struct Part {
  uint64_t Begin, End;

  explicit Part(const DbgVariableRecord &Record)
      : Begin(Record.getFragmentOrEntireVariable().startInBits()),
        End(Record.getFragmentOrEntireVariable().endInBits()) {}
  bool overlaps(ArrayRef<Part> Others) const {
    return any_of(Others,
                  [&](Part P) { return Begin < P.End && P.Begin < End; });
  }
};

/// Where the first bit of a variable would be, were all of it in memory.
struct Home {
  AllocaInst *Slot = nullptr;
  int64_t Offset = 0;

  bool operator==(Home Other) const {
    return Slot == Other.Slot && Offset == Other.Offset;
  }
};

/// A record, and the memory that is up to date after it, if any is.
using Assignment = std::pair<DbgVariableRecord *, Home>;
} // namespace

/// Whether the optimizer has left \p Store where the source assigns.
static bool isInPlace(Instruction &Store, DbgVariableRecord &Record) {
  return isa<AllocaInst>(Store) || (Store.getParent() == Record.getParent() &&
                                    Store.comesBefore(Record.getInstruction()));
}

static Home findHome(DbgVariableRecord &Record, const DataLayout &DL) {
  int64_t More;
  if (!Record.isDbgAssign() || Record.isKillAddress() ||
      !Record.getAddressExpression()->extractIfOffset(More) ||
      (Part(Record).Begin | Part(Record).End) % 8 || !Part(Record).End ||
      none_of(at::getAssignmentInsts(&Record),
              [&](Instruction *Store) { return isInPlace(*Store, Record); }))
    return {};
  APInt Offset(DL.getIndexTypeSizeInBits(Record.getAddress()->getType()), 0);
  auto *Slot = dyn_cast<AllocaInst>(
      Record.getAddress()->stripAndAccumulateInBoundsConstantOffsets(DL,
                                                                     Offset));
  if (!Slot || !Slot->isStaticAlloca())
    return {};
  return {Slot, Offset.getSExtValue() + More - int64_t(Part(Record).Begin / 8)};
}

/// Succeeds if the whole variable is always up to date in one slot.
static bool declare(ArrayRef<Assignment> Assignments, const DataLayout &DL) {
  auto [First, Place] = Assignments.front();
  std::optional<uint64_t> Bits = First->getVariable()->getSizeInBits();
  if (!Place.Slot || Place.Offset || !Bits ||
      *Place.Slot->getAllocationSizeInBits(DL) < *Bits ||
      !all_equal(make_second_range(Assignments)))
    return false;
  bpf::noteRewrite(NumDeclared, *Place.Slot);
  DbgVariableRecord::createDVRDeclare(
      Place.Slot, First->getVariable(),
      DIExpression::get(Place.Slot->getContext(), {}), First->getDebugLoc(),
      *First);
  for (DbgVariableRecord *Record : make_first_range(Assignments))
    Record->eraseFromParent();
  return true;
}

/// Says that the bits from \p Begin to \p End are in memory after \p Record.
static void locateInMemory(DbgVariableRecord &Record, Home Place,
                           uint64_t Begin, uint64_t End) {
  SmallVector<uint64_t, 6> Operations;
  DIExpression::appendOffset(Operations, Place.Offset + int64_t(Begin / 8));
  Operations.push_back(dwarf::DW_OP_deref);
  if (End - Begin != Record.getVariable()->getSizeInBits())
    Operations.append({dwarf::DW_OP_LLVM_fragment, Begin, End - Begin});
  DbgVariableRecord::createDbgVariableRecord(
      Place.Slot, Record.getVariable(),
      DIExpression::get(Place.Slot->getContext(), Operations),
      Record.getDebugLoc(), Record);
}

/// A store that has moved makes memory change where the variable does not.
static void forgetAtMovedStores(DbgVariableRecord &Record) {
  for (Instruction *Store : at::getAssignmentInsts(&Record))
    if (!isInPlace(*Store, Record)) {
      auto *Unknown = DbgVariableRecord::createDbgVariableRecord(
          PoisonValue::get(Type::getInt1Ty(Store->getContext())),
          Record.getVariable(),
          const_cast<DIExpression *>(
              DIExpression::convertToUndefExpression(Record.getExpression())),
          Record.getDebugLoc());
      Store->getParent()->insertDbgRecordAfter(Unknown, Store);
    }
}

/// Gives each part of a variable its location at each assignment. A new
/// location ends all that it overlaps, so memory is described in pieces.
static void locate(ArrayRef<Assignment> Assignments) {
  auto HasMoved = [](DbgVariableRecord &Record) {
    return any_of(at::getAssignmentInsts(&Record), [&](Instruction *Store) {
      return !isInPlace(*Store, Record);
    });
  };
  auto DeclaresSlot = [](DbgVariableRecord &Record) {
    return any_of(at::getAssignmentInsts(&Record), IsaPred<AllocaInst>);
  };
  // A part that never leaves its slot needs no more than its first location.
  SmallVector<Part> Unsteady, Declared;
  SmallVector<Home> Slots;
  for (auto [Record, Place] : Assignments) {
    if (!Place.Slot || HasMoved(*Record) ||
        (DeclaresSlot(*Record) && Part(*Record).overlaps(Declared))) {
      Unsteady.emplace_back(*Record);
    } else if (DeclaresSlot(*Record)) {
      Declared.emplace_back(*Record);
      Slots.push_back(Place);
    }
  }
  auto IsNews = [&](DbgVariableRecord &Record, Home Place) {
    return DeclaresSlot(Record) || Part(Record).overlaps(Unsteady) ||
           !is_contained(Slots, Place);
  };
  std::set<uint64_t> Cuts;
  for (auto [Record, Place] : Assignments)
    if (!Place.Slot || IsNews(*Record, Place))
      Cuts.insert(
          {alignDown(Part(*Record).Begin, 8), alignTo(Part(*Record).End, 8)});

  for (auto [Record, Place] : Assignments) {
    if (!Record->isDbgAssign())
      continue;
    forgetAtMovedStores(*Record);
    if (!Place.Slot)
      (new DbgVariableRecord(Record->getRawLocation(), Record->getVariable(),
                             Record->getExpression(), Record->getDebugLoc()))
          ->insertBefore(Record);
    else if (IsNews(*Record, Place))
      for (auto Cut = Cuts.find(Part(*Record).Begin); *Cut != Part(*Record).End;
           ++Cut)
        locateInMemory(*Record, Place, *Cut, *std::next(Cut));
    Record->eraseFromParent();
  }
}

static void describeVariables(Function &F) {
  MapVector<DebugVariableAggregate, SmallVector<Assignment, 2>> Variables;
  for (Instruction &I : instructions(F))
    for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
      Variables[DebugVariableAggregate(&Record)].emplace_back(
          &Record, findHome(Record, F.getDataLayout()));
  for (ArrayRef<Assignment> Assignments : make_second_range(Variables))
    if (any_of(make_first_range(Assignments),
               std::mem_fn(&DbgVariableRecord::isDbgAssign)) &&
        !declare(Assignments, F.getDataLayout()))
      locate(Assignments);
}

PreservedAnalyses bpf::DeclareVariablesPass::run(Module &M,
                                                 ModuleAnalysisManager &) {
  if (!isAssignmentTrackingEnabled(M))
    return PreservedAnalyses::all();
  for (Function &F : M)
    describeVariables(F);
  M.setModuleFlag(Module::Max, "debug-info-assignment-tracking",
                  ConstantInt::getFalse(M.getContext()));
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
