//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The verifier must agree on each path with what a stop releases. It predicts a
// flag, but not always a second test of a pointer for null. So flags follow the
// program's own tests, and a pointer is tested only where the program has not.
//
// What is not recognised here stays held, and the verifier refuses the program.
//
//===----------------------------------------------------------------------===//

#include "Expand/HeldResources.h"
#include "Expand/Builders.h"
#include "Expand/Queries.h"
#include "Kernel/Symbols.h"
#include "Support/LoweredSignatures.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::bpf;

static std::optional<KernelFunction> getKernelFunction(const CallInst &Call) {
  if (std::optional<unsigned> Number = getHelperNumber(Call))
    return KernelFunction{*Number};
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !isKernelSymbol(*Callee))
    return std::nullopt;
  // Loaders ignore a suffix after three underscores.
  return KernelFunction{0, Callee->getName().split("___").first.str()};
}

/// Null if \p Call has no pointer there.
static Value *getHandle(CallInst &Call, int Position) {
  Value *Handle = Position == InResult ? &Call
                  : unsigned(Position) < Call.arg_size()
                      ? Call.getArgOperand(Position)
                      : nullptr;
  return Handle && Handle->getType()->isPointerTy() ? Handle : nullptr;
}

static SmallVector<const Value *> getObjects(const Value *Handle) {
  SmallVector<const Value *> Objects;
  if (Handle)
    getUnderlyingObjects(Handle, Objects, nullptr, /*MaxLookup=*/0);
  erase_if(Objects, IsaPred<ConstantPointerNull, UndefValue>);
  return Objects;
}

/// Whether the caller may get \p Handle, as a result or through memory.
static bool mayLeaveFunction(const Value &Handle) {
  for (const Value *Copy : findDerived<PHINode, SelectInst, InsertValueInst,
                                       GetElementPtrInst, CastInst>(&Handle))
    for (const User *U : Copy->users())
      if (isa<ReturnInst>(U) ||
          (isa<StoreInst>(U) && U->getOperand(0) == Copy &&
           !isa<AllocaInst>(getUnderlyingObject(U->getOperand(1)))))
        return true;
  return false;
}

HeldResources::HeldResources(Function &F) : F(F) {
  SmallVector<std::pair<CallInst *, Release>> Releases;
  DenseMap<const CallInst *, unsigned> Order;
  for (BasicBlock *Block : ReversePostOrderTraversal(&F))
    for (Instruction &I : *Block) {
      auto *Call = dyn_cast<CallInst>(&I);
      auto Callee = Call ? getKernelFunction(*Call) : std::nullopt;
      if (!Callee)
        continue;
      Order.try_emplace(Call, Order.size());
      auto HasHandle = [&](int Position) {
        return Position == NoHandle || getHandle(*Call, Position);
      };
      if (auto What = getAcquisition(*Callee); What && HasHandle(What->Handle))
        Holdings.push_back({Call, std::move(*What)});
      if (auto How = getRelease(*Callee); How && HasHandle(How->Handle))
        Releases.emplace_back(Call, *How);
    }
  for (auto &[Call, How] : Releases)
    if (How.Kind == Resource::Reference && !How.IsTransfer)
      addReference(*Call, How);
  sort(Holdings, [&](const Holding &Left, const Holding &Right) {
    return Order.lookup(Left.Call) < Order.lookup(Right.Call);
  });
  for (auto &[Call, How] : Releases)
    match(*Call, How);
  IsBalanced &= none_of(Holdings, [](const Holding &Held) {
    return Held.Releases.empty() ||
           (Held.What.Handle == InResult && mayLeaveFunction(*Held.Call));
  });
}

/// Adds the calls whose result \p Releaser shows to be a reference.
void HeldResources::addReference(CallInst &Releaser, const Release &How) {
  int64_t Offset;
  Value *Handle = GetPointerBaseWithConstantOffset(
      getHandle(Releaser, How.Handle), Offset, F.getDataLayout());
  for (Value *Choice : getChoices(Handle)) {
    auto *Call = dyn_cast<CallInst>(Choice);
    if (Call && getKernelFunction(*Call) &&
        !is_contained(map_range(Holdings, std::mem_fn(&Holding::Call)), Call))
      Holdings.push_back({Call,
                          {Resource::Reference,
                           InResult,
                           {0, Releaser.getCalledFunction()->getName().str()}},
                          Offset});
  }
}

/// Finds the holdings that \p Releaser ends.
void HeldResources::match(CallInst &Releaser, const Release &How) {
  SmallVector<const Value *> Objects =
      getObjects(getHandle(Releaser, How.Handle));
  if (How.Handle != NoHandle && Objects.empty())
    return;
  SmallVector<Holding *> OfKind, Named;
  for (Holding &Held : Holdings) {
    if (Held.What.Kind != How.Kind)
      continue;
    OfKind.push_back(&Held);
    if (any_of(getObjects(getHandle(*Held.Call, Held.What.Handle)),
               [&](const Value *V) { return is_contained(Objects, V); }))
      Named.push_back(&Held);
  }
  IsBalanced &= !(How.Handle == NoHandle ? OfKind : Named).empty();
  // A handle that has been through memory may be any of its kind.
  for (Holding *Held : Named.empty() ? OfKind : Named)
    Held->Releases.push_back(&Releaser);
}

