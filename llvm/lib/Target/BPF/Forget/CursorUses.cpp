//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Follows a number to the accesses and the branches that it reaches.
//
//===----------------------------------------------------------------------===//

#include "Forget/CursorUses.h"
#include "Analysis/Helpers.h"
#include "Analysis/ObjectExtent.h"
#include "Analysis/PointerKind.h"
#include "Analysis/Ranges.h"
#include "Kernel/Prototypes.h"
#include "Kernel/Symbols.h"
#include "Repair/Repairs.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsBPF.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

bool bpf::isFollowed(const Value &V) {
  if (const auto *Call = dyn_cast<CallInst>(&V)) {
    const auto *Assembly = dyn_cast<InlineAsm>(Call->getCalledOperand());
    return Assembly ? !V.getType()->isVoidTy() &&
                          !Assembly->getAsmString().contains('*') &&
                          !Assembly->getAsmString().contains("call")
                    : isa<IntrinsicInst>(V) && Call->doesNotAccessMemory();
  }
  return isa<PHINode, SelectInst, BinaryOperator, CastInst, FreezeInst,
             ICmpInst, GetElementPtrInst, ExtractValueInst>(V);
}

bool CursorUses::note(Use &U) {
  auto *I = cast<Instruction>(U.getUser());
  if (isFollowed(*I)) {
    Derived.insert(I);
    return true;
  }
  if (isa<BranchInst, SwitchInst>(I)) {
    Tests.insert(I->getParent());
    // The verifier may have to see that it never gets there.
    return none_of(successors(I), [](const BasicBlock *Next) {
      return isa<UnreachableInst>(Next->getTerminator());
    });
  }
  // A caller knows nothing of what a global function returns.
  if (isa<ReturnInst>(I))
    return !isWalkedWithCaller(*I->getFunction()) &&
           !I->getFunction()->hasSection();
  if (getAccessSize(U)) {
    Accesses.push_back(&U);
    return true;
  }
  if (auto *Store = dyn_cast<StoreInst>(I))
    return !PointerKinds()
                .getPossibleKinds(Store->getPointerOperand())
                .contains(PointerKind::Stack);
  const HelperPrototype *Helper = getPrototype(getHelper(I));
  // The verifier counts the rounds of bpf_loop().
  if (!Helper || U.getOperandNo() >= NumArgumentRegisters ||
      getHelper(I) == RunLoop)
    return false;
  if (Helper->Arguments[U.getOperandNo()].Takes != HelperArgument::Anything)
    Accesses.push_back(&U);
  return true;
}

bool CursorUses::follow(size_t First,
                        function_ref<bool(Instruction &)> Skipped) {
  constexpr size_t MostDerived = 2048;
  for (size_t Next = First; Next != Derived.size(); ++Next)
    if (Next >= MostDerived || !all_of(Derived[Next]->uses(), [&](Use &U) {
          return Skipped(*cast<Instruction>(U.getUser())) || note(U);
        }))
      return false;
  return true;
}

std::optional<CursorUses> CursorUses::find(Value &Cursor) {
  CursorUses Found;
  Found.Derived.insert(&Cursor);
  if (!Found.follow(0, [](Instruction &) { return false; }))
    return std::nullopt;
  return Found;
}

bool CursorUses::addCompared(const DominatorTree &Dominators) {
  size_t Own = Derived.size();
  SmallVector<ICmpInst *> Comparisons;
  for (size_t Next = 0; Next != Own; ++Next) {
    auto *Test = dyn_cast<ICmpInst>(Derived[Next]);
    if (!Test)
      continue;
    // That is how the end of a packet is found.
    if (Test->getOperand(0)->getType()->isPointerTy())
      return false;
    for (Value *Other : Test->operand_values()) {
      // A test tells the verifier of a number's copies too.
      while (match(Other,
                   m_CombineOr(m_ZExtOrSExt(m_Value()), m_Trunc(m_Value()))) ||
             match(Other, m_Add(m_Value(), m_ConstantInt())))
        Other = cast<User>(Other)->getOperand(0);
      if (isa<Constant>(Other) ||
          is_contained(Derived.getArrayRef().take_front(Own), Other))
        continue;
      if (isa<PtrToIntInst>(Other))
        return false;
      Derived.insert(Other);
      Comparisons.push_back(Test);
    }
  }
  // What comes before every such test has had to do without them.
  return follow(Own, [&](Instruction &User) {
    return !isFollowed(User) && all_of(Comparisons, [&](ICmpInst *Test) {
      return Dominators.properlyDominates(User.getParent(), Test->getParent());
    });
  });
}

