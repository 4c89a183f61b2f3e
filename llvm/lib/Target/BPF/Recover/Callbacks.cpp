//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// All that a round takes or leaves is in a record on the caller's stack. The
// verifier is made to forget every number and variable that a round changes. So
// one round looks like the next, and kernels that walk a callback only once
// draw no wrong conclusion from it.
//
//===----------------------------------------------------------------------===//

#include "Recover/Callbacks.h"
#include "Analysis/Helpers.h"
#include "CORE/Relocation.h"
#include "Expand/Expansions.h"
#include "Expand/Functions.h"
#include "Expand/LoopBodies.h"
#include "Kernel/Capabilities.h"
#include "Kernel/Prototypes.h"
#include "Kernel/Resources.h"
#include "Recover/CallbackState.h"
#include "Recover/Disguises.h"
#include "Recover/HiddenWrites.h"
#include "Repair/Repairs.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::bpf;

namespace {
class Extractor {
public:
  Extractor(Loop &L, Remedy Means)
      : L(L), Head(L.getHeader()), Caller(*Head->getParent()),
        B(Caller.getContext()),
        ForgetsInputs(any(Means & Remedy::ForgetAtJoins)),
        Nests(any(Means & Remedy::InnerCallbacks)) {}

  bool isPossible();
  Function *run();

private:
  bool isInside(const Value *V) const {
    return isa<Instruction>(V) && L.contains(cast<Instruction>(V));
  }
  bool noteVariable(Value *Pointer, const Instruction &Writer);
  void findInnerWrites();
  /// The first slot tells how the loop has ended, and 0 that it has not.
  Value *getSlot(Value *Record, unsigned Index) {
    return B.CreatePtrAdd(Record, B.getInt64(8 * Index));
  }
  void store(Value *Record, unsigned Index, Value *V, bool Forgets);
  Value *load(Value *Record, unsigned Index, Type *Ty);
  void leaveBy(BasicBlock *From, BasicBlock *To, SwitchInst &Dispatch);
  void passInputs(Instruction *Call);

  Loop &L;
  BasicBlock *Head;
  Function &Caller, *Callback = nullptr;
  IRBuilder<> B;
  bool ForgetsInputs, Nests;
  AllocaInst *Record = nullptr;
  SmallSetVector<Value *, 8> Inputs;
  /// Those that a round may change, and those that live only in a round.
  SmallSetVector<AllocaInst *, 4> Shared, Local;
  /// Those that calls change, and that may hold more than bytes.
  SmallSetVector<AllocaInst *, 4> Mixed;
  /// The way into an inner loop, and a shared variable that it changes.
  SetVector<std::pair<Instruction *, AllocaInst *>> InnerWrites;
  /// Slots for what goes from round to round, or out of the loop.
  unsigned NumChanging = 0, FirstLeft = 1;
  bool LeavesPointers = false;
};
} // namespace

/// Whether the verifier has nothing but bytes in the variable.
static bool holdsOnlyBytes(const Value &Pointer) {
  return all_of(Pointer.uses(), [](const Use &U) {
    const User *I = U.getUser();
    if (const auto *Store = dyn_cast<StoreInst>(I))
      return U.getOperandNo() == 0 ||
             !Store->getValueOperand()->getType()->isPointerTy();
    const auto *Call = dyn_cast<CallBase>(I);
    if (!Call || isa<IntrinsicInst>(Call) || Call->onlyReadsMemory())
      return !isa<GetElementPtrInst>(I) || holdsOnlyBytes(*I);
    // As in barrier_var().
    if (const auto *Assembly = dyn_cast<InlineAsm>(Call->getCalledOperand()))
      return Assembly->getAsmString().empty() && holdsOnlyBytes(*Call);
    std::optional<unsigned> Id = getHelperNumber(*Call);
    const HelperPrototype *Helper =
        Id ? getPrototype(*Id, {}, NewestKernel) : nullptr;
    return Helper && U.getOperandNo() < NumArgumentRegisters &&
           Helper->Arguments[U.getOperandNo()].Takes != HelperArgument::Dynptr;
  });
}

/// Those that \p Pointer may point into.
static SmallVector<AllocaInst *> getVariables(Value *Pointer) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/0);
  SmallVector<AllocaInst *> Variables;
  for (const Value *Object : make_filter_range(Objects, IsaPred<AllocaInst>))
    Variables.push_back(const_cast<AllocaInst *>(cast<AllocaInst>(Object)));
  return Variables;
}

