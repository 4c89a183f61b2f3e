//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Fits the calls of static functions into five registers and one result.
//
// What does not fit goes through a block in the caller's frame, whose address
// is the last argument: first the result, then the other arguments, then the
// variadic ones. Each has whole 8-byte slots, because only in those does the
// verifier keep track of pointers and ranges.
//
//===----------------------------------------------------------------------===//

#include "Expand/Builders.h"
#include "Expand/Expansions.h"
#include "Expand/Queries.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::bpf;

constexpr uint64_t SlotSize = 8;

static uint64_t getSlotsSize(Type *Ty, const DataLayout &DL) {
  return alignTo(DL.getTypeStoreSize(Ty), SlotSize);
}

static Type *getSlotType(Type *Ty) {
  bool IsNarrow = Ty->isIntegerTy() && Ty->getIntegerBitWidth() < 64;
  return IsNarrow ? Type::getInt64Ty(Ty->getContext()) : Ty;
}

static void storeSlots(IRBuilderBase &B, Value *V, Value *Address) {
  B.CreateAlignedStore(B.CreateZExt(V, getSlotType(V->getType())), Address,
                       Align(SlotSize));
}

static Value *loadSlots(IRBuilderBase &B, Type *Ty, Value *Address) {
  return B.CreateTrunc(
      B.CreateAlignedLoad(getSlotType(Ty), Address, Align(SlotSize)), Ty);
}

static bool containsPointer(Type *Ty) {
  return Ty->isPointerTy() || any_of(Ty->subtypes(), containsPointer);
}

namespace {
/// How a function's result and arguments travel.
struct Convention {
  explicit Convention(const Function &F) {
    const DataLayout &DL = F.getDataLayout();
    Type *Result = F.getReturnType();
    ResultInBlock = countRegisters(Result, DL) > 1;
    if (ResultInBlock)
      ArgumentsOffset = getSlotsSize(Result, DL);
    uint64_t Registers = 0;
    for (const Argument &Parameter : F.args()) {
      Registers += countRegisters(Parameter.getType(), DL);
      NumInRegisters += Registers < NumArgumentRegisters;
    }
    NeedsBlock =
        ResultInBlock || F.isVarArg() || Registers > NumArgumentRegisters;
  }

  /// \p Old for a call or function that has a block.
  AttributeList adapt(LLVMContext &Ctx, AttributeList Old) const {
    SmallVector<AttributeSet> Parameters;
    for (unsigned I = 0; I != NumInRegisters; ++I)
      Parameters.push_back(
          Old.getParamAttrs(I).removeAttribute(Ctx, Attribute::Returned));
    AttributeSet OfFunction = Old.getFnAttrs()
                                  .removeAttribute(Ctx, Attribute::Memory)
                                  .removeAttribute(Ctx, Attribute::Speculatable)
                                  .removeAttribute(Ctx, Attribute::AllocSize);
    return AttributeList::get(
        Ctx, OfFunction, ResultInBlock ? AttributeSet() : Old.getRetAttrs(),
        Parameters);
  }

  bool NeedsBlock, ResultInBlock;
  /// How many arguments stay in registers if there is a block.
  unsigned NumInRegisters = 0;
  uint64_t ArgumentsOffset = 0;
};
} // namespace

/// Ends the lifetime of \p Slot behind \p Call, so that calls share their room.
static void endLifetimeAfter(Instruction &Call, AllocaInst *Slot) {
  IRBuilder<>(Call.getNextNode()).CreateLifetimeEnd(Slot);
}

/// Passes a copy of each struct that \p Call passes by value.
static bool copyStructArguments(CallInst &Call) {
  bool Changed = false;
  for (unsigned I = 0; I != Call.arg_size(); ++I) {
    if (!Call.isByValArgument(I))
      continue;
    const DataLayout &DL = Call.getDataLayout();
    Type *Ty = Call.getParamByValType(I);
    Align Alignment = Call.getParamAlign(I).value_or(DL.getABITypeAlign(Ty));
    uint64_t Size = DL.getTypeAllocSize(Ty);
    IRBuilder<> B(&Call);
    AllocaInst *Copy = createStackSlot(B, Size, Alignment, "struct argument");
    B.CreateLifetimeStart(Copy);
    B.CreateMemCpy(Copy, Alignment, Call.getArgOperand(I), Alignment, Size);
    endLifetimeAfter(Call, Copy);
    Call.setArgOperand(I, Copy);
    Call.removeParamAttr(I, Attribute::ByVal);
    Call.removeFnAttr(Attribute::Memory);
    Call.setTailCall(false);
    Changed = true;
  }
  return Changed;
}

