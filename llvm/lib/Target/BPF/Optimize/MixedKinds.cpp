//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds the pointers that no single access can serve.
//
//===----------------------------------------------------------------------===//

#include "Optimize/MixedKinds.h"
#include "Expand/Queries.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::bpf;

/// Adds to \p Stored what is written through \p Place.
static void addStoredValues(const Value &Place,
                            SmallVectorImpl<const Value *> &Stored) {
  for (const User *U : Place.users()) {
    if (isa<StoreInst>(U) && U->getOperand(1) == &Place)
      Stored.push_back(U->getOperand(0));
    // An initializer holds addresses of globals, as it is one itself.
    if (isa<MemCpyInst>(U) && isa<GlobalVariable>(U->getOperand(1)))
      Stored.push_back(U->getOperand(1));
  }
}

/// What the owners of variables store where \p Load reads.
static SmallVector<const Value *, 2> findStoredValues(const LoadInst &Load) {
  const DataLayout &DL = Load.getDataLayout();
  int64_t Offset = 0;
  SmallVector<const Value *> Variables;
  const Value *Base =
      GetPointerBaseWithConstantOffset(Load.getPointerOperand(), Offset, DL);
  findOrigins(Base, Variables);
  SmallVector<const Value *, 2> Stored;
  for (const Value *Variable :
       make_filter_range(Variables, IsaPred<AllocaInst>))
    for (const Value *Place : findDerived<GetElementPtrInst>(Variable))
      if (Place->getPointerOffsetFrom(Variable, DL).value_or(Offset) ==
              Offset ||
          isa<GetElementPtrInst>(Base))
        addStoredValues(*Place, Stored);
  return Stored;
}

/// The origins of \p Address, also behind the results of calls and variables.
static SmallVector<const Value *> findFirstOrigins(const Value *Address) {
  SmallVector<const Value *> First;
  SmallSetVector<const Value *, 4> Values;
  Values.insert(Address);
  for (size_t Next = 0; Next != Values.size(); ++Next) {
    SmallVector<const Value *> Origins;
    findOrigins(Values[Next], Origins);
    for (const Value *Origin : Origins) {
      SmallVector<const Value *, 2> Sources;
      if (const auto *Call = dyn_cast<CallBase>(Origin))
        append_range(Sources, getReturnedValues(*Call));
      else if (const auto *Load = dyn_cast<LoadInst>(Origin))
        Sources = findStoredValues(*Load);
      if (Sources.empty())
        First.push_back(Origin);
      Values.insert_range(Sources);
    }
  }
  return First;
}

bool bpf::mixesKinds(const Value *Address, const Value *Other,
                     PointerKinds &Kinds) {
  SmallVector<const Value *> Origins = findFirstOrigins(Address),
                             Others = Other == Address
                                          ? Origins
                                          : findFirstOrigins(Other);
  return any_of(Origins, [&](const Value *Origin) {
    PointerKindSet Own = Kinds.getPossibleKinds(Origin);
    return Own.overlaps(getRewrittenKinds()) &&
           !Own.overlaps({PointerKind::Stack, PointerKind::MapValue}) &&
           any_of(Others, [&](const Value *Second) {
             PointerKindSet Theirs = Kinds.getPossibleKinds(Second);
             if (Theirs.empty() || Second == Origin)
               return false;
             if (Own.contains(PointerKind::Socket) &&
                 !Own.contains(PointerKind::Kernel))
               return !Kinds.canShareAccess(Origin, Second);
             return !Theirs.overlaps(getRewrittenKinds()) ||
                    !Theirs.overlaps(Own);
           });
  });
}