/// Returns false if a callback cannot let \p Writer write through \p Pointer.
bool Extractor::noteVariable(Value *Pointer, const Instruction &Writer) {
  bool IsCall = isa<CallBase>(Writer) && !isa<IntrinsicInst>(Writer);
  for (AllocaInst *Variable : getVariables(Pointer)) {
    if (Local.contains(Variable))
      continue;
    bool IsPlain = holdsOnlyBytes(*Variable);
    if (!Variable->isStaticAlloca() || (!IsPlain && !IsCall))
      return false;
    (IsPlain ? Shared : Mixed).insert(Variable);
  }
  return true;
}

/// Once this loop is a callback, those within it cannot tell whose variables
/// they write to.
void Extractor::findInnerWrites() {
  SmallVector<Loop *, 4> Nest = L.getLoopsInPreorder();
  for (Loop *Inner : drop_begin(Nest))
    for (BasicBlock *BB : Inner->blocks())
      for (Instruction &I : *BB)
        if (Inner->getLoopPreheader() && I.mayWriteToMemory())
          for (Value *Operand : I.operand_values())
            for (AllocaInst *Variable : getVariables(Operand))
              if (Shared.contains(Variable)) {
                Inputs.insert(Variable);
                InnerWrites.insert(
                    {Inner->getLoopPreheader()->getTerminator(), Variable});
              }
}

bool Extractor::isPossible() {
  if (!L.getLoopPreheader() || !L.getLoopLatch() ||
      !all_of(Head->phis(), [&](const PHINode &Phi) {
        ++NumChanging;
        return Phi.getType()->isIntegerTy() && fitsSlot(Phi.getType());
      }))
    return false;
  SmallVector<BasicBlock *> Exits;
  L.getUniqueExitBlocks(Exits);
  unsigned NumLeft = 0;
  for (BasicBlock *Exit : Exits) {
    NumLeft = std::max<unsigned>(NumLeft, range_size(Exit->phis()));
    for (const PHINode &Phi : Exit->phis()) {
      LeavesPointers |= Phi.getType()->isPointerTy() &&
                        any_of(Phi.operand_values(),
                               [&](const Value *V) { return isInside(V); });
      if (!fitsSlot(Phi.getType()))
        return false;
    }
  }
  // The verifier walks another round even after the last, and that must not
  // find a pointer in the place of a number.
  if (LeavesPointers)
    FirstLeft += NumChanging;
  NumChanging = std::max(NumChanging, FirstLeft - 1 + NumLeft);

  Local = findLocalVariables(L);
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (isa<CallBrInst, IndirectBrInst>(I) ||
          (Call && (getHelperNumber(*Call) == TailCall ||
                    (isTiedToItsFunction(*Call) && !isForgetting(*Call)))))
        return false;
      for (Use &U : I.operands()) {
        if (I.isLifetimeStartOrEnd() ||
            (isa<PHINode>(I) &&
             !L.contains(cast<PHINode>(I).getIncomingBlock(U))))
          continue;
        if (isa<Instruction, Argument>(U) && !isInside(U) &&
            !Local.contains(dyn_cast<AllocaInst>(U)))
          Inputs.insert(U);
        if (U->getType()->isPointerTy() && I.mayWriteToMemory() &&
            !noteVariable(U, I))
          return false;
      }
    }
  if (!kernelHas(Capability::RepeatedCallbacks))
    for (AllocaInst *Variable : findHiddenWrites(L))
      if (!Local.contains(Variable))
        (holdsOnlyBytes(*Variable) ? Shared : Mixed).insert(Variable);
  if (ForgetsInputs)
    Inputs.insert_range(Shared);
  if (Nests)
    findInnerWrites();
  return all_of(Inputs, [](const Value *V) { return fitsSlot(V->getType()); });
}

void Extractor::store(Value *Base, unsigned Index, Value *V, bool Forgets) {
  if (isa<UndefValue>(V))
    V = Constant::getNullValue(V->getType());
  if (!V->getType()->isPointerTy())
    V = Forgets ? createForgotten(B, V) : B.CreateZExt(V, B.getInt64Ty());
  B.CreateAlignedStore(V, getSlot(Base, Index), Align(8));
}

Value *Extractor::load(Value *Base, unsigned Index, Type *Ty) {
  return B.CreateTruncOrBitCast(
      B.CreateAlignedLoad(Ty->isPointerTy() ? Ty : B.getInt64Ty(),
                          getSlot(Base, Index), Align(8)),
      Ty);
}

