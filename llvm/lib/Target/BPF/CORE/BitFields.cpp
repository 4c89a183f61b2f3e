//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Clang's shifts and masks stay. A load of the storage unit is replaced by a
// made-up unit that has the field where Clang expects it, and a store takes
// the field out of the unit again. Clang makes one access call per field, so
// nothing looks at the unit's other bits.
//
// The size of the window is known only at load time, so there is an access of
// each size. The kernel's verifier follows just the one that applies.
//
//===----------------------------------------------------------------------===//

#include "CORE/BitFields.h"
#include "CORE/AccessCall.h"
#include "CORE/FieldPath.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace llvm::bpf;

namespace {
class BitFieldRewriter {
public:
  BitFieldRewriter(AccessCall &Step, const FieldPath &Path, Value *Window,
                   RelocationWriter &Writer)
      : Builder(&Step), Path(Path), Writer(Writer), Window(Window),
        Width(Path.getBitField()->getSizeInBits()),
        BitsBefore(Path.getBitField()->getOffsetInBits() -
                   Step.getStorageOffset() * 8),
        IsSigned(Path.getType().isSigned().value_or(false)),
        IsLittleEndian(Step.getDataLayout().isLittleEndian()) {}

  bool fitsIn(Type *Unit) const {
    return Unit->isIntegerTy() && Width &&
           SaturatingAdd(BitsBefore, Width) <= Unit->getIntegerBitWidth();
  }
  void rewrite(LoadInst &Load);
  void rewrite(StoreInst &Store);

private:
  uint64_t getShiftInUnit(Type *Unit) const {
    return IsLittleEndian ? BitsBefore
                          : Unit->getIntegerBitWidth() - BitsBefore - Width;
  }
  Value *createRelocated(BTF::PatchableRelocKind Kind);
  void forEachWindowSize(Instruction &Access,
                         function_ref<void(IntegerType *, Align)> Emit);

  IRBuilder<> Builder;
  const FieldPath &Path;
  RelocationWriter &Writer;
  Value *Window;
  uint64_t Width;
  /// In memory order, from the start of Clang's storage unit.
  uint64_t BitsBefore;
  bool IsSigned;
  bool IsLittleEndian;
};
} // namespace

Value *BitFieldRewriter::createRelocated(BTF::PatchableRelocKind Kind) {
  // The offset could be relocated, so the window exists.
  return Writer.createValue(Builder, cantFail(Path.relocate(Kind)),
                            Builder.getInt64Ty());
}

/// Calls \p Emit in a new block for each size. They join just before \p Access.
void BitFieldRewriter::forEachWindowSize(
    Instruction &Access, function_ref<void(IntegerType *, Align)> Emit) {
  Value *Size = createRelocated(BTF::FIELD_BYTE_SIZE);
  BasicBlock *Head = Access.getParent();
  BasicBlock *Join = Head->splitBasicBlock(&Access, "bitfield.join");
  Head->getTerminator()->eraseFromParent();

  auto CreateArm = [&](unsigned Bytes) {
    BasicBlock *Arm = BasicBlock::Create(Builder.getContext(), "bitfield",
                                         Join->getParent(), Join);
    Builder.SetInsertPoint(Arm);
    // The loader aligns the window. Claiming less would split the access.
    Emit(Builder.getIntNTy(Bytes * 8), Align(Bytes));
    Builder.CreateBr(Join);
    return Arm;
  };
  SwitchInst *Switch = SwitchInst::Create(Size, CreateArm(8), 3, Head);
  Switch->setDebugLoc(Access.getDebugLoc());
  for (unsigned Bytes : {4, 2, 1})
    Switch->addCase(Builder.getInt64(Bytes), CreateArm(Bytes));
  Builder.SetInsertPoint(&Access);
}

void BitFieldRewriter::rewrite(LoadInst &Load) {
  Builder.SetInsertPoint(&Load);
  PHINode *Bits = PHINode::Create(Builder.getInt64Ty(), 4);
  forEachWindowSize(Load, [&](IntegerType *Ty, Align Alignment) {
    Value *Loaded =
        Builder.CreateAlignedLoad(Ty, Window, Alignment, Load.isVolatile());
    Bits->addIncoming(Builder.CreateZExt(Loaded, Bits->getType()),
                      Builder.GetInsertBlock());
  });
  Builder.Insert(Bits);

  Value *Top = Builder.CreateShl(Bits, createRelocated(BTF::FIELD_LSHIFT_U64));
  Value *Field =
      Builder.CreateBinOp(IsSigned ? Instruction::AShr : Instruction::LShr, Top,
                          createRelocated(BTF::FIELD_RSHIFT_U64));
  Type *Unit = Load.getType();
  Load.replaceAllUsesWith(Builder.CreateShl(
      Builder.CreateZExtOrTrunc(Field, Unit), getShiftInUnit(Unit)));
  Load.eraseFromParent();
}

void BitFieldRewriter::rewrite(StoreInst &Store) {
  Builder.SetInsertPoint(&Store);
  Value *Unit = Store.getValueOperand();
  Value *Field = Builder.CreateTrunc(
      Builder.CreateLShr(Unit, getShiftInUnit(Unit->getType())),
      Builder.getIntNTy(Width));
  Field = Builder.CreateIntCast(Field, Builder.getInt64Ty(), IsSigned);

  // Undoes the two shifts that extract the field.
  auto MoveIntoPlace = [&](Value *V) {
    V = Builder.CreateShl(V, createRelocated(BTF::FIELD_RSHIFT_U64));
    return Builder.CreateLShr(V, createRelocated(BTF::FIELD_LSHIFT_U64));
  };
  Value *NewBits = MoveIntoPlace(Field);
  Value *OtherBits = Builder.CreateNot(MoveIntoPlace(Builder.getInt64(-1)));

  forEachWindowSize(Store, [&](IntegerType *Ty, Align Alignment) {
    Value *Bits = Builder.CreateZExt(
        Builder.CreateAlignedLoad(Ty, Window, Alignment, Store.isVolatile()),
        Builder.getInt64Ty());
    Bits = Builder.CreateOr(Builder.CreateAnd(Bits, OtherBits), NewBits);
    Builder.CreateAlignedStore(Builder.CreateTrunc(Bits, Ty), Window, Alignment,
                               Store.isVolatile());
  });
  Store.eraseFromParent();
}

Error bpf::lowerBitFieldAccesses(AccessCall &Step, const FieldPath &Path,
                                 Value *Window, RelocationWriter &Writer) {
  BitFieldRewriter Rewriter(Step, Path, Window, Writer);
  for (User *U : SmallSetVector<User *, 2>(from_range, Step.users())) {
    if (getLoadStorePointerOperand(U) != &Step)
      continue;
    auto *Access = cast<Instruction>(U);
    if (Access->isAtomic() || !Rewriter.fitsIn(getLoadStoreType(Access)))
      return createStringError(
          "relocatable bit-field '" + Path.getBitField()->getName() +
          "' must be accessed by a plain load or store that covers it");
    if (auto *Load = dyn_cast<LoadInst>(Access))
      Rewriter.rewrite(*Load);
    else
      Rewriter.rewrite(*cast<StoreInst>(Access));
  }
  return Error::success();
}
