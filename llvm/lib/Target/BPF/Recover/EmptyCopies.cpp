//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An empty copy fails if its offset is past the end of the packet. So does a
// load of the byte before that offset, and with the same error.
//
//===----------------------------------------------------------------------===//

#include "Recover/EmptyCopies.h"
#include "Expand/Builders.h"
#include "Kernel/Helpers.h"
#include "Support/Options.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::bpf;

enum Operand : unsigned { Context, Offset, Buffer, Size, Flags };

bool bpf::canBypassIfEmpty(const CallBase &Call) {
  return checksAtRunTime() &&
         is_contained<std::optional<unsigned>>(
             {SkbLoadBytes, SkbStoreBytes, XdpLoadBytes, XdpStoreBytes},
             getHelperNumber(Call)) &&
         Call.arg_size() > Size &&
         (Call.arg_size() == Flags ||
          PatternMatch::match(Call.getArgOperand(Flags),
                              PatternMatch::m_Zero())) &&
         Call.getArgOperand(Offset)->getType()->isIntegerTy();
}

void bpf::bypassIfEmpty(CallBase &Call) {
  IRBuilder<> B(&Call);
  Instruction *IfEmpty, *Otherwise;
  SplitBlockAndInsertIfThenElse(B.CreateIsNull(Call.getArgOperand(Size)), &Call,
                                &IfEmpty, &Otherwise);
  BasicBlock *After = Call.getParent();
  Call.moveBefore(Otherwise->getIterator());
  if (Call.use_empty())
    return;

  B.SetInsertPoint(IfEmpty);
  Value *End = B.CreateZExtOrTrunc(Call.getArgOperand(Offset), B.getInt32Ty());
  unsigned Id = *getHelperNumber(Call);
  Value *Error = B.CreateCall(
      FunctionType::get(Call.getType(),
                        {Call.getArgOperand(Context)->getType(), B.getInt32Ty(),
                         B.getPtrTy(), B.getInt32Ty()},
                        false),
      B.CreateIntToPtr(B.getInt64(Id == SkbLoadBytes || Id == SkbStoreBytes
                                      ? SkbLoadBytes
                                      : XdpLoadBytes),
                       B.getPtrTy()),
      {Call.getArgOperand(Context), B.CreateSub(End, B.getInt32(1)),
       createStackSlot(B, 1, Align(), "last"), B.getInt32(1)});
  Error = B.CreateSelect(B.CreateIsNull(End),
                         Constant::getNullValue(Call.getType()), Error);
  moveToStart(B, After);
  PHINode *Result = B.CreatePHI(Call.getType(), 2);
  Call.replaceAllUsesWith(Result);
  Result->addIncoming(Error, IfEmpty->getParent());
  Result->addIncoming(&Call, Call.getParent());
}
