//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The test fails only if the loader makes the map smaller.
//
//===----------------------------------------------------------------------===//

#include "Recover/Lookups.h"
#include "Analysis/ObjectExtent.h"
#include "Expand/Queries.h"
#include "Expand/Stops.h"
#include "Kernel/Helpers.h"
#include "Kernel/Maps.h"
#include "Repair/Repairs.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/Loads.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace llvm::bpf;

static bool cannotFail(CallInst &Call, AAResults &Aliases) {
  if (getHelperNumber(Call) != MapLookup || Call.arg_size() != 2 ||
      !Call.getType()->isPointerTy() ||
      !Call.getArgOperand(1)->getType()->isPointerTy())
    return false;
  Value *Map = Call.getArgOperand(0);
  if (!is_contained({MapType::Array, MapType::PerCpuArray},
                    MapType(getMapNumber(Map, "type"))))
    return false;
  BatchAAResults Batch(Aliases);
  BasicBlock::iterator From = Call.getIterator();
  const auto *Key = dyn_cast_or_null<ConstantInt>(findAvailablePtrLoadStore(
      MemoryLocation(Call.getArgOperand(1), LocationSize::precise(4)),
      Type::getInt32Ty(Call.getContext()), /*AtLeastAtomic=*/false,
      Call.getParent(), From,
      /*MaxInstsToScan=*/0, &Batch, nullptr, nullptr));
  return Key && Key->getValue().ult(getMapNumber(Map, "max_entries"));
}

/// The loader may shrink the map, and then the program's own test must decide.
static bool mayBeTested(const Value &Result) {
  return any_of(
      findDerived<PHINode, SelectInst>(&Result), [](const Value *Copy) {
        return !all_of(Copy->uses(), [](const Use &U) {
          const auto *Call = dyn_cast<CallBase>(U.getUser());
          return isa<PHINode, SelectInst, GetElementPtrInst, MemIntrinsic>(
                     U.getUser()) ||
                 getAccessSize(U) || (Call && getHelperNumber(*Call));
        });
      });
}

void bpf::guardSureLookups(Function &F, AAResults &Aliases) {
  SmallVector<CallInst *> Sure;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && cannotFail(*Call, Aliases) && !mayBeTested(I))
      Sure.push_back(Call);
  for (CallInst *Call : Sure) {
    IRBuilder<> B(Call->getNextNode());
    B.SetCurrentDebugLocation(Call->getDebugLoc());
    stopIf(B, B.CreateIsNull(Call), StopReason::NullPointer);
  }
}
