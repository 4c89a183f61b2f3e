//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds what the optimizer, the loader or the verifier would lose across a
// call.
//
//===----------------------------------------------------------------------===//

#include "Optimize/CallLosses.h"
#include "Analysis/BoundUses.h"
#include "Analysis/Helpers.h"
#include "CORE/Relocation.h"
#include "Expand/Expansions.h"
#include "Expand/Queries.h"
#include "Kernel/CallSites.h"
#include "Kernel/Helpers.h"
#include "Kernel/Symbols.h"
#include "Optimize/MixedKinds.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

bool bpf::needsConstant(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return false;
  if (const auto *Routine = dyn_cast<MemIntrinsic>(Call))
    return !isa<ConstantInt>(Routine->getLength());
  if (const auto *Assembly = dyn_cast<InlineAsm>(Call->getCalledOperand())) {
    unsigned Index = 0;
    for (const InlineAsm::ConstraintInfo &Operand :
         Assembly->ParseConstraints())
      if (Operand.hasArg() && !isa<Constant>(Call->getArgOperand(Index++)) &&
          (is_contained(Operand.Codes, "i") ||
           is_contained(Operand.Codes, "n")))
        return true;
  }
  return is_contained({Intrinsic::is_constant, Intrinsic::objectsize,
                       Intrinsic::preserve_static_offset},
                      Call->getIntrinsicID());
}

/// The kernel's stack may begin with the program's own frames.
static bool walksKernelStack(const CallBase &Call) {
  constexpr unsigned UserStackBit = 8;
  return is_contained({GetStack, GetStackid}, getHelper(&Call)) &&
         !Call.arg_empty() &&
         !(Call.arg_end()[-1]->getType()->isIntegerTy(64) &&
           computeKnownBits(Call.arg_end()[-1], Call.getDataLayout())
               .One[UserStackBit]);
}

bool bpf::needsCaller(const Instruction &I) {
  if (const auto *Variable = dyn_cast<AllocaInst>(&I))
    return !Variable->isStaticAlloca();
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return isa<UnreachableInst>(I);
  if (isTiedToItsFunction(*Call) || needsConstant(I) || walksKernelStack(*Call))
    return true;
  if (Call->isInlineAsm() || isa<IntrinsicInst>(Call))
    return false;
  const Function *Callee = Call->getCalledFunction();
  bool IsKnown = Callee ? !Callee->isDeclaration() || isKernelSymbol(*Callee)
                        : getHelperNumber(*Call).has_value();
  return !IsKnown || needsSameArguments(*Call);
}

/// The verifier lets no function return a pointer to the stack.
static bool mayReturnStack(const Function &F, PointerKinds &Kinds) {
  return F.getReturnType()->isPointerTy() &&
         any_of(F, [&](const BasicBlock &BB) {
           const auto *Return = dyn_cast<ReturnInst>(BB.getTerminator());
           return Return && Kinds.getPossibleKinds(Return->getReturnValue())
                                .contains(PointerKind::Stack);
         });
}

/// Whether a load through \p Pointer gives a narrow number that needs its
/// bounds. On the stack the verifier follows few of those, and an old one none.
static bool holdsNarrowBounds(const Value &Pointer, unsigned Depth = 0) {
  constexpr unsigned Deepest = 6;
  return Depth != Deepest && any_of(Pointer.uses(), [&](const Use &U) {
           if (const auto *Load = dyn_cast<LoadInst>(U.getUser()))
             return Load->getType()->isIntegerTy() &&
                    Load->getType()->getIntegerBitWidth() < 64 &&
                    needsBounds(*Load);
           const Value *Derived = getParameter(U);
           if (isa<GetElementPtrInst>(U.getUser()))
             Derived = U.getUser();
           return Derived && holdsNarrowBounds(*Derived, Depth + 1);
         });
}

/// Whether \p Call keeps a variable in memory that would lose its bounds there.
static bool hidesBounds(const CallBase &Call) {
  return any_of(Call.args(), [](const Value *Argument) {
    SmallVector<const Value *> Origins;
    return Argument->getType()->isPointerTy() &&
           findOrigins(Argument, Origins) &&
           any_of(Origins, [](const Value *Origin) {
             return isa<AllocaInst>(Origin) && holdsNarrowBounds(*Origin);
           });
  });
}

bool bpf::storesStackPointer(const Instruction &I, PointerKinds &Kinds) {
  if (!isa<StoreInst>(I) || !I.getOperand(0)->getType()->isPointerTy())
    return false;
  PointerKindSet Stored = Kinds.getPossibleKinds(I.getOperand(0));
  // Of a pointer that may be anything, the model of the verifier will tell.
  return Stored.contains(PointerKind::Stack) &&
         !Stored.contains(PointerKind::Kernel);
}