bool CursorUses::doLoopsEnd(const LoopInfo &Loops,
                            ScalarEvolution &Evolution) const {
  // The cursor's bounds may have ended the walk long before the counter does.
  constexpr uint64_t MostRounds = 256;
  for (BasicBlock *Test : Tests)
    for (Loop *L = Loops.getLoopFor(Test); L; L = L->getParentLoop()) {
      SmallVector<BasicBlock *> Exits;
      L->getExitingBlocks(Exits);
      if (none_of(Exits, [&](BasicBlock *Exit) {
            const auto *Rounds =
                dyn_cast<SCEVConstant>(Evolution.getExitCount(L, Exit));
            return Rounds && Rounds->getAPInt().ule(MostRounds) &&
                   !Tests.contains(Exit);
          }))
        return false;
    }
  return true;
}

/// Splits one step of an address into its terms, and returns what it adds to.
static Value *takeStep(Instruction &Step,
                       SmallMapVector<Value *, APInt, 4> &Indices,
                       APInt &Constant) {
  if (auto *GEP = dyn_cast<GetElementPtrInst>(&Step))
    return GEP->collectOffset(Step.getDataLayout(), 64, Indices, Constant)
               ? GEP->getPointerOperand()
               : nullptr;
  Value *Base, *Index;
  if (!match(&Step,
             m_IntToPtr(m_c_Add(m_PtrToInt(m_Value(Base)), m_Value(Index)))) ||
      !Index->getType()->isIntegerTy(64))
    return nullptr;
  Indices.insert({Index, APInt(64, 1)});
  return Base;
}

/// Whether up to \p Size bytes at \p Address surely lie in a map's value or a
/// record, and start at a multiple of \p Needed.
static bool fits(Value *Address, uint64_t Size, Align Needed,
                 const DataLayout &DL, Ranges &Verifier) {
  ConstantRange Offsets(APInt(64, 0));
  while (isa<GetElementPtrInst, IntToPtrInst>(Address)) {
    auto &Step = *cast<Instruction>(Address);
    SmallMapVector<Value *, APInt, 4> Indices;
    APInt Constant(64, 0);
    Address = takeStep(Step, Indices, Constant);
    if (!Address)
      return false;
    Offsets = Offsets.add(Constant);
    for (auto &[Index, Scale] : Indices) {
      ConstantRange Known = Verifier.getRange(Index, {Step.getParent()});
      if (!Known.isAllNonNegative() ||
          computeKnownBits(Index, DL).countMinTrailingZeros() +
                  Scale.countr_zero() <
              Log2(Needed))
        return false;
      Offsets = Offsets.add(Known.sextOrTrunc(64).multiply(Scale));
    }
  }
  // The verifier knows what is on the stack and in a constant, if it knows
  // where.
  const auto *Table = dyn_cast<GlobalVariable>(getUnderlyingObject(Address));
  if ((Table && Table->isConstant()) ||
      !is_contained({PointerKind::MapValue, PointerKind::Memory},
                    PointerKinds().getKind(Address)))
    return false;
  std::optional<ObjectExtent> Extent = getObjectExtent(Address, DL);
  return Extent && Offsets.isAllNonNegative() && isUInt<31>(Size) &&
         Offsets.getSignedMax().sle(Extent->After - int64_t(Size));
}

static bool isSafe(Use &U, Ranges &Verifier) {
  auto &I = *cast<Instruction>(U.getUser());
  const DataLayout &DL = I.getDataLayout();
  if (std::optional<uint64_t> Size = getAccessSize(U)) {
    // Some machines' verifiers want to see every access aligned.
    Align Needed =
        isa<MemIntrinsic>(I)
            ? cast<CallInst>(I).getParamAlign(U.getOperandNo()).valueOrOne()
        : isa<LoadInst, StoreInst>(I) ? getLoadStoreAlignment(&I)
                                      : Align(8);
    return fits(U, *Size, std::min(Needed, commonAlignment(Align(8), *Size)),
                DL, Verifier);
  }
  auto &Call = cast<CallInst>(I);
  return any_of(getSizeArguments(Call), [&](SizeArgument Size) {
    ConstantRange Lengths =
        Verifier.getRange(Call.getArgOperand(Size.Index), {I.getParent()});
    return is_contained({Size.Index - 1, Size.Index}, U.getOperandNo()) &&
           (Size.MayBeZero || !Lengths.getUnsignedMin().isZero()) &&
           fits(Call.getArgOperand(Size.Index - 1),
                Lengths.getUnsignedMax().getLimitedValue(), Align(1), DL,
                Verifier);
  });
}

bool CursorUses::areAccessesSafe(unsigned JumpWidth) const {
  Ranges Truth, Verifier(Truth, JumpWidth);
  return all_of(Accesses, [&](Use *U) { return isSafe(*U, Verifier); });
}
