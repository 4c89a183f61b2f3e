//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Fits calls into five registers and one result.
//
// What does not fit goes through a block in the caller's frame, whose address
// is the last argument: first the result, then the other arguments, then the
// variadic ones. Each has whole 8-byte slots, because only in those does the
// verifier keep track of pointers and ranges.
//
// A global function is verified alone. Its block has a size in BTF, may be null
// for all that the verifier knows, and holds only numbers.
//
//===----------------------------------------------------------------------===//

#include "Expand/Builders.h"
#include "Expand/Expansions.h"
#include "Expand/Functions.h"
#include "Expand/Queries.h"
#include "Kernel/ProgramTypes.h"
#include "Support/LoweredSignatures.h"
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

/// Whether \p Argument, a variadic one, may be a struct. Clang passes one of up
/// to 16 bytes as integers, but its `va_arg` expects an address. Scalars differ
/// only in being marked as defined, as a complex number is too.
static bool mayBeSmallStruct(const Use &Argument) {
  if (Argument->getType()->isArrayTy())
    return true;
  return !Argument->getType()->isPointerTy() &&
         !Argument->getType()->isFloatingPointTy() &&
         !cast<CallBase>(Argument.getUser())
              ->paramHasAttr(Argument.getOperandNo(), Attribute::NoUndef);
}

/// Whether variadic arguments need two slots each: what `va_arg` reads as a
/// pointer, and what it reads as anything else. A value that is too large for
/// the second is read through the first.
static bool needsTwoViews(Module &M) {
  bool PassesStruct = false, ReadsPointer = false;
  for (Function &F : M)
    if (F.isVarArg() && !F.isDeclaration())
      for (CallBase *Call : getDirectCalls(F))
        PassesStruct |=
            any_of(drop_begin(Call->args(), F.arg_size()), mayBeSmallStruct);
  if (PassesStruct)
    for (Function &F : M)
      ReadsPointer |= !findInstructions<VAArgInst>(F, [](VAArgInst &Read) {
                         return Read.getType()->isPointerTy();
                       }).empty();
  return ReadsPointer;
}

static bool containsPointer(Type *Ty) {
  return Ty->isPointerTy() || any_of(Ty->subtypes(), containsPointer);
}

namespace {
/// How a function's result and arguments travel.
struct Convention {
  explicit Convention(const Function &F, bool HasTwoViews = false)
      : HasTwoViews(HasTwoViews), IsGlobal(!F.hasLocalLinkage()) {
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
    return AttributeList::get(
        Ctx, forgetEffects(Ctx, Old).getFnAttrs(),
        ResultInBlock ? AttributeSet() : Old.getRetAttrs(), Parameters);
  }

  bool HasTwoViews, IsGlobal, NeedsBlock, ResultInBlock;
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
  auto HasTwoViews = [&](const Use &Operand) {
    return How.HasTwoViews &&
           Operand.getOperandNo() >= Call.getFunctionType()->getNumParams();
  };
  auto IsBehindAddress = [&](const Use &Operand) {
    return HasTwoViews(Operand) &&
           (mayBeSmallStruct(Operand) ||
            getSlotsSize(Operand->getType(), DL) > SlotSize);
  };
  // The values that are found by their addresses lie behind all slots.
  uint64_t Behind = How.ArgumentsOffset, BehindSize = 0;
  for (const Use &Operand : InBlock) {
    uint64_t Size = getSlotsSize(Operand->getType(), DL);
    Behind += HasTwoViews(Operand) ? 2 * SlotSize : Size;
    BehindSize += IsBehindAddress(Operand) ? Size : 0;
  }

