//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Short ways to write the loops and the arithmetic that expansions are made of.
//
//===----------------------------------------------------------------------===//

#include "Expand/Builders.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;
using namespace llvm::bpf;

LoopBuilder::LoopBuilder(IRBuilderBase &B, ArrayRef<Value *> InitialValues)
    : B(B) {
  BasicBlock *Before = B.GetInsertBlock();
  Exit = splitBlockAt(B, "done");
  Header =
      BasicBlock::Create(B.getContext(), "loop", Before->getParent(), Exit);
  B.CreateBr(Header);
  B.SetInsertPoint(Header);
  for (Value *Initial : InitialValues) {
    Variables.push_back(B.CreatePHI(Initial->getType(), 2));
    Variables.back()->addIncoming(Initial, Before);
  }
}

void LoopBuilder::exitIf(Value *Condition, ArrayRef<Value *> Results) {
  if (ResultPhis.empty())
    for (Value *Result : Results)
      ResultPhis.push_back(
          PHINode::Create(Result->getType(), 2, "", Exit->getFirstNonPHIIt()));
  for (auto [Phi, Result] : zip_equal(ResultPhis, Results))
    Phi->addIncoming(Result, B.GetInsertBlock());
  auto *Rest =
      BasicBlock::Create(B.getContext(), "body", Exit->getParent(), Exit);
  B.CreateCondBr(Condition, Exit, Rest);
  B.SetInsertPoint(Rest);
}

void LoopBuilder::exitAtEnd(Value *Offset, BoundedLength Length,
                            ArrayRef<Value *> Results) {
  if (isa<Constant>(Length.Bytes))
    return exitIf(B.CreateICmpUGE(Offset, Length.Bytes), Results);
  if (Length.hasUsefulBound())
    exitIf(B.CreateICmpUGE(Offset, B.getInt64(Length.Bound)), Results);
  // Linux 6.1 predicts a comparison only if its right side is constant, so it
  // would follow `Offset < Length` for one round too many.
  exitIf(B.CreateICmpSLE(B.CreateSub(Length.Bytes, Offset), B.getInt64(0)),
         Results);
}

SmallVector<Value *> LoopBuilder::close(ArrayRef<Value *> NextValues) {
  for (auto [Variable, Next] : zip_equal(Variables, NextValues))
    Variable->addIncoming(Next, B.GetInsertBlock());
  B.CreateBr(Header);
  moveToStart(B, Exit);
  return SmallVector<Value *>(ResultPhis.begin(), ResultPhis.end());
}

BasicBlock *bpf::splitBlockAt(IRBuilderBase &B, const Twine &Name) {
  BasicBlock *Old = B.GetInsertBlock();
  if (Old->empty() || !Old->back().isTerminator())
    return BasicBlock::Create(B.getContext(), Name, Old->getParent(),
                              Old->getNextNode());
  BasicBlock *Rest = Old->splitBasicBlock(B.GetInsertPoint(), Name);
  Old->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Old);
  return Rest;
}

void bpf::moveToStart(IRBuilderBase &B, BasicBlock *Block) {
  DebugLoc Location = B.getCurrentDebugLocation();
  B.SetInsertPoint(Block, Block->getFirstNonPHIIt());
  B.SetCurrentDebugLocation(Location);
}

void bpf::replaceInstruction(Instruction &Old, Value *New) {
  if (!Old.getType()->isVoidTy())
    Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
}

AllocaInst *bpf::createStackSlot(IRBuilderBase &B, uint64_t Size,
                                 Align Alignment, const Twine &Name) {
  BasicBlock &Entry = B.GetInsertBlock()->getParent()->getEntryBlock();
  // Behind the user's variables, which keep their places in the frame.
  return new AllocaInst(ArrayType::get(B.getInt8Ty(), Size), 0, nullptr,
                        Alignment, Name, Entry.getFirstNonPHIOrDbgOrAlloca());
}

Value *bpf::createAddress(IRBuilderBase &B, Value *Base, uint64_t Offset) {
  return Offset ? B.CreatePtrAdd(Base, B.getInt64(Offset)) : Base;
}

Value *bpf::createAssembly(IRBuilderBase &B, Type *Result, StringRef Text,
                           StringRef Constraints, Value *Operand) {
  return B.CreateCall(
      InlineAsm::get(FunctionType::get(Result, Operand->getType(), false), Text,
                     Constraints, /*hasSideEffects=*/true),
      Operand);
}

Value *bpf::createConversionInPlace(IRBuilderBase &B, Value *V) {
  return createAssembly(B, V->getType(),
                        B.GetInsertBlock()->getDataLayout().isLittleEndian()
                            ? "$0 = le64 $0"
                            : "$0 = be64 $0",
                        "=r,0", V);
}

Value *bpf::createOpaqueCopy(IRBuilderBase &B, Value *V) {
  return createAssembly(B, V->getType(), "", "=r,0", V);
}