/// A pointer can be followed only where the verifier knows which exit left it.
void Extractor::leaveBy(BasicBlock *From, BasicBlock *To,
                        SwitchInst &Dispatch) {
  auto *Inside = BasicBlock::Create(B.getContext(), "", Callback);
  auto *Outside = BasicBlock::Create(B.getContext(), "", &Caller, To);
  ConstantInt *Code = B.getInt64(Dispatch.getNumCases() + 1);
  Dispatch.addCase(Code, Outside);
  B.SetCurrentDebugLocation(From->getTerminator()->getDebugLoc());
  From->getTerminator()->replaceSuccessorWith(To, Inside);
  for (auto [Index, Phi] : enumerate(To->phis())) {
    Value *Left = Phi.getIncomingValueForBlock(From);
    Phi.removeIncomingValueIf(
        [&, Node = &Phi](unsigned N) {
          return Node->getIncomingBlock(N) == From;
        },
        /*DeletePHIIfEmpty=*/false);
    if (isInside(Left)) {
      B.SetInsertPoint(Inside);
      store(Callback->getArg(1), FirstLeft + Index, Left, /*Forgets=*/true);
      B.SetInsertPoint(Outside);
      Left = load(Record, FirstLeft + Index, Phi.getType());
    }
    Phi.addIncoming(Left, Outside);
  }
  B.SetInsertPoint(Inside);
  store(Callback->getArg(1), 0, Code, !LeavesPointers);
  B.CreateRet(B.getInt64(1));
  B.SetInsertPoint(Outside);
  B.CreateLifetimeEnd(Record);
  B.CreateBr(To);
}

/// A pointer is loaded where it is used, which is as cheap as a fill.
void Extractor::passInputs(Instruction *Call) {
  for (auto [Index, Input] : enumerate(Inputs)) {
    unsigned Slot = 1 + NumChanging + Index;
    Value *Once = nullptr;
    bool IsExtent = isExtent(Input);
    for (Use &U : make_early_inc_range(Input->uses())) {
      auto *I = cast<Instruction>(U.getUser());
      if (I->getFunction() != Callback)
        continue;
      bool IsRepeated = Input->getType()->isPointerTy() && !isa<PHINode>(I);
      B.SetInsertPoint(IsRepeated ? I
                                  : Callback->getEntryBlock().getTerminator());
      if (!IsRepeated && !Once)
        Once = load(Callback->getArg(1), Slot, Input->getType());
      U.set(IsRepeated ? load(Callback->getArg(1), Slot, Input->getType())
                       : Once);
    }
    if (Once && IsExtent)
      markAsExtent(Once);
    B.SetInsertPoint(Call);
    // An older verifier would not see that the callback depends on a number,
    // and would delete the code that it has not reached with the first.
    bool Forgets = !kernelHas(Capability::PrecisionThroughStackPointers) ||
                   (ForgetsInputs && !mayBeFlag(*Input));
    store(Record, Slot, Input, Forgets && !IsExtent);
  }
}

static bool acquires(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && getAcquisition({getHelper(Call),
                                 Call->getCalledOperand()->getName().str()});
}

static bool onlyStops(const BasicBlock &BB) {
  const auto *Call = dyn_cast<CallInst>(&BB.front());
  return Call && BB.getSinglePredecessor() &&
         Call->getCalledOperand() == getStopPlaceholder(*BB.getModule());
}

