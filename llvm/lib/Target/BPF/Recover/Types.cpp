//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A cast out of a word moves up through phis and selects, if it then meets only
// constants and casts into a word.
//
//===----------------------------------------------------------------------===//

#include "Recover/Types.h"
#include "CORE/Relocation.h"
#include "Expand/Queries.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

/// Passes over the padding that is merged into \p Word.
static Value *skipPadding(Value *Word, Type *Field) {
  const APInt *Kept;
  Value *Low;
  return Field->isIntegerTy() &&
                 match(Word,
                       m_c_Or(m_And(m_Value(), m_APInt(Kept)), m_Value(Low))) &&
                 Kept->countr_zero() >= Field->getIntegerBitWidth()
             ? Low
             : Word;
}

/// What \p Cast would make of \p Word, if that takes no instruction.
static Value *findField(Value *Word, const CastInst &Cast) {
  if (auto *Fixed = dyn_cast<ConstantData>(Word))
    return Cast.getType()->isIntegerTy() || Fixed->isNullValue() ||
                   isa<UndefValue>(Fixed)
               ? ConstantFoldCastOperand(Cast.getOpcode(), Fixed,
                                         Cast.getType(), Cast.getDataLayout())
               : nullptr;
  Value *Field;
  return match(Word, m_CombineOr(m_PtrToInt(m_Value(Field)),
                                 m_ZExt(m_Value(Field)))) &&
                 Field->getType() == Cast.getType()
             ? Field
             : nullptr;
}

/// \p Fields has the new choices for casts to the same type.
static void hoist(CastInst &Cast, DenseMap<Value *, Value *> &Fields) {
  Type *Ty = Cast.getType();
  auto GetField = [&](Value *Word) {
    Word = skipPadding(Word, Ty);
    return Fields.lookup_or(Word, findField(Word, Cast));
  };
  SmallSetVector<Instruction *, 8> Choices;
  auto Add = [&](Value *Word) {
    if (GetField(Word))
      return true;
    Word = skipPadding(Word, Ty);
    if (isa<PHINode, SelectInst>(Word))
      Choices.insert(cast<Instruction>(Word));
    return isa<PHINode, SelectInst>(Word);
  };
  if (!Add(Cast.getOperand(0)))
    return;
  for (size_t Next = 0; Next != Choices.size(); ++Next)
    if (!all_of(getChoiceUses(*Choices[Next]), Add))
      return;
  for (Instruction *Choice : Choices) {
    Instruction *Copy = Choice->clone();
    Copy->mutateType(Ty);
    Copy->insertBefore(Choice->getIterator());
    Fields[Choice] = Copy;
  }
  for (Instruction *Choice : Choices)
    for (Use &U : getChoiceUses(*cast<Instruction>(Fields[Choice])))
      U.set(GetField(U));
  Cast.replaceAllUsesWith(GetField(Cast.getOperand(0)));
}

/// Loads each field apart, if \p Word is only taken to pieces.
static void splitLoad(LoadInst &Word) {
  SmallVector<std::pair<Instruction *, uint64_t>> Fields;
  unsigned Width = Word.getType()->getIntegerBitWidth();
  for (User *U : Word.users()) {
    uint64_t Shift = 0;
    if (match(U, m_OneUse(m_LShr(m_Specific(&Word), m_ConstantInt(Shift)))))
      U = U->user_back();
    unsigned Bits = U->getType()->getScalarSizeInBits();
    if (!isa<TruncInst>(U) || !is_contained({8u, 16u, 32u}, Bits) ||
        Shift % Bits || Shift > Width - Bits)
      return;
    Fields.push_back(
        {cast<Instruction>(U),
         (Word.getDataLayout().isBigEndian() ? Width - Bits - Shift : Shift) /
             8});
  }
  IRBuilder<> B(&Word);
  for (auto [Field, Offset] : Fields)
    Field->replaceAllUsesWith(B.CreateAlignedLoad(
        Field->getType(),
        B.CreatePtrAdd(Word.getPointerOperand(), B.getInt64(Offset)),
        commonAlignment(Word.getAlign(), Offset)));
}

void bpf::restoreTypes(Function &F) {
  for (LoadInst *Word : findInstructions<LoadInst>(F, [](LoadInst &I) {
         return I.isSimple() && I.getType()->isIntegerTy() &&
                !isRelocatedAddress(I.getPointerOperand()) &&
                I.getDataLayout().typeSizeEqualsStoreSize(I.getType()) &&
                isa<AllocaInst>(getUnderlyingObject(I.getPointerOperand()));
       }))
    splitLoad(*Word);
  DenseMap<Type *, DenseMap<Value *, Value *>> Fields;
  for (CastInst *Cast : findInstructions<CastInst>(F, [](CastInst &I) {
         return isa<IntToPtrInst, TruncInst>(I) &&
                I.getSrcTy()->isIntegerTy(64);
       }))
    hoist(*Cast, Fields[Cast->getType()]);
}