  IRBuilder<> B(&Call);
  AllocaInst *Block =
      createStackSlot(B, std::max(Behind + BehindSize, SlotSize),
                      Align(SlotSize), "call arguments");
  B.CreateLifetimeStart(Block);
  // The verifier wants memory that it passes on to have been written.
  if (How.IsGlobal)
    for (uint64_t At = 0; At != How.ArgumentsOffset; At += SlotSize)
      storeSlots(B, B.getInt64(0), createAddress(B, Block, At));
  uint64_t Offset = How.ArgumentsOffset;
  auto Append = [&](Value *V) {
    storeSlots(B, V, createAddress(B, Block, Offset));
    Offset += getSlotsSize(V->getType(), DL);
  };
  for (const Use &Operand : InBlock) {
    // A slot that is read must have been written, even if it does not matter.
    Value *V = isa<UndefValue>(Operand)
                   ? Constant::getNullValue(Operand->getType())
                   : Operand.get();
    uint64_t Size = getSlotsSize(V->getType(), DL);
    if (IsBehindAddress(Operand)) {
      Value *Copy = createAddress(B, Block, Behind);
      B.CreateAlignedStore(V, Copy, Align(SlotSize));
      Behind += Size;
      Append(Copy);
      Append(Size > SlotSize ? Copy : V);
      continue;
    }
    Append(V);
    if (HasTwoViews(Operand))
      Append(V);
  }
  SmallVector<Value *> Operands(Call.arg_begin(), InBlock.begin());
  Operands.push_back(Block);
  CallInst *NewCall = createCallLike(
      Call, Callee, Operands, How.adapt(B.getContext(), Call.getAttributes()));
  Value *Result =
      How.ResultInBlock ? loadSlots(B, Call.getType(), Block) : NewCall;
  B.CreateLifetimeEnd(Block);
  replaceInstruction(Call, Result);
}

static void returnZero(IRBuilderBase &B) {
  Type *Result = B.getCurrentFunctionReturnType();
  if (Result->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(Constant::getNullValue(Result));
}

/// Makes the body that \p New has taken from \p F use the block. A `va_list` is
/// a pointer to the next slot in it.
static void rewriteBody(Function &F, Function *New, const Convention &How) {
  Argument *Block = New->getArg(How.NumInRegisters);
  BasicBlock &Entry = New->getEntryBlock();
  IRBuilder<> B(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
  BasicBlock *Refused = nullptr;
  if (How.IsGlobal) {
    Refused = BasicBlock::Create(B.getContext(), "", New);
    BasicBlock *Rest = splitBlockAt(B, "");
    B.CreateCondBr(B.CreateIsNull(Block), Refused, Rest);
    moveToStart(B, Rest);
  }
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
      returnZero(B);
      I.eraseFromParent();
    }
  }
  if (Refused) {
    B.SetInsertPoint(Refused);
    returnZero(B);
  }
}

static void addBlock(Function &F, const Convention &How,
                     ExpansionContext &Context) {
  LLVMContext &Ctx = F.getContext();
  ArrayRef<Type *> Parameters = F.getFunctionType()->params();
  SmallVector<Type *> Types(Parameters.take_front(How.NumInRegisters));
  Types.push_back(PointerType::getUnqual(Ctx));
  // The verifier wants a scalar result of a global function.
  Type *Result = !How.ResultInBlock ? F.getReturnType()
                 : How.IsGlobal     ? Type::getInt32Ty(Ctx)
                                    : Type::getVoidTy(Ctx);
  Function *New = moveBody(F, FunctionType::get(Result, Types, false),
                           How.adapt(Ctx, F.getAttributes()));
  Argument *Block = New->getArg(How.NumInRegisters);
  Block->setName("block");
  markAsAdded(*Block, "__block" + utostr(How.NumInRegisters + 1));
  if (How.IsGlobal) {
    uint64_t Size = How.ArgumentsOffset;
    for (Type *Ty : Parameters.drop_front(How.NumInRegisters))
      Size += getSlotsSize(Ty, F.getDataLayout());
    Block->addAttr(Attribute::getWithDereferenceableOrNullBytes(Ctx, Size));
  }
  if (!New->isDeclaration())
    rewriteBody(F, New, How);
  for (CallBase *Call : getDirectCalls(F))
    rewriteCall(*Call, *New, How);
  F.replaceAllUsesWith(New);
  Context.erase(F);
}

/// Expands what works on a `va_list`, in whichever function it has been
/// passed to.
static bool expandArgumentLists(Function &F, bool HasTwoViews) {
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
      B.CreateStore(createAddress(B, Slot, HasTwoViews ? 2 * SlotSize : Size),
                    List);
      if (HasTwoViews && Size > SlotSize)
        Slot = loadSlots(B, B.getPtrTy(), Slot);
      else if (HasTwoViews && !I->getType()->isPointerTy())
        Slot = createAddress(B, Slot, SlotSize);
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

/// Whether \p V, a small struct that Clang 23 has turned into integers, may
/// have a pointer in it. A pointer can only be moved, or given an offset.
static bool mayHidePointer(const Value *V,
                           SmallPtrSetImpl<const Value *> &Seen) {
  if (!Seen.insert(V).second)
    return false;
  if (isa<InsertValueInst, PHINode, SelectInst, FreezeInst, AddOperator>(V))
    return any_of(cast<User>(V)->operands(), [&](const Value *Operand) {
      return !Operand->getType()->isIntegerTy(1) &&
             mayHidePointer(Operand, Seen);
    });
  if (const auto *Difference = dyn_cast<SubOperator>(V))
    return mayHidePointer(Difference->getOperand(0), Seen);
  // Clang marks a plain number so, and not the bits of a struct.
  if (const auto *Parameter = dyn_cast<Argument>(V))
    return !Parameter->hasAttribute(Attribute::NoUndef);
  return isa<PtrToIntInst, LoadInst, ExtractValueInst, CallBase>(V) &&
         !isa<IntrinsicInst>(V);
}

static bool mayReturnPointerInStruct(Function &F) {
  if (Type *Result = getStructResult(F))
    return containsPointer(Result);
  Type *Result = F.getReturnType();
  if (!Result->isArrayTy())
    return Result->isStructTy() && containsPointer(Result);
  SmallPtrSet<const Value *, 8> Seen;
  return containsPointer(Result) ||
         !findInstructions<ReturnInst>(F, [&](ReturnInst &Return) {
            return mayHidePointer(Return.getReturnValue(), Seen);
          }).empty();
}

static void rewriteFunction(Function &F, bool HasTwoViews,
                            ExpansionContext &Context) {
  if (mayReturnPointerInStruct(F) && inlineCallsOf(F, Context))
    return Context.erase(F);

  // The address of a struct result is an argument like any other.
  for (Argument &Parameter : F.args()) {
    if (!Parameter.hasStructRetAttr())
      continue;
    Parameter.removeAttr(Attribute::StructRet);
    markAsAdded(Parameter, ResultParameter);
    for (CallBase *Call : getDirectCalls(F))
      Call->removeParamAttr(Parameter.getArgNo(), Attribute::StructRet);
  }
  if (Convention How(F, HasTwoViews); How.NeedsBlock)
    addBlock(F, How, Context);
}

bool bpf::expandSignatures(Module &M, ExpansionContext &Context) {
  bool Changed = false, HasTwoViews = needsTwoViews(M);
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
    rewriteFunction(*F, HasTwoViews, Context);

  for (Function &F : M)
    if (expandArgumentLists(F, HasTwoViews)) {
      Context.simplify(F);
      Changed = true;
    }
  return Changed || !ToRewrite.empty();
}

/// Whether only our own code calls \p F, a global function, and defines it.
static bool hasOurConvention(Function &F) {
  bool IsKernels =
      F.isDeclaration() ? F.hasSection() : isProgramSection(F.getSection());
  return !IsKernels && !F.isIntrinsic() && !F.isVarArg() &&
         !F.hasStructRetAttr() && !F.hasFnAttribute(Attribute::Naked) &&
         !F.hasAddressTaken(nullptr, false, true, /*IngoreLLVMUsed=*/true) &&
         all_of(getDirectCalls(F), [](CallBase *Call) {
           return isa<CallInst>(Call) && !Call->isMustTailCall() &&
                  !Call->hasByValArgument();
         });
}

bool bpf::expandGlobalSignatures(Module &M, ExpansionContext &Context) {
  SmallVector<Function *> ToRewrite;
  for (Function &F : M)
    if (!F.hasLocalLinkage() && Convention(F).NeedsBlock && hasOurConvention(F))
      ToRewrite.push_back(&F);
  for (Function *F : ToRewrite)
    addBlock(*F, Convention(*F), Context);
  return !ToRewrite.empty();
}
