//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The verifier follows a pointer to one of the kernel's objects by its type. So
// it must know each offset exactly, and allows no other arithmetic.
//
//===----------------------------------------------------------------------===//

#include "Analysis/PointerKind.h"
#include "CORE/DebugTypes.h"
#include "CORE/Relocation.h"
#include "Expand/Builders.h"
#include "Expand/Queries.h"
#include "Repair/Repairs.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

/// Returns \p Index, which is in \p Range, as a constant on each path.
static Value *branchOnValue(Value *Index, const ConstantRange &Range,
                            Instruction &Before) {
  BasicBlock *Test = Before.getParent(), *Join = Test->splitBasicBlock(&Before);
  Test->getTerminator()->eraseFromParent();
  IRBuilder<> B(&Before);
  PHINode *Known = B.CreatePHI(Index->getType(), 2);
  for (APInt Case = Range.getLower();; ++Case) {
    B.SetInsertPoint(Test);
    Known->addIncoming(B.getInt(Case), Test);
    if (Case + 1 == Range.getUpper()) {
      B.CreateBr(Join);
      return Known;
    }
    Test = BasicBlock::Create(B.getContext(), "", Join->getParent(), Join);
    B.CreateCondBr(B.CreateICmpEQ(Index, B.getInt(Case)), Join, Test);
  }
}

static bool isAccessed(const Value *Pointer) {
  return any_of(findDerived<GetElementPtrInst>(Pointer),
                [](const Value *Address) {
                  return any_of(Address->uses(), getAccessSize);
                });
}

/// A pointer to bytes, such as `skb->data`, is no object to the verifier.
static bool indexesKernelMember(GetElementPtrInst &Element) {
  const Value *Base = Element.getPointerOperand();
  while (isa<GetElementPtrInst>(Base) && !isRelocatedAddress(Base))
    Base = cast<GetElementPtrInst>(Base)->getPointerOperand();
  return !Element.hasAllConstantIndices() && !isRelocatedAddress(&Element) &&
         isRelocatedAddress(Base) && isKernelObject(Base) &&
         isAccessed(&Element);
}

void bpf::repairKernelIndices(Function &F, Repairer &R) {
  constexpr uint64_t MostCases = 64;
  uint64_t CasesLeft = 8 * MostCases;
  for (GetElementPtrInst *Element :
       findInstructions<GetElementPtrInst>(F, indexesKernelMember))
    for (Use &Index : Element->indices()) {
      if (R.Verifier.isConstantOnEachPath(Index))
        continue;
      ConstantRange Range = R.Truth.getRange(Index, {Element->getParent()});
      if (Range.isEmptySet() || Range.isFullSet() ||
          Range.isSizeLargerThan(std::min(MostCases, CasesLeft)))
        continue;
      CasesLeft -= (Range.getUpper() - Range.getLower()).getZExtValue();
      R.remark(*Element, "KernelIndex",
               "gave each index into the kernel's object a path of its own");
      R.replace(Index, branchOnValue(Index, Range, *Element));
      R.commit(F);
    }
}

/// A tracing program gets its arguments as numbers, whatever they are.
static bool isDeclaredAsPointer(Instruction &Argument) {
  SmallVector<DbgVariableRecord *> Records;
  findDbgValues(&Argument, Records);
  return any_of(Argument.users(),
                [](const User *U) {
                  return isa<IntToPtrInst>(U) && isAccessed(U);
                }) ||
         any_of(Records, [](const DbgVariableRecord *Record) {
           const DIType *Ty =
               stripQualifiersAndTypedefs(Record->getVariable()->getType());
           return Ty && Ty->getTag() == dwarf::DW_TAG_pointer_type;
         });
}

static bool needsBits(const Use &U) {
  const auto *User = cast<Instruction>(U.getUser());
  if (isa<TruncInst>(User))
    return any_of(User->users(), [](const Value *Next) {
      return isa<BinaryOperator, CastInst>(Next);
    });
  return isa<BinaryOperator>(User) &&
         !match(User, m_AddLike(m_Value(), m_Value())) &&
         User->getOpcode() != Instruction::Sub;
}

/// It may be a number after all, and a copy would not get its bounds.
static bool isBounded(const Value *Address) {
  const auto *Cast = dyn_cast<PtrToIntInst>(Address);
  auto Forms = findDerived<CastInst>(Cast ? Cast->getOperand(0) : Address);
  return none_of(Forms, isAccessed) && any_of(Forms, [](const Value *V) {
           return any_of(V->users(), [](const User *U) {
             const auto *Test = dyn_cast<ICmpInst>(U);
             return Test ? Test->isRelational() ||
                               (isa<Constant>(Test->getOperand(1)) &&
                                !match(Test->getOperand(1), m_Zero()))
                         : isa<SwitchInst>(U);
           });
         });
}

void bpf::repairKernelAddresses(Function &F, Repairer &R) {
  for (Instruction *Address :
       findInstructions<Instruction>(F, [](Instruction &I) {
         return isa<PtrToIntInst, LoadInst>(I) &&
                I.getType()->isIntegerTy(64) && any_of(I.uses(), needsBits) &&
                isKernelObject(&I) && !isBounded(&I) &&
                (isa<PtrToIntInst>(I) || isDeclaredAsPointer(I));
       })) {
    R.remark(*Address, "KernelAddress",
             "made a number of a pointer, to compute with its bits");
    auto Uses = to_vector(
        make_pointer_range(make_filter_range(Address->uses(), needsBits)));
    IRBuilder<> B(Address->getNextNode());
    B.SetCurrentDebugLocation(Address->getDebugLoc());
    Value *Number = createConversionInPlace(B, Address);
    for (Use *U : Uses)
      R.replace(*U, Number);
  }
}
