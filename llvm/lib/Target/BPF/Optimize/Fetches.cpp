//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Probe reads of the kernel's fields, and what is done with their results.
//
//===----------------------------------------------------------------------===//

#include "Optimize/Fetches.h"
#include "Analysis/Helpers.h"
#include "CORE/Relocation.h"
#include "Expand/Queries.h"
#include "Optimize/NumberReads.h"
#include "Support/Options.h"
#include "Support/Rewrites.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

#define DEBUG_TYPE "bpf-reuse-results"
ALWAYS_ENABLED_STATISTIC(NumUnused, "Probe reads that nothing needed");

/// Whether \p U is a variable, of which a probe read sets \p Size bytes.
static bool isFilled(const Use &U, uint64_t &Size) {
  const auto *Read = dyn_cast<CallInst>(U.getUser());
  return Read && isProbeRead(*Read) && !U.getOperandNo() &&
         match(Read->getArgOperand(1), m_ConstantInt(Size));
}

/// The read that has just set all that \p Load loads.
static CallInst *findFill(LoadInst &Load) {
  constexpr unsigned Lookbehind = 8;
  Instruction *I = Load.getPrevNode();
  for (unsigned Count = 0; I && Count != Lookbehind;
       ++Count, I = I->getPrevNode()) {
    if (!I->mayWriteToMemory() || I->isLifetimeStartOrEnd())
      continue;
    uint64_t Size;
    return isa<CallInst>(I) && I->getOperand(0) == Load.getPointerOperand() &&
                   isFilled(I->getOperandUse(0), Size) &&
                   Size == Load.getDataLayout().getTypeStoreSize(Load.getType())
               ? cast<CallInst>(I)
               : nullptr;
  }
  return nullptr;
}

/// Only the field of a kernel's type is known to be plain memory, and no
/// user's.
static bool readsField(const CallInst &Read) {
  return Read.use_empty() && getHelper(&Read) != ProbeReadUser &&
         isRelocatedAddress(Read.getArgOperand(2));
}

void Fetches::noteIfTemporary(AllocaInst &Variable) {
  std::optional<TypeSize> Room = Variable.getAllocationSize(F.getDataLayout());
  SmallMapVector<CallInst *, LoadInst *, 4> Found;
  for (Use &U : Variable.uses()) {
    auto *I = cast<Instruction>(U.getUser());
    if (uint64_t Size; isFilled(U, Size) && Room && Size <= *Room) {
      Found.try_emplace(cast<CallInst>(I));
    } else if (auto *Load = dyn_cast<LoadInst>(I)) {
      CallInst *Read = Load->isSimple() ? findFill(*Load) : nullptr;
      if (!Read || std::exchange(Found[Read], Load))
        return;
    } else if (!I->isLifetimeStartOrEnd() &&
               !(isa<StoreInst>(I) && U.getOperandNo() == 1)) {
      return;
    }
  }
  for (auto [Read, Load] : Found)
    if (readsField(*Read)) {
      Results.emplace_back(Read, Load);
      if (Load)
        ReadOf[Load] = Read;
    }
}

Fetches::Fetches(Function &F, std::optional<bool> &Leaks) : F(F), Leaks(Leaks) {
  if (keepsProbeReads())
    return;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Variable = dyn_cast<AllocaInst>(&I))
      noteIfTemporary(*Variable);
}

/// Whether the bytes at \p Address may be copied elsewhere as a whole.
static bool mayBeCopied(const Value &Address) {
  return any_of(
      findDerived<GetElementPtrInst>(&Address), [](const Value *Part) {
        return any_of(Part->uses(), [](const Use &U) {
          return U.getOperandNo() &&
                 (isa<MemTransferInst>(U.getUser()) || getHelper(U.getUser()));
        });
      });
}

/// Whether some path makes \p V an address of the program's own memory, other
/// than by loading one.
static bool mayBeOwnAddress(const Value *V, PointerKinds &Kinds) {
  SmallSetVector<const Value *, 4> Values;
  Values.insert(V);
  for (size_t Next = 0; Next != Values.size(); ++Next) {
    SmallVector<const Value *, 4> Origins;
    if (!findOrigins(Values[Next], Origins))
      return true;
    for (const Value *Origin : Origins) {
      PointerKindSet Is = Kinds.getPossibleKinds(Origin);
      // A global function or a callback may be passed anything.
      if (isa<Argument>(Origin) && Origin->getType()->isPointerTy()
              ? Is.overlaps(getOwnKinds())
              : !Is.empty() && Is.without(getOwnKinds()).empty())
        return true;
      if (const auto *Call = dyn_cast<CallBase>(Origin))
        Values.insert_range(getReturnedValues(*Call));
    }
  }
  return false;
}