static void rewriteCall(CallBase &Call, Function &Callee,
                        const Convention &How) {
  const DataLayout &DL = Call.getDataLayout();
  auto InBlock = drop_begin(Call.args(), How.NumInRegisters);
  uint64_t Size = How.ArgumentsOffset;
  for (Value *Operand : InBlock)
    Size += getSlotsSize(Operand->getType(), DL);

  IRBuilder<> B(&Call);
  AllocaInst *Block = createStackSlot(B, std::max(Size, SlotSize),
                                      Align(SlotSize), "call arguments");
  B.CreateLifetimeStart(Block);
  uint64_t Offset = How.ArgumentsOffset;
  for (Value *Operand : InBlock) {
    // A slot that is read must have been written, even if it does not matter.
    if (isa<UndefValue>(Operand))
      Operand = Constant::getNullValue(Operand->getType());
    storeSlots(B, Operand, createAddress(B, Block, Offset));
    Offset += getSlotsSize(Operand->getType(), DL);
  }
  SmallVector<Value *> Operands(Call.arg_begin(), InBlock.begin());
  Operands.push_back(Block);
  CallInst *NewCall = B.CreateCall(&Callee, Operands);
  NewCall->setCallingConv(Call.getCallingConv());
  NewCall->setAttributes(How.adapt(B.getContext(), Call.getAttributes()));
  Value *Result =
      How.ResultInBlock ? loadSlots(B, Call.getType(), Block) : NewCall;
  B.CreateLifetimeEnd(Block);
  replaceInstruction(Call, Result);
}

