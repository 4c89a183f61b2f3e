//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lets a global function return a struct.
//
// Clang passes the address of room for the result, and returns nothing. The
// verifier wants a scalar result, and takes any pointer argument to be possibly
// null. So a struct of up to 8 bytes is returned in r0. For a larger one the
// address stays, is tested, and the function returns zero.
//
//===----------------------------------------------------------------------===//

#include "Expand/Builders.h"
#include "Expand/Expansions.h"
#include "Expand/Functions.h"
#include "Expand/Queries.h"
#include "Kernel/ProgramTypes.h"
#include "Support/LoweredSignatures.h"

using namespace llvm;
using namespace llvm::bpf;

constexpr uint64_t RegisterSize = 8;

namespace {
class StructResult {
public:
  explicit StructResult(Function &F)
      : F(F),
        Size(F.getDataLayout().getTypeAllocSize(F.getParamStructRetType(0))),
        Alignment(F.getParamAlign(0).valueOrOne()) {}

  bool isInRegister() const { return Size && Size <= RegisterSize; }
  /// Returns the function that takes the old one's place.
  Function *rewrite();

private:
  Type *getBitsType() const {
    return Type::getIntNTy(F.getContext(), 8 * Size);
  }
  AttributeList adapt(AttributeList Old) const;
  void rewriteBody(Function &New);
  void rewriteCall(CallBase &Call, Function &New);

  Function &F;
  uint64_t Size;
  Align Alignment;
};
} // namespace

AttributeList StructResult::adapt(AttributeList Old) const {
  SmallVector<AttributeSet> Parameters(!isInRegister());
  for (unsigned I = 1; I != F.arg_size(); ++I)
    Parameters.push_back(Old.getParamAttrs(I));
  return AttributeList::get(F.getContext(),
                            forgetEffects(F.getContext(), Old).getFnAttrs(), {},
                            Parameters);
}

void StructResult::rewriteBody(Function &New) {
  for (auto [Old, Parameter] : zip(reverse(F.args()), reverse(New.args())))
    Old.replaceAllUsesWith(&Parameter);
  auto Returns = findInstructions<ReturnInst>(New, [](auto &) { return true; });
  IRBuilder<> B(&*New.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *Zero = Constant::getNullValue(New.getReturnType());
  Value *Room = nullptr;
  if (isInRegister()) {
    Room = createStackSlot(B, Size, Align(RegisterSize), "result");
    // Padding must not bring an undefined register into the result.
    B.CreateStore(Constant::getNullValue(getBitsType()), Room);
    F.getArg(0)->replaceAllUsesWith(Room);
  } else if (Size) {
    auto *Refused = BasicBlock::Create(B.getContext(), "", &New);
    ReturnInst::Create(B.getContext(), Zero, Refused);
    BasicBlock *Rest = splitBlockAt(B, "");
    B.CreateCondBr(B.CreateIsNull(New.getArg(0)), Refused, Rest);
  }
  for (ReturnInst *Return : Returns) {
    B.SetInsertPoint(Return);
    B.CreateRet(Room ? B.CreateZExt(B.CreateLoad(getBitsType(), Room),
                                    New.getReturnType())
                     : Zero);
    Return->eraseFromParent();
  }
}

void StructResult::rewriteCall(CallBase &Call, Function &New) {
  IRBuilder<> B(&Call);
  // The optimizer passes no room to a function that writes none.
  if (isa<UndefValue>(Call.getArgOperand(0)))
    Call.setArgOperand(0, createStackSlot(B, std::max<uint64_t>(Size, 1),
                                          Alignment, "result"));
  Value *Room = Call.getArgOperand(0);
  // The verifier wants memory that it passes on to have been written.
  if (!isInRegister())
    B.CreateMemSet(Room, B.getInt8(0), Size, Alignment);
  Value *Result = createCallLike(
      Call, New, SmallVector<Value *>(drop_begin(Call.args(), isInRegister())),
      adapt(Call.getAttributes()));
  if (isInRegister())
    B.CreateAlignedStore(B.CreateTrunc(Result, getBitsType()), Room, Alignment);
  Call.eraseFromParent();
}

Function *StructResult::rewrite() {
  Type *Result = Type::getIntNTy(F.getContext(),
                                 isInRegister() ? PowerOf2Ceil(8 * Size) : 32);
  auto *Ty = FunctionType::get(
      Result, F.getFunctionType()->params().drop_front(isInRegister()), false);
  Function *New = moveBody(F, Ty, adapt(F.getAttributes()));
  // A kfunc's prototype must match the kernel's, which returns it in r0 too.
  if (!New->hasSection() || !New->isDeclaration())
    New->addFnAttr(ChangedResult);
  if (!isInRegister())
    markAsAdded(*New->getArg(0), ResultParameter);
  if (!New->isDeclaration())
    rewriteBody(*New);
  for (CallBase *Call : getDirectCalls(F))
    rewriteCall(*Call, *New);
  return New;
}

bool bpf::expandStructResults(Module &M, ExpansionContext &Context) {
  bool Changed = false;
  for (Function &F : make_early_inc_range(M)) {
    if (F.hasLocalLinkage() || !F.hasParamAttribute(0, Attribute::StructRet) ||
        F.isVarArg() || !F.getReturnType()->isVoidTy() ||
        F.hasFnAttribute(Attribute::Naked) ||
        F.hasAddressTaken(nullptr, false, true, /*IngoreLLVMUsed=*/true) ||
        !all_of(getDirectCalls(F), IsaPred<CallInst>))
      continue;
    StructResult Result(F);
    if (F.isDeclaration() ? F.hasSection() && !Result.isInRegister()
                          : isProgramSection(F.getSection()))
      continue;
    Function *New = Result.rewrite();
    F.replaceAllUsesWith(New);
    Context.erase(F);
    if (!New->isDeclaration())
      Context.simplify(*New);
    Changed = true;
  }
  return Changed;
}
