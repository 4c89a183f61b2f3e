//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Choices add forms, arithmetic multiplies them, and an unknown term ends them.
//
//===----------------------------------------------------------------------===//

#include "Forget/Varieties.h"
#include "Analysis/Helpers.h"
#include "Expand/Queries.h"
#include "Forget/CursorUses.h"
#include "Kernel/Prototypes.h"
#include "Recover/Disguises.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

/// Whether the verifier has bounds for \p V, whatever it was made from.
static bool hasOwnBounds(const Value &V) {
  if (V.getType()->getScalarSizeInBits() < 32 || isa<MinMaxIntrinsic>(V) ||
      match(&V, m_And(m_Value(), m_ConstantInt())))
    return true;
  const HelperPrototype *Helper = getPrototype(getHelper(&V));
  return Helper && Helper->has(HelperPrototype::ResultBoundedBySize);
}

/// Whether \p V is computed from a variable of the loop that it lies in.
static bool dependsOnRound(const Value &V, unsigned Depth = 0) {
  constexpr unsigned Deepest = 4;
  return isa<PHINode>(V) ||
         (isFollowed(V) && Depth != Deepest &&
          any_of(cast<User>(V).operand_values(), [&](const Value *Operand) {
            return dependsOnRound(*Operand, Depth + 1);
          }));
}

unsigned Varieties::estimate(Instruction &I, unsigned Depth) {
  if (isa<PHINode>(I) && Loops.isLoopHeader(I.getParent()))
    return all_of(I.operand_values(),
                  [&](Value *V) { return get(*V, Depth + 1) != 0; });
  if (isa<PHINode, SelectInst>(I)) {
    unsigned Sum = 0;
    SmallPtrSet<Value *, 4> Seen;
    for (Value *Choice : getChoiceUses(I)) {
      if (!Seen.insert(Choice).second)
        continue;
      unsigned Forms = get(*Choice, Depth + 1);
      Sum += Forms &&
                     Loops.wouldBeOutOfLoopUseRequiringLCSSA(Choice,
                                                             I.getParent()) &&
                     dependsOnRound(*Choice)
                 ? Many
                 : Forms;
    }
    return Sum;
  }
  unsigned Product = 1;
  for (Value *Operand : I.operand_values())
    if (!Operand->getType()->isPointerTy() || !isa<CallInst>(I))
      Product *=
          Operand->getType()->isIntegerTy() ? get(*Operand, Depth + 1) : 0;
  return Product;
}

unsigned Varieties::get(Value &V, unsigned Depth) {
  constexpr unsigned Deepest = 24;
  if (isa<Constant>(V))
    return 1;
  if (Forgotten.contains(&V) || !V.getType()->isIntegerTy())
    return 0;
  // A variable of a loop is as well known as where it starts.
  if (auto [Entry, IsNew] = Known.try_emplace(&V, 1); !IsNew)
    return Entry->second;
  const auto *Call = dyn_cast<CallInst>(&V);
  unsigned Forms = isFollowed(V) && !isa<ICmpInst>(V) && Depth != Deepest &&
                           !(Call && isForgetting(*Call))
                       ? estimate(cast<Instruction>(V), Depth)
                       : 0;
  return Known[&V] = std::clamp<unsigned>(Forms, hasOwnBounds(V), Many);
}

bool Varieties::differsWithinRound(Instruction &Next, const Loop &L) {
  return get(Next) > (L.getLoopLatch() ? 1 : 0);
}
