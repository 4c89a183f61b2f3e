//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The verifier learns nothing from `end - p < 20`, and refuses the optimizer's
// `end - 20 < p`. Both say the same as `p + 20 > end`, which costs no more.
//
//===----------------------------------------------------------------------===//

#include "Expand/Queries.h"
#include "Repair/Repairs.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

namespace {
/// Says that fewer than \p Bytes lie between \p Start and \p End, or not.
struct LengthTest {
  Value *Start, *End;
  int64_t Bytes;
  bool IsShort;
};
} // namespace

/// Whether the program adds to \p Address or reads there. That tells it from
/// the packet's end, and from the context's other fields.
static bool pointsAtBytes(const Value *Address) {
  if (const auto *Cast = dyn_cast<PtrToIntInst>(Address))
    return isa<GetElementPtrInst>(Cast->getPointerOperand()) ||
           pointsAtBytes(Cast->getPointerOperand());
  return any_of(Address->users(), [&](const User *U) {
    return Address->getType()->isPointerTy()
               ? isa<GetElementPtrInst, LoadInst>(U)
               : isa<IntToPtrInst>(U) && pointsAtBytes(U);
  });
}

/// Whether \p End comes straight from the context, and nothing is added to it.
static bool isEnd(Value *End) {
  match(End, m_PtrToInt(m_Value(End)));
  return !pointsAtBytes(End) &&
         all_of(getChoices(End, /*WithNull=*/true), [](Value *Choice) {
           match(Choice, m_IntToPtr(m_Value(Choice)));
           return match(Choice, m_ZExt(m_Load(m_Value())));
         });
}

static std::optional<LengthTest> matchLengthTest(const Comparison &C) {
  Value *Start, *End;
  const APInt *Bytes;
  // Without a sign, a start behind the end would leave a great length.
  if (!C.LHS->getType()->isIntegerTy(64) || !CmpInst::isSigned(C.Predicate))
    return std::nullopt;
  bool IsShort = ICmpInst::isLT(CmpInst::getStrictPredicate(C.Predicate));
  int64_t Extra = IsShort != CmpInst::isStrictPredicate(C.Predicate);
  if (match(C.LHS, m_Add(m_Value(End), m_APInt(Bytes))) &&
      Bytes->isNegative() && Bytes->isSignedIntN(16))
    return LengthTest{C.RHS, End, Extra - Bytes->getSExtValue(), IsShort};
  // Other users may need the length's bounds.
  if (match(C.LHS, m_OneUse(m_Sub(m_Value(End), m_Value(Start)))) &&
      match(C.RHS, m_APInt(Bytes)) && Bytes->isIntN(15))
    return LengthTest{Start, End, Extra + Bytes->getSExtValue(), IsShort};
  return std::nullopt;
}

void bpf::repairPacketLengths(Function &F, Repairer &R) {
  for (Instruction &I : instructions(F)) {
    std::optional<Comparison> C =
        isa<ICmpInst>(I) ? matchComparison(&I) : std::nullopt;
    if (!C)
      continue;
    std::optional<LengthTest> Test = matchLengthTest(*C);
    if (!Test)
      Test = matchLengthTest(C->swapped());
    if (!Test || R.Kinds.getKind(Test->Start) != PointerKind::Packet ||
        R.Kinds.getKind(Test->End) != PointerKind::Packet ||
        !pointsAtBytes(Test->Start) || !isEnd(Test->End))
      continue;
    R.remark(I, "RestatedPacketLength",
             "compared pointers in place of the length between them");
    IRBuilder<> Builder(&I);
    Value *Past =
        createOffset(Builder, createPointer(Builder, Test->Start), Test->Bytes);
    R.replace(I, Builder.CreateICmp(Test->IsShort ? CmpInst::ICMP_UGT
                                                  : CmpInst::ICMP_ULE,
                                    Past, createPointer(Builder, Test->End)));
  }
}
