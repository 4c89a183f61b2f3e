//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Loading a number and storing it again changes nothing, so it does no harm if
// the callback stores elsewhere after all.
//
//===----------------------------------------------------------------------===//

#include "Recover/CallbackState.h"
#include "Expand/LoopBodies.h"
#include "Expand/Queries.h"
#include "Recover/Disguises.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace llvm::bpf;

namespace {
struct Place {
  Value *Base;
  int64_t Offset;
  bool operator==(const Place &Other) const {
    return Base == Other.Base && Offset == Other.Offset;
  }
};

class Changes {
public:
  explicit Changes(Function &Caller)
      : Caller(Caller), Layout(Caller.getDataLayout()) {}
  Place locate(Value *Pointer) const;
  /// \p Pointer, in a callback, points to \p Target in the caller.
  void visit(Value &Pointer, Place Target, unsigned Depth);

  /// Notes a \p Ty at \p Target, if that is a number within its variable.
  void note(Place Target, Type *Ty);
  void forgetAround(Instruction &Call) const;

private:
  SmallSetVector<std::tuple<Value *, int64_t, Type *>, 4> Numbers;
  Function &Caller;
  const DataLayout &Layout;
};
} // namespace

Place Changes::locate(Value *Pointer) const {
  APInt Offset(64, 0);
  Value *Base =
      Pointer->stripAndAccumulateConstantOffsets(Layout, Offset, true);
  return {Base, Offset.getSExtValue()};
}

void Changes::visit(Value &Pointer, Place Target, unsigned Depth) {
  constexpr unsigned MostDepth = 8;
  auto *Variable = dyn_cast<AllocaInst>(Target.Base);
  if (!Variable || !Variable->isStaticAlloca() || Depth > MostDepth)
    return;
  for (Use &U : Pointer.uses()) {
    User *I = U.getUser();
    APInt More(64, 0);
    if (auto *Step = dyn_cast<GetElementPtrInst>(I)) {
      if (Step->accumulateConstantOffset(Layout, More))
        visit(*I, {Variable, Target.Offset + More.getSExtValue()}, Depth + 1);
    } else if (auto *Call = dyn_cast<CallBase>(I)) {
      if (Function *Callee = Call->getCalledFunction();
          Callee && U.getOperandNo() < Callee->arg_size())
        visit(*Callee->getArg(U.getOperandNo()), Target, Depth + 1);
    } else if (isa<LoadInst>(I) && I->getType()->isPointerTy()) {
      for (Instruction &Other : instructions(Caller))
        if (auto *Store = dyn_cast<StoreInst>(&Other);
            Store && Store->getValueOperand()->getType()->isPointerTy() &&
            locate(Store->getPointerOperand()) == Target)
          visit(*I, locate(Store->getValueOperand()), Depth + 1);
    } else if (isa<StoreInst, AtomicRMWInst>(I)) {
      note(Target, I->getOperand(isa<AtomicRMWInst>(I))->getType());
    }
  }
}

void Changes::note(Place Target, Type *Ty) {
  if (Ty->isIntegerTy() && Ty->getIntegerBitWidth() <= 64 &&
      Target.Offset >= 0 &&
      Target.Offset + Layout.getTypeStoreSize(Ty) <=
          *cast<AllocaInst>(Target.Base)->getAllocationSize(Layout))
    Numbers.insert({Target.Base, Target.Offset, Ty});
}

void Changes::forgetAround(Instruction &Call) const {
  // One that is dead at the call might have given its place to another.
  for (auto [Variable, Offset, Ty] : Numbers)
    dropLifetime(*cast<AllocaInst>(Variable));
  for (Instruction *Before : {&Call, Call.getNextNode()})
    for (auto [Variable, Offset, Ty] : Numbers) {
      IRBuilder<> B(Before);
      Value *Pointer = B.CreatePtrAdd(Variable, B.getInt64(Offset));
      Align Known =
          commonAlignment(cast<AllocaInst>(Variable)->getAlign(), Offset);
      Value *Number = B.CreateAlignedLoad(Ty, Pointer, Known);
      B.CreateAlignedStore(B.CreateTrunc(createForgotten(B, Number), Ty),
                           Pointer, Known);
    }
}

void bpf::forgetLoadedNumbers(AllocaInst &Variable, Instruction &Call) {
  Changes Found(*Call.getFunction());
  for (Instruction &I : instructions(*Call.getFunction()))
    if (auto *Load = dyn_cast<LoadInst>(&I))
      if (Place Source = Found.locate(Load->getPointerOperand());
          Source.Base == &Variable)
        Found.note(Source, Load->getType());
  Found.forgetAround(Call);
}

void bpf::forgetCallbackState(Function &F) {
  for (CallInst *Call : findInstructions<CallInst>(F, [](CallInst &Call) {
         return getCallbackSignature(Call).has_value();
       })) {
    CallbackSignature Signature = *getCallbackSignature(*Call);
    Value *Context = Call->getArgOperand(Signature.Context);
    if (!Context->getType()->isPointerTy())
      continue;
    Changes Found(F);
    for (Value *Choice : getChoices(Call->getArgOperand(Signature.Callback)))
      if (auto *Callback = dyn_cast<Function>(Choice);
          Callback && Signature.ContextParameter < Callback->arg_size())
        Found.visit(*Callback->getArg(Signature.ContextParameter),
                    Found.locate(Context), 0);
    Found.forgetAround(*Call);
  }
}
