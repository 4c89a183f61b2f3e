//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These are assembly or volatile, which no later pass sees through.
//
//===----------------------------------------------------------------------===//

#include "Recover/Disguises.h"
#include "Expand/Builders.h"
#include "Expand/Queries.h"
#include "Repair/Barriers.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::bpf;

/// The verifier takes the difference of any two pointers for an unknown number.
static constexpr StringLiteral Forgetting = "$0 = r10\n$0 -= r10\n$0 += $1";

bool bpf::isForgetting(const CallBase &Call) {
  const auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand());
  return Assembly && Assembly->getAsmString() == Forgetting;
}

bool bpf::mayBeFlag(Value &V) {
  constexpr size_t MostStates = 4;
  SmallVector<Value *> Choices = getChoices(&V);
  return !(V.getType()->isIntegerTy(32) || V.getType()->isIntegerTy(64)) ||
         (Choices.size() <= MostStates && all_of(Choices, IsaPred<Constant>));
}

static constexpr StringLiteral ExtentMark = "bpf.extent";

void bpf::markAsExtent(Value *Size) {
  if (auto *I = dyn_cast<Instruction>(Size))
    I->setMetadata(ExtentMark, MDNode::get(I->getContext(), {}));
}

bool bpf::isExtent(const Value *V) {
  return isa<Instruction>(V) && cast<Instruction>(V)->hasMetadata(ExtentMark);
}

Value *bpf::createForgotten(IRBuilderBase &B, Value *Number) {
  return createAssembly(B, B.getInt64Ty(), Forgetting, "=&r,r",
                        B.CreateZExt(Number, B.getInt64Ty()));
}

/// The verifier keeps no track of a number in the second half of a slot.
Value *bpf::createForgottenWord(IRBuilderBase &B, Value *Number) {
  AllocaInst *Slot;
  {
    IRBuilderBase::InsertPointGuard Guard(B);
    B.SetInsertPointPastAllocas(B.GetInsertBlock()->getParent());
    Slot = B.CreateAlloca(B.getInt64Ty());
  }
  B.CreateLifetimeStart(Slot);
  Value *Half = B.CreatePtrAdd(Slot, B.getInt64(4));
  B.CreateStore(B.CreateTrunc(Number, B.getInt32Ty()), Half,
                /*isVolatile=*/true);
  Value *Copy = B.CreateLoad(B.getInt32Ty(), Half, /*isVolatile=*/true);
  B.CreateLifetimeEnd(Slot);
  return B.CreateZExt(Copy, B.getInt64Ty());
}

void bpf::forgetAfterDefinition(Instruction &I) {
  if (isExtent(&I))
    return;
  auto Uses = to_vector(make_pointer_range(I.uses()));
  IRBuilder<> B(I.getParent(), *I.getInsertionPointAfterDef());
  Value *Copy = B.CreateTrunc(createForgotten(B, &I), I.getType());
  for (Use *U : Uses)
    U->set(Copy);
}

Value *bpf::createBounded(IRBuilderBase &B, Value *Number, int64_t Min,
                          int64_t Max, StopReason Reason) {
  Value *Copy = createOpaqueCopy(B, B.CreateZExt(Number, B.getInt64Ty()));
  stopIf(B, createExactCompare(B, CmpInst::ICMP_UGT, Copy, B.getInt64(Max)),
         Reason);
  if (Min)
    stopIf(B, createExactCompare(B, CmpInst::ICMP_ULT, Copy, B.getInt64(Min)),
           Reason);
  return Copy;
}

Value *bpf::createExact(IRBuilderBase &B, Value *Number, uint64_t Max,
                        uint64_t Stride) {
  std::string Text = "$0 = 0\n";
  for (uint64_t Bit = bit_floor(Max); Bit >= Stride; Bit /= 2)
    Text += formatv("if $1 < {0} goto +2\n$1 -= {0}\n$0 += {0}\n", Bit);
  Value *Copy = createBounded(B, createForgotten(B, Number), 0, Max,
                              StopReason::OutsideObject);
  Type *Pair = StructType::get(B.getInt64Ty(), B.getInt64Ty());
  return B.CreateExtractValue(createAssembly(B, Pair, Text, "=&r,=r,1", Copy),
                              0);
}

void bpf::stopIfOutOfRounds(IRBuilderBase &B) {
  Value *IsOut = createAssembly(B, B.getInt64Ty(), "may_goto +1\n$0 = 0",
                                "=r,0", B.getInt64(1));
  stopIf(B, B.CreateIsNotNull(IsOut), StopReason::TooManyRounds);
}

uint64_t bpf::addSpareByte(AllocaInst &Variable) {
  uint64_t Size = *Variable.getAllocationSize(Variable.getDataLayout());
  IRBuilder<> B(&Variable);
  Variable.setAllocatedType(ArrayType::get(B.getInt8Ty(), Size + 1));
  Variable.setOperand(0, B.getInt32(1));
  return Size;
}

/// The store goes to the spare byte, but the verifier takes it to go anywhere.
void bpf::forgetContents(IRBuilderBase &B, Value *Variable, uint64_t Spare) {
  Value *Offset = createBounded(B, createForgotten(B, B.getInt64(Spare)), 0,
                                Spare, StopReason::OutsideObject);
  B.CreateStore(B.getInt8(1), B.CreatePtrAdd(Variable, Offset),
                /*isVolatile=*/true);
}
