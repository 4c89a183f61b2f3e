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
// The loader cannot resize the access to a window. If the kernel's has another
// size, a guard leads to a call that the verifier refuses; else it is dead
// code.
//
// A window may reach past a packed record, or cover a member that another CPU
// writes. Then only the field's own bytes are accessed, unless it has left
// them.
//
//===----------------------------------------------------------------------===//

#include "CORE/BitFields.h"
#include "CORE/AccessCall.h"
#include "CORE/FieldPath.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::bpf;

namespace {
class AccessRewriter {
public:
  AccessRewriter(AccessCall &Step, const FieldPath &Path, Value *Window,
                 RelocationWriter &Writer)
      : Builder(&Step), Path(Path), Writer(Writer), Window(Window),
        WindowSize(cantFail(Path.relocate(BTF::FIELD_BYTE_SIZE)).Value),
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
  /// Some bytes of the window, counted from the least significant.
  struct Part {
    uint64_t Low, Size;
  };
  Part getOwnBytes() const;
  uint64_t getOffset(Part Bytes) const {
    return IsLittleEndian ? Bytes.Low
                          : WindowSize.value() - Bytes.Low - Bytes.Size;
  }
  bool isWindowTooWide(bool Writes) const;
  Value *access(Instruction &Access, function_ref<Value *(Part)> Make);
  Value *load(Part Bytes, bool IsVolatile);
  void store(Part Bytes, Value *Bits, bool IsVolatile);
  std::pair<Value *, Align> locate(Part Bytes);
  Value *extractField(Value *Bits, bool ExtendsSign);

  IRBuilder<> Builder;
  const FieldPath &Path;
  RelocationWriter &Writer;
  Value *Window;
  /// The loader aligns the window, and claiming less would split the access.
  Align WindowSize;
  uint64_t Width;
  /// In memory order, from the start of Clang's storage unit.
  uint64_t BitsBefore;
  bool IsSigned;
  bool IsLittleEndian;
};
} // namespace

Value *AccessRewriter::createRelocated(BTF::PatchableRelocKind Kind) {
  // The offset could be relocated, so the window exists.
  return Writer.createValue(Builder, cantFail(Path.relocate(Kind)),
                            Builder.getInt64Ty());
}

AccessRewriter::Part AccessRewriter::getOwnBytes() const {
  uint64_t End = 64 - cantFail(Path.relocate(BTF::FIELD_LSHIFT_U64)).Value,
           Low = (End - Width) / 8;
  return {Low, divideCeil(End, 8) - Low};
}

bool AccessRewriter::isWindowTooWide(bool Writes) const {
  const auto *Record =
      dyn_cast_or_null<DICompositeType>(Path.getBitField()->getScope());
  Part Own = getOwnBytes();
  if (!Record || Own.Size == WindowSize.value())
    return false;
  int64_t Begin =
              8 * (Path.getBitField()->getOffsetInBits() / 8 - getOffset(Own)),
          End = Begin + 8 * WindowSize.value();
  // A write may touch no other member. The verifier refuses a read that starts
  // in one and runs past it.
  int64_t Guarded = Writes ? End : Begin + 1;
  auto IsCovered = [&](const DINode *Element) {
    const auto *Member = dyn_cast<DIDerivedType>(Element);
    return Member && !Member->isBitField() &&
           int64_t(Member->getOffsetInBits()) < Guarded &&
           int64_t(Member->getOffsetInBits() + Member->getSizeInBits()) > Begin;
  };
  return Begin < 0 || End > int64_t(Record->getSizeInBits()) ||
         !isAligned(WindowSize, Record->getSizeInBits() / 8) ||
         (Record->getTag() != dwarf::DW_TAG_union_type &&
          any_of(Record->getElements(), IsCovered));
}

/// Has \p Make put its code before \p Access, for the bytes that will do.
Value *AccessRewriter::access(Instruction &Access,
                              function_ref<Value *(Part)> Make) {
  Builder.SetInsertPoint(&Access);
  Part Own = getOwnBytes(), Whole = {0, WindowSize.value()};
  if (!isWindowTooWide(isa<StoreInst>(Access)))
    return Make(Whole);
  Value *Left = createRelocated(BTF::FIELD_LSHIFT_U64),
        *Start =
            Builder.CreateSub(createRelocated(BTF::FIELD_RSHIFT_U64), Left);
  Value *IsInside = Builder.CreateAnd(
      Builder.CreateICmpUGE(Start, Builder.getInt64(8 * Own.Low)),
      Builder.CreateICmpUGE(Left,
                            Builder.getInt64(64 - 8 * (Own.Low + Own.Size))));
  Instruction *Inside, *Outside;
  SplitBlockAndInsertIfThenElse(IsInside, &Access, &Inside, &Outside);
  PHINode *Result =
      PHINode::Create(Builder.getInt64Ty(), 2, "", Access.getIterator());
  for (auto [End, Bytes] :
       {std::pair(Inside, Own), std::pair(Outside, Whole)}) {
    Builder.SetInsertPoint(End);
    Result->addIncoming(Make(Bytes), End->getParent());
  }
  Builder.SetInsertPoint(&Access);
  return Result;
}