/// Whether a number in a map may be the address of the program's own memory.
bool Fetches::leaksOwnAddresses() {
  PointerKinds Kinds;
  auto IsLeak = [&](const Instruction &I) {
    if (!isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I))
      return false;
    const Value *Stored =
        I.getOperand(isa<StoreInst>(I) ? 0 : I.getNumOperands() - 1);
    if (isa<ConstantData>(Stored) || !(Stored->getType()->isPointerTy() ||
                                       Stored->getType()->isIntegerTy(64)))
      return false;
    if (!mayBeOwnAddress(Stored, Kinds))
      return false;
    const Value *Target = getUnderlyingObject(I.getOperand(isa<StoreInst>(I)));
    return !isa<AllocaInst>(Target) || mayBeCopied(*Target);
  };
  if (!Leaks)
    Leaks = any_of(*F.getParent(), [&](Function &Any) {
      return any_of(instructions(Any), IsLeak);
    });
  return *Leaks;
}

bool Fetches::isKernelMemory(const Value *Address, PointerKinds &Kinds) {
  constexpr size_t MostSteps = 32;
  SmallSetVector<const Value *, 8> Chain;
  auto ComesFromKernel = [&](const Value *Origin) {
    const auto *Load = dyn_cast<LoadInst>(Origin);
    if (!Load)
      return isa<ConstantData>(Origin) || describesTask(getHelper(Origin));
    const Value *Field = Load->getPointerOperand();
    PointerKindSet From = Kinds.getPossibleKinds(Field);
    if (!From.overlaps(getOwnKinds()))
      return true;
    if (From.contains(PointerKind::Stack))
      return false;
    // A field of a record holds the kind of thing that is put there.
    bool IsSet = false;
    if (isa<Instruction>(Field))
      for (const User *U : Field->users())
        if (const auto *Store = dyn_cast<StoreInst>(U);
            Store && Store->getPointerOperand() == Field) {
          Chain.insert(Store->getValueOperand());
          IsSet |= !isa<ConstantData>(Store->getValueOperand());
        }
    return IsSet || !leaksOwnAddresses();
  };
  Chain.insert(Address);
  for (size_t Next = 0; Next != Chain.size(); ++Next) {
    SmallVector<const Value *, 4> Origins;
    if (Next == MostSteps || !findOrigins(Chain[Next], Origins))
      return false;
    for (const Value *Origin : Origins)
      if (const CallInst *Read = getRead(Origin))
        Chain.insert(Read->getArgOperand(2));
      else if (!ComesFromKernel(Origin))
        return false;
  }
  return true;
}

void Fetches::remove(CallInst &Read) {
  noteRewrite(NumUnused, Read);
  auto *Variable = cast<AllocaInst>(Read.getArgOperand(0));
  Value *Address = Read.getArgOperand(2);
  Read.eraseFromParent();
  eraseIfUnused(*Variable);
  RecursivelyDeleteTriviallyDeadInstructions(Address);
}

bool Fetches::removeUnused() {
  bool Changed = false;
  // Each read takes with it the load of the step before.
  for (bool Again = true; std::exchange(Again, false);)
    for (auto &[Read, Load] : reverse(Results)) {
      if (!Read || (Load && !RecursivelyDeleteTriviallyDeadInstructions(Load)))
        continue;
      remove(*std::exchange(Read, nullptr));
      Changed = Again = true;
    }
  return Changed;
}

bool bpf::isLink(const Value &V) {
  bool IsFollowed = false;
  for (const Value *Address :
       findDerived<PHINode, SelectInst, CastInst, GetElementPtrInst>(&V))
    for (const Use &U : Address->uses()) {
      const User *Next = U.getUser();
      if (U.getOperandNo() == 2 &&
          is_contained(
              {ProbeRead, ProbeReadStr, ProbeReadKernel, ProbeReadKernelStr},
              getHelper(Next)))
        IsFollowed = true;
      else if (!isa<PHINode, SelectInst, CastInst, GetElementPtrInst>(Next) &&
               !match(Next, m_ICmp(m_Value(), m_Zero())))
        return false;
    }
  return IsFollowed;
}

bool bpf::mayWatchForChange(const CallInst &Read) {
  SmallVector<const Value *> Loads;
  for (const User *U : Read.getArgOperand(0)->users())
    if (isa<LoadInst>(U))
      Loads.push_back(U);
  return any_of(
      findDerived<PHINode, SelectInst, CastInst, FreezeInst, BinaryOperator>(
          Loads),
      [](const Value *Number) {
        return any_of(Number->users(), [](const User *U) {
          // The kernel's own readers test `(before & 1) | (before ^ after)`.
          unsigned Opcode = Operator::getOpcode(U);
          return (Opcode == Instruction::ICmp || Opcode == Instruction::Xor ||
                  (Opcode == Instruction::Sub &&
                   any_of(U->users(), IsaPred<PossiblyDisjointInst>))) &&
                 !isa<Constant>(U->getOperand(1));
        });
      });
}
