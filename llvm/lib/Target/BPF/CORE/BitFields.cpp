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
//===----------------------------------------------------------------------===//

#include "CORE/BitFields.h"
#include "CORE/AccessCall.h"
#include "CORE/FieldPath.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/ModRef.h"

using namespace llvm;
using namespace llvm::bpf;

/// No helper has this number. docs/co-re.md explains it to users.
static constexpr uint64_t WrongWindowHelper = 0xb17f1d;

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
  Value *loadWindow(bool IsVolatile);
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

Value *AccessRewriter::loadWindow(bool IsVolatile) {
  Value *Bits =
      Builder.CreateAlignedLoad(Builder.getIntNTy(WindowSize.value() * 8),
                                Window, WindowSize, IsVolatile);
  return Builder.CreateZExt(Bits, Builder.getInt64Ty());
}

Value *AccessRewriter::extractField(Value *Bits, bool ExtendsSign) {
  Value *Top = Builder.CreateShl(Bits, createRelocated(BTF::FIELD_LSHIFT_U64));
  return Builder.CreateBinOp(ExtendsSign ? Instruction::AShr
                                         : Instruction::LShr,
                             Top, createRelocated(BTF::FIELD_RSHIFT_U64));
}

void AccessRewriter::rewrite(LoadInst &Load) {
  Builder.SetInsertPoint(&Load);
  Value *Field = extractField(loadWindow(Load.isVolatile()), IsSigned);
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

  Value *Bits = loadWindow(Store.isVolatile());
  Value *Flips = Builder.CreateXor(extractField(Bits, false), New);
  Flips = Builder.CreateShl(Flips, createRelocated(BTF::FIELD_RSHIFT_U64));
  Flips = Builder.CreateLShr(Flips, createRelocated(BTF::FIELD_LSHIFT_U64));
  Bits = Builder.CreateTrunc(Builder.CreateXor(Bits, Flips),
                             Builder.getIntNTy(WindowSize.value() * 8));
  Builder.CreateAlignedStore(Bits, Window, WindowSize, Store.isVolatile());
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

static BasicBlock *createRefusal(AccessCall &Step) {
  IRBuilder<> Builder(BasicBlock::Create(Step.getContext(), "wrong.window",
                                         Step.getFunction()));
  Builder.SetCurrentDebugLocation(Step.getDebugLoc());
  CallInst *Call = Builder.CreateCall(
      FunctionType::get(Builder.getVoidTy(), /*isVarArg=*/false),
      Builder.CreateIntToPtr(Builder.getInt64(WrongWindowHelper),
                             Builder.getPtrTy()));
  Call->setDoesNotReturn();
  Call->setDoesNotThrow();
  Call->setMemoryEffects(MemoryEffects::inaccessibleMemOnly());
  return Builder.CreateUnreachable()->getParent();
}

void BitFieldLowering::guardWindowSize(AccessCall &Step,
                                       const FieldPath &Path) {
  if (!Refusal)
    Refusal = createRefusal(Step);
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