/// Gives \p F a block. A `va_list` is a pointer to the next slot in it.
static void addBlock(Function &F, const Convention &How,
                     ExpansionContext &Context) {
  LLVMContext &Ctx = F.getContext();
  SmallVector<Type *> Types(
      F.getFunctionType()->params().take_front(How.NumInRegisters));
  Types.push_back(PointerType::getUnqual(Ctx));
  Type *Result = How.ResultInBlock ? Type::getVoidTy(Ctx) : F.getReturnType();
  Function *New = Function::Create(FunctionType::get(Result, Types, false),
                                   F.getLinkage(), F.getAddressSpace());
  F.getParent()->getFunctionList().insert(F.getIterator(), New);
  New->copyAttributesFrom(&F);
  New->setAttributes(How.adapt(Ctx, F.getAttributes()));
  New->copyMetadata(&F, 0);
  New->takeName(&F);
  New->splice(New->begin(), &F);

  Argument *Block = New->getArg(How.NumInRegisters);
  Block->setName("block");
  BasicBlock &Entry = New->getEntryBlock();
  IRBuilder<> B(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
  uint64_t Offset = How.ArgumentsOffset;
  for (Argument &Old : F.args()) {
    Value *Parameter;
    if (Old.getArgNo() < How.NumInRegisters) {
      Parameter = New->getArg(Old.getArgNo());
    } else {
      Parameter = loadSlots(B, Old.getType(), createAddress(B, Block, Offset));
      Offset += getSlotsSize(Old.getType(), F.getDataLayout());
    }
    Parameter->takeName(&Old);
    Old.replaceAllUsesWith(Parameter);
  }

  for (Instruction &I : make_early_inc_range(instructions(*New))) {
    if (auto *Start = dyn_cast<VAStartInst>(&I)) {
      B.SetInsertPoint(Start);
      B.CreateStore(createAddress(B, Block, Offset), Start->getArgList());
      Start->eraseFromParent();
    } else if (isa<ReturnInst>(I) && How.ResultInBlock) {
      B.SetInsertPoint(&I);
      storeSlots(B, I.getOperand(0), Block);
      B.CreateRetVoid();
      I.eraseFromParent();
    } else if (auto *Call = dyn_cast<CallInst>(&I)) {
      Call->setTailCall(false);
    }
  }
  for (CallBase *Call : getDirectCalls(F))
    rewriteCall(*Call, *New, How);
  F.replaceAllUsesWith(New);
  Context.erase(F);
}

/// Expands what works on a `va_list`, in whichever function it has been
/// passed to.
static bool expandArgumentLists(Function &F) {
  auto Operations = findInstructions<Instruction>(F, [](Instruction &I) {
    return isa<VAArgInst, VACopyInst, VAEndInst>(I);
  });
  for (Instruction *I : Operations) {
    IRBuilder<> B(I);
    Value *List = I->getOperand(0), *Result = nullptr;
    if (auto *Copy = dyn_cast<VACopyInst>(I)) {
      B.CreateStore(B.CreateLoad(B.getPtrTy(), Copy->getSrc()), List);
    } else if (isa<VAArgInst>(I)) {
      Value *Slot = B.CreateLoad(B.getPtrTy(), List);
      uint64_t Size = getSlotsSize(I->getType(), F.getDataLayout());
      B.CreateStore(createAddress(B, Slot, Size), List);
      Result = loadSlots(B, I->getType(), Slot);
    }
    replaceInstruction(*I, Result);
  }
  return !Operations.empty();
}

static Type *getStructResult(const Function &F) {
  for (const Argument &Parameter : F.args())
    if (Parameter.hasStructRetAttr())
      return Parameter.getParamStructRetType();
  return nullptr;
}

/// The verifier lets no function store a pointer to the stack in its caller's
/// frame, so a result that may hold one must not cross a call.
static bool inlineCallsOf(Function &F, ExpansionContext &Context) {
  SmallSetVector<Function *, 4> Callers;
  for (CallBase *Call : getDirectCalls(F))
    if (Function *Caller = Call->getFunction(); Context.inlineCall(*Call))
      Callers.insert(Caller);
  for (Function *Caller : Callers)
    Context.simplify(*Caller);
  return F.use_empty();
}

static void rewriteFunction(Function &F, ExpansionContext &Context) {
  Type *StructResult = getStructResult(F);
  if (containsPointer(StructResult ? StructResult : F.getReturnType()) &&
      (StructResult || F.getReturnType()->isAggregateType()) &&
      inlineCallsOf(F, Context))
    return Context.erase(F);

  // The address of a struct result is an argument like any other.
  for (Argument &Parameter : F.args()) {
    if (!Parameter.hasStructRetAttr())
      continue;
    Parameter.removeAttr(Attribute::StructRet);
    for (CallBase *Call : getDirectCalls(F))
      Call->removeParamAttr(Parameter.getArgNo(), Attribute::StructRet);
  }
  if (Convention How(F); How.NeedsBlock)
    addBlock(F, How, Context);
}

bool bpf::expandSignatures(Module &M, ExpansionContext &Context) {
  bool Changed = false;
  SmallVector<Function *> ToRewrite;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    SmallVector<CallBase *> Calls = getDirectCalls(F);
    bool CopiedStructs = false;
    for (CallBase *Call : Calls)
      if (auto *Plain = dyn_cast<CallInst>(Call))
        CopiedStructs |= copyStructArguments(*Plain);
    if (CopiedStructs) {
      for (Argument &Parameter : F.args())
        Parameter.removeAttr(Attribute::ByVal);
      // Writing to the copy used to be no effect.
      F.removeFnAttr(Attribute::Memory);
      Changed = true;
    }

    if (!getStructResult(F) && !Convention(F).NeedsBlock)
      continue;
    // Whoever else calls an inline function or a template has a copy of it.
    if (F.hasLinkOnceODRLinkage()) {
      F.setLinkage(GlobalValue::InternalLinkage);
      F.setComdat(nullptr);
      Changed = true;
    }
    if (areAllCallsKnown(F) && all_of(Calls, IsaPred<CallInst>))
      ToRewrite.push_back(&F);
  }
  for (Function *F : ToRewrite)
    rewriteFunction(*F, Context);

  for (Function &F : M)
    if (expandArgumentLists(F)) {
      Context.simplify(F);
      Changed = true;
    }
  return Changed || !ToRewrite.empty();
}