std::pair<Value *, Align> AccessRewriter::locate(Part Bytes) {
  if (Bytes.Size == WindowSize.value())
    return {Window, WindowSize};
  return {Builder.CreatePtrAdd(Window, Builder.getInt64(getOffset(Bytes))),
          Align()};
}

/// Returns the window, with zeros for the other bytes.
Value *AccessRewriter::load(Part Bytes, bool IsVolatile) {
  auto [Address, Alignment] = locate(Bytes);
  Value *Bits = Builder.CreateZExt(
      Builder.CreateAlignedLoad(Builder.getIntNTy(Bytes.Size * 8), Address,
                                Alignment, IsVolatile),
      Builder.getInt64Ty());
  return Bytes.Low ? Builder.CreateShl(Bits, 8 * Bytes.Low) : Bits;
}

void AccessRewriter::store(Part Bytes, Value *Bits, bool IsVolatile) {
  auto [Address, Alignment] = locate(Bytes);
  if (Bytes.Low)
    Bits = Builder.CreateLShr(Bits, 8 * Bytes.Low);
  Builder.CreateAlignedStore(
      Builder.CreateTrunc(Bits, Builder.getIntNTy(Bytes.Size * 8)), Address,
      Alignment, IsVolatile);
}

Value *AccessRewriter::extractField(Value *Bits, bool ExtendsSign) {
  Value *Top = Builder.CreateShl(Bits, createRelocated(BTF::FIELD_LSHIFT_U64));
  return Builder.CreateBinOp(ExtendsSign ? Instruction::AShr
                                         : Instruction::LShr,
                             Top, createRelocated(BTF::FIELD_RSHIFT_U64));
}

void AccessRewriter::rewrite(LoadInst &Load) {
  Value *Field = extractField(
      access(Load, [&](Part Bytes) { return load(Bytes, Load.isVolatile()); }),
      IsSigned);
  Type *Unit = Load.getType();
  Load.replaceAllUsesWith(Builder.CreateShl(
      Builder.CreateZExtOrTrunc(Field, Unit), getShiftInUnit(Unit)));
  Load.eraseFromParent();
}

/// Flips the bits that differ, which takes fewer instructions than a mask.
void AccessRewriter::rewrite(StoreInst &Store) {
  Builder.SetInsertPoint(&Store);
  Value *Unit = Store.getValueOperand();
  Value *New = Builder.CreateTrunc(
      Builder.CreateLShr(Unit, getShiftInUnit(Unit->getType())),
      Builder.getIntNTy(Width));
  New = Builder.CreateIntCast(New, Builder.getInt64Ty(), IsSigned);

  access(Store, [&](Part Bytes) {
    Value *Bits = load(Bytes, Store.isVolatile());
    Value *Flips = Builder.CreateXor(extractField(Bits, false), New);
    Flips = Builder.CreateShl(Flips, createRelocated(BTF::FIELD_RSHIFT_U64));
    Flips = Builder.CreateLShr(Flips, createRelocated(BTF::FIELD_LSHIFT_U64));
    store(Bytes, Builder.CreateXor(Bits, Flips), Store.isVolatile());
    return Bits;
  });
  Store.eraseFromParent();
}

/// On little endian, the shifts drop whatever is read beyond a smaller window.
static bool needsExactWindow(AccessCall &Step) {
  return Step.getDataLayout().isBigEndian() ||
         any_of(Step.users(), IsaPred<StoreInst>);
}

void BitFieldLowering::plan(AccessCall &Step, const FieldPath &Path) {
  if (none_of(Step.users(), IsaPred<LoadInst, StoreInst>))
    return;
  if (!Dominators)
    Dominators.emplace(*Step.getFunction());
  auto &Last = LastGuarded[Path.getRoot()][Path.getAccessString()];
  bool IsExact = needsExactWindow(Step);
  for (AccessCall *Earlier : {Last[true], Last[IsExact]})
    if (Earlier && Dominators->dominates(Earlier, &Step))
      return;
  Last[IsExact] = &Step;
  Guarded.insert(&Step);
}

void BitFieldLowering::guardWindowSize(AccessCall &Step,
                                       const FieldPath &Path) {
  if (!Refusal)
    Refusal = createLayoutRefusal(Step);
  BasicBlock *Head = Step.getParent();
  BasicBlock *Rest = Head->splitBasicBlock(&Step);
  Head->getTerminator()->eraseFromParent();

  IRBuilder<> Builder(Head);
  Builder.SetCurrentDebugLocation(Step.getDebugLoc());
  Relocation Size = cantFail(Path.relocate(BTF::FIELD_BYTE_SIZE));
  Value *IsWrong = Builder.CreateICmp(
      needsExactWindow(Step) ? CmpInst::ICMP_NE : CmpInst::ICMP_UGT,
      Writer.createValue(Builder, Size, Builder.getInt64Ty()),
      Builder.getInt64(Size.Value));
  Builder.CreateCondBr(IsWrong, Refusal, Rest);
}

Error BitFieldLowering::lower(AccessCall &Step, const FieldPath &Path,
                              Value *Window) {
  if (Guarded.erase(&Step))
    guardWindowSize(Step, Path);
  AccessRewriter Rewriter(Step, Path, Window, Writer);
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