void HeldResources::trackNullTests(const Holding &Held) {
  SmallSetVector<Value *, 4> Copies;
  Copies.insert(Held.Call);
  for (unsigned I = 0; I != Copies.size(); ++I)
    for (User *U : Copies[I]->users())
      if (isa<PHINode, SelectInst>(U))
        Copies.insert(U);

  Value *Null = Constant::getNullValue(Held.Call->getType());
  for (BranchInst *Branch : findInstructions<BranchInst>(
           F, [](BranchInst &Branch) { return Branch.isConditional(); }))
    for (unsigned Arm : {0, 1})
      for (Value *Copy : Copies) {
        std::optional<bool> IsNull =
            isImpliedCondition(Branch->getCondition(), CmpInst::ICMP_EQ, Copy,
                               Null, F.getDataLayout(), /*LHSIsTrue=*/!Arm);
        if (!IsNull)
          continue;
        BasicBlock *Edge = SplitCriticalEdge(Branch, Arm);
        IRBuilder<> B(
            &*(Edge ? Edge : Branch->getSuccessor(Arm))->getFirstInsertionPt());
        B.CreateStore(B.getInt1(!*IsNull),
                      *IsNull ? Held.IsHeld : Held.IsTested);
      }
}

void HeldResources::track() {
  for (Holding &Held : Holdings) {
    Value *Handle = getHandle(*Held.Call, Held.What.Handle);
    IRBuilder<> B(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Held.IsHeld = B.CreateAlloca(B.getInt1Ty());
    Held.IsTested = B.CreateAlloca(B.getInt1Ty());
    if (Handle)
      Held.Handle = B.CreateAlloca(Handle->getType());
    auto Set = [&](bool IsHeld) {
      B.CreateStore(B.getInt1(IsHeld), Held.IsHeld);
      B.CreateStore(B.getInt1(Held.What.Handle != InResult), Held.IsTested);
      if (Handle)
        B.CreateStore(IsHeld ? Handle : PoisonValue::get(Handle->getType()),
                      Held.Handle);
    };
    Set(false);
    for (CallInst *Releaser : Held.Releases) {
      B.SetInsertPoint(Releaser);
      Set(false);
    }
    B.SetInsertPoint(Held.Call->getNextNode());
    Set(true);
    if (Held.What.Handle == InResult)
      trackNullTests(Held);
  }
}

static FunctionCallee getCallee(Module &M, const KernelFunction &Callee,
                                FunctionType *Ty) {
  IRBuilder<> B(M.getContext());
  if (Callee.Number)
    return {Ty, B.CreateIntToPtr(B.getInt64(Callee.Number), B.getPtrTy())};
  if (Function *Declared = M.getFunction(Callee.Name))
    return Declared;
  Function *New =
      Function::Create(Ty, GlobalValue::ExternalLinkage, Callee.Name, M);
  New->setSection(KernelSymbolSection);
  New->addFnAttr(DeclaredByCompiler);
  return New;
}

static void emitUndo(IRBuilderBase &B, const Acquisition &What, Value *Handle) {
  SmallVector<Type *> Types(!!Handle + What.NumZeros, B.getPtrTy());
  FunctionCallee Undo =
      getCallee(*B.GetInsertBlock()->getModule(), What.Undo,
                FunctionType::get(B.getVoidTy(), Types, false));
  SmallVector<Value *> Arguments;
  for (Type *Ty : Undo.getFunctionType()->params())
    Arguments.push_back(Handle && Arguments.empty()
                            ? B.CreateBitOrPointerCast(Handle, Ty)
                            : Constant::getNullValue(Ty));
  B.CreateCall(Undo, Arguments);
}

void HeldResources::emitReleases(IRBuilderBase &B) const {
  for (const Holding &Held : reverse(Holdings)) {
    BasicBlock *Done = splitBlockAt(B, "released");
    auto CreateBlock = [&] {
      return BasicBlock::Create(B.getContext(), "", &F, Done);
    };
    BasicBlock *Maybe = CreateBlock(), *Untested = CreateBlock(),
               *Surely = CreateBlock();
    Value *Handle =
        Held.Handle ? B.CreateLoad(Held.Handle->getAllocatedType(), Held.Handle)
                    : nullptr;
    B.CreateCondBr(B.CreateLoad(B.getInt1Ty(), Held.IsHeld), Maybe, Done);
    B.SetInsertPoint(Maybe);
    B.CreateCondBr(B.CreateLoad(B.getInt1Ty(), Held.IsTested), Surely,
                   Untested);
    B.SetInsertPoint(Untested);
    B.CreateCondBr(Handle ? B.CreateIsNull(Handle) : B.getFalse(), Done,
                   Surely);
    B.SetInsertPoint(Surely);
    emitUndo(B, Held.What,
             Handle ? createAddress(B, Handle, Held.Offset) : nullptr);
    B.CreateBr(Done);
    B.SetInsertPoint(Done);
  }
}