Function *Extractor::run() {
  Type *Int64 = B.getInt64Ty();
  Callback =
      createRoutine(*Caller.getParent(),
                    FunctionType::get(Int64, {Int64, B.getPtrTy()}, false),
                    Caller.getName() + ".loop");
  BasicBlock *Entry = &Callback->getEntryBlock(),
             *Before = L.getLoopPreheader(), *Latch = L.getLoopLatch();
  SmallVector<Loop::Edge> Exits;
  L.getExitEdges(Exits);
  DebugLoc Line = L.getStartLoc();
  B.SetInsertPoint(Caller.getEntryBlock().begin());
  Record =
      B.CreateAlloca(ArrayType::get(Int64, 1 + NumChanging + Inputs.size()));

  Instruction *Jump = Before->getTerminator();
  B.SetInsertPoint(Jump);
  B.SetCurrentDebugLocation(Line);
  B.CreateLifetimeStart(Record);
  for (unsigned Index = 0; Index <= NumChanging; ++Index)
    if (!Index || Index > range_size(Head->phis()))
      store(Record, Index, B.getInt64(0), Index || !LeavesPointers);
  for (auto [Index, Phi] : enumerate(Head->phis()))
    store(Record, Index + 1, Phi.getIncomingValueForBlock(Before), true);
  Instruction *Call = B.CreateCall(
      FunctionType::get(
          Int64, {B.getInt32Ty(), B.getPtrTy(), B.getPtrTy(), Int64}, false),
      B.CreateIntToPtr(B.getInt64(RunLoop), B.getPtrTy()),
      {B.getInt32(MaxLoopRounds), Callback, Record, B.getInt64(0)});
  SwitchInst *Dispatch = B.CreateSwitch(
      load(Record, 0, Int64), createStop(B, StopReason::TooManyRounds));
  Jump->eraseFromParent();
  if (!kernelHas(Capability::RepeatedCallbacks))
    for (AllocaInst *Variable : Mixed)
      forgetLoadedNumbers(*Variable, *Call);
  // Only the callback can release what a round holds.
  bool KeepsStops =
      any_of(L.blocks(), [](BasicBlock *BB) { return any_of(*BB, acquires); });
  for (auto [From, To] : Exits)
    if (KeepsStops && onlyStops(*To))
      Callback->splice(Callback->end(), &Caller, To->getIterator());
    else if (is_contained(successors(From), To))
      leaveBy(From, To, *Dispatch);

  auto *Again = BasicBlock::Create(B.getContext(), "", Callback);
  Latch->getTerminator()->replaceSuccessorWith(Head, Again);
  B.SetInsertPoint(Again);
  for (auto [Index, Phi] : enumerate(Head->phis()))
    store(Callback->getArg(1), Index + 1, Phi.getIncomingValueForBlock(Latch),
          true);
  B.SetInsertPoint(B.CreateRet(B.getInt64(0)));
  DenseMap<AllocaInst *, uint64_t> Spares;
  for (AllocaInst *Variable : Shared) {
    Spares[Variable] = addSpareByte(*Variable);
    // Else each mix of the constants that rounds store is a state of its own.
    if (ForgetsInputs)
      forgetContents(B, Variable, Spares[Variable]);
  }
  B.SetInsertPoint(Entry);
  for (AllocaInst *Variable : Local)
    Variable->moveBefore(*Entry, Entry->end());
  for (unsigned Index = 1; isa<PHINode>(Head->front()); ++Index) {
    Head->front().replaceAllUsesWith(
        load(Callback->getArg(1), Index, Head->front().getType()));
    Head->front().eraseFromParent();
  }
  B.CreateBr(Head);
  for (BasicBlock *BB : L.blocks())
    Callback->splice(Again->getIterator(), &Caller, BB->getIterator());
  for (auto [WayIn, Variable] : InnerWrites) {
    B.SetInsertPoint(WayIn);
    forgetContents(B, Variable, Spares[Variable]);
  }

  // A variable that both functions see, or that is forgotten, lives throughout.
  SmallVector<Value *> Variables(Local.begin(), Local.end());
  append_range(Variables, Inputs);
  append_range(Variables, Shared);
  dropLifetimes(std::move(Variables), L);
  passInputs(Call);
  B.SetInsertPoint(Call);
  for (AllocaInst *Variable : Shared)
    forgetContents(B, Variable, Spares[Variable]);
  describeMovedCode(*Callback);
  return Callback;
}

/// Undoes the hoisting of what \p U gets from a relocation. An access must stay
/// with its own, and that of a missing field behind the test for it.
static void repeatRelocations(Use &U, const Loop &L) {
  auto *Hoisted = dyn_cast<Instruction>(U);
  Instruction *Before = getInsertionPoint(U);
  if (!Hoisted || L.contains(Hoisted) || !L.contains(Before) ||
      !isMadeFromRelocation(Hoisted))
    return;
  Instruction *Copy = Hoisted->clone();
  Copy->insertBefore(Before->getIterator());
  U.set(Copy);
  if (auto *Phi = dyn_cast<PHINode>(U.getUser()))
    Phi->setIncomingValueForBlock(Before->getParent(), Copy);
  for (Use &Operand : Copy->operands())
    repeatRelocations(Operand, L);
}

Function *bpf::makeCallback(Loop &L, DominatorTree &Dominators, LoopInfo &Loops,
                            Remedy Means) {
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB)
      for (Use &U : I.operands())
        repeatRelocations(U, L);
  encloseLoop(L, Dominators, Loops);
  Extractor Body(L, Means);
  return Body.isPossible() ? Body.run() : nullptr;
}