bool bpf::needsCallers(const Function &F) {
  PointerKinds Kinds;
  return mayReturnStack(F, Kinds) ||
         any_of(instructions(F), [&](const Instruction &I) {
           return needsCaller(I) ||
                  (storesStackPointer(I, Kinds) &&
                   !isa<AllocaInst>(getUnderlyingObject(I.getOperand(1))));
         });
}

bool bpf::isDereferenced(const Value &Pointer) {
  SmallSetVector<const Value *, 16> Reached;
  Reached.insert(&Pointer);
  for (size_t Next = 0; Next != Reached.size(); ++Next)
    for (const Use &U : Reached[Next]->uses()) {
      const User *I = U.getUser();
      if (getLoadStorePointerOperand(I) == U ||
          isa<MemIntrinsic, AtomicRMWInst, AtomicCmpXchgInst>(I))
        return true;
      if (const Argument *Parameter = getParameter(U))
        Reached.insert(Parameter);
      else if (const auto *Return = dyn_cast<ReturnInst>(I))
        Reached.insert_range(
            getDirectCalls(*const_cast<Function *>(Return->getFunction())));
      else if (isa<GetElementPtrInst, PHINode, SelectInst, IntToPtrInst>(I) ||
               isRelocatedAddress(I))
        Reached.insert(I);
    }
  return false;
}

/// Whether the callee's accesses through \p U must see where it comes from.
static bool partsAccess(const Use &U, PointerKinds &Kinds) {
  const Argument *Parameter = getParameter(U);
  if (!Parameter || !U->getType()->isPointerTy())
    return Parameter && isDereferenced(*Parameter) &&
           mixesKinds(U, Parameter, Kinds);
  // The loader can resize only an access that carries the relocation itself.
  return (isRelocatedAddress(U) ||
          (isa<GetElementPtrInst, PHINode, SelectInst>(U) &&
           Kinds.mayNeedFixedOffset(U)) ||
          mixesKinds(U, Parameter, Kinds)) &&
         isDereferenced(*Parameter);
}

static bool returnsRelocatedAddress(const CallBase &Call, unsigned Depth = 0) {
  auto IsRelocated = [&](Value *V) {
    return isRelocatedAddress(V) ||
           (isa<CallBase>(V) &&
            returnsRelocatedAddress(*cast<CallBase>(V), Depth + 1));
  };
  return Call.getType()->isPointerTy() && Depth != MaxCallFrames &&
         any_of(getReturnedValues(Call), [&](Value *Result) {
           return any_of(getChoices(Result), IsRelocated);
         });
}

/// Whether \p Pointer leads to a variable through which a relocated address, or
/// one of mixed kinds, gets to an access, in its own function or in those that
/// it is passed to.
static bool holdsUnfitAddress(const Value *Pointer, PointerKinds &Kinds) {
  constexpr size_t MostVisited = 256;
  const auto *Variable = dyn_cast<AllocaInst>(getUnderlyingObject(Pointer));
  if (!Variable)
    return false;
  // The elements of an array that has a variable index count as its first.
  SmallSetVector<std::pair<const Value *, int64_t>, 16> Places;
  SmallVector<int64_t> Stored;
  SmallVector<std::pair<const Value *, int64_t>> Loaded;
  Places.insert({Variable, 0});
  for (size_t Next = 0; Next != Places.size() && Next != MostVisited; ++Next) {
    auto [Place, Offset] = Places[Next];
    for (const Use &U : Place->uses()) {
      const User *I = U.getUser();
      if (const Argument *Parameter = getParameter(U))
        Places.insert({Parameter, Offset});
      else if (isa<GetElementPtrInst>(I))
        Places.insert({I, Offset + I->getPointerOffsetFrom(
                                        Place, Variable->getDataLayout())
                                       .value_or(0)});
      else if (isa<LoadInst>(I) && I->getType()->isPointerTy())
        Loaded.emplace_back(I, Offset);
      else if (isa<StoreInst>(I) &&
               any_of(getChoices(I->getOperand(0)), isRelocatedAddress))
        Stored.push_back(Offset);
    }
  }
  return any_of(Loaded, [&](const auto &Load) {
    return (is_contained(Stored, Load.second) ||
            mixesKinds(Load.first, Load.first, Kinds)) &&
           isDereferenced(*Load.first);
  });
}

bool bpf::needsInlining(const CallBase &Call) {
  PointerKinds Kinds;
  return hidesBounds(Call) ||
         (returnsRelocatedAddress(Call) && isDereferenced(Call)) ||
         any_of(Call.args(), [&](const Use &U) {
           return partsAccess(U, Kinds) || holdsUnfitAddress(U, Kinds);
         });
}
