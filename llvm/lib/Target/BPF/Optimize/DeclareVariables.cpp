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
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfo.h"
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
  bool operator==(Part Other) const {
    return Begin == Other.Begin && End == Other.End;
  }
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

struct Assignment {
  DbgVariableRecord *Record;
  /// The memory that is up to date after it, if any is.
  Home Place;
  /// It stands for the slot's allocation.
  bool Allocates;
};
} // namespace

/// For a \p Record whose store is where the source has it.
static Home findHome(DbgVariableRecord &Record, const DataLayout &DL) {
  int64_t More;
  if (Record.isKillAddress() ||
      !Record.getAddressExpression()->extractIfOffset(More) ||
      (Part(Record).Begin | Part(Record).End) % 8 || !Part(Record).End)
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
  DbgVariableRecord *First = Assignments.front().Record;
  Home Place = Assignments.front().Place;
  std::optional<uint64_t> Bits = First->getVariable()->getSizeInBits();
  if (!Place.Slot || Place.Offset || !Bits ||
      *Place.Slot->getAllocationSizeInBits(DL) < *Bits ||
      !all_of(Assignments,
              [&](const Assignment &A) { return A.Place == Place; }))
    return false;
  bpf::noteRewrite(NumDeclared, *Place.Slot);
  DbgVariableRecord::createDVRDeclare(
      Place.Slot, First->getVariable(),
      DIExpression::get(Place.Slot->getContext(), {}), First->getDebugLoc(),
      *First);
  for (const Assignment &A : Assignments)
    A.Record->eraseFromParent();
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

/// Gives each part of a variable its location at each assignment. A new
/// location ends all that it overlaps, so memory is described in pieces.
static void locate(ArrayRef<Assignment> Assignments) {
  // A part that never leaves its slot needs no more than its first location.
  SmallVector<Part> Unsteady, Allocated;
  SmallVector<Home> Slots;
  for (auto [Record, Place, Allocates] : Assignments) {
    Part Own(*Record);
    if (!Place.Slot || (Allocates && Own.overlaps(Allocated))) {
      if (!is_contained(Unsteady, Own))
        Unsteady.push_back(Own);
    } else if (Allocates) {
      Allocated.push_back(Own);
      Slots.push_back(Place);
    }
  }
  auto IsNews = [&](const Assignment &A) {
    return A.Allocates || Part(*A.Record).overlaps(Unsteady) ||
           !is_contained(Slots, A.Place);
  };
  std::set<uint64_t> Cuts;
  for (const Assignment &A : make_filter_range(Assignments, IsNews))
    Cuts.insert(
        {alignDown(Part(*A.Record).Begin, 8), alignTo(Part(*A.Record).End, 8)});

  for (const Assignment &A : Assignments) {
    DbgVariableRecord &Record = *A.Record;
    if (!Record.isDbgAssign())
      continue;
    if (!A.Place.Slot)
      (new DbgVariableRecord(Record.getRawLocation(), Record.getVariable(),
                             Record.getExpression(), Record.getDebugLoc()))
          ->insertBefore(&Record);
    else if (IsNews(A))
      for (auto Cut = Cuts.find(Part(Record).Begin); *Cut != Part(Record).End;
           ++Cut)
        locateInMemory(Record, A.Place, *Cut, *std::next(Cut));
    Record.eraseFromParent();
  }
}

using VariableMap =
    MapVector<DebugVariableAggregate, SmallVector<Assignment, 2>>;

/// Returns the stores of \p BB that no record of their assignment follows.
static SmallVector<Instruction *> findAssignments(BasicBlock &BB,
                                                  VariableMap &Variables) {
  SmallPtrSet<MDNode *, 8> Stored;
  SmallMapVector<MDNode *, Instruction *, 8> Unexplained;
  for (Instruction &I : BB) {
    for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange())) {
      Assignment New = {&Record, {}, false};
      if (Record.isDbgAssign()) {
        New.Allocates =
            any_of(at::getAssignmentInsts(&Record), IsaPred<AllocaInst>);
        if (New.Allocates || Stored.contains(Record.getAssignID()))
          New.Place = findHome(Record, BB.getDataLayout());
        Unexplained[Record.getAssignID()] = nullptr;
      }
      Variables[DebugVariableAggregate(&Record)].push_back(New);
    }
    if (MDNode *ID = I.mayWriteToMemory()
                         ? I.getMetadata(LLVMContext::MD_DIAssignID)
                         : nullptr) {
      Stored.insert(ID);
      Unexplained[ID] = &I;
    }
  }
  return filter_to_vector(make_second_range(Unexplained),
                          [](Instruction *Store) { return Store; });
}

/// A store that has moved changes memory where the variable does not change.
static void forgetAfter(Instruction &Store, VariableMap &Variables) {
  SmallDenseSet<DebugVariable, 2> Seen;
  for (DbgVariableRecord *Record : at::getDVRAssignmentMarkers(&Store)) {
    if (!Seen.insert(DebugVariable(Record)).second)
      continue;
    auto *Unknown = DbgVariableRecord::createDbgVariableRecord(
        PoisonValue::get(Type::getInt1Ty(Store.getContext())),
        Record->getVariable(),
        const_cast<DIExpression *>(
            DIExpression::convertToUndefExpression(Record->getExpression())),
        Record->getDebugLoc());
    Store.getParent()->insertDbgRecordAfter(Unknown, &Store);
    Variables[DebugVariableAggregate(Record)].push_back({Unknown, {}, false});
  }
}

static void describeVariables(Function &F) {
  VariableMap Variables;
  SmallVector<Instruction *> Moved;
  for (BasicBlock &BB : F)
    append_range(Moved, findAssignments(BB, Variables));
  for (Instruction *Store : Moved)
    forgetAfter(*Store, Variables);
  for (ArrayRef<Assignment> Assignments : make_second_range(Variables))
    if (any_of(Assignments,
               [](const Assignment &A) { return A.Record->isDbgAssign(); }) &&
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
