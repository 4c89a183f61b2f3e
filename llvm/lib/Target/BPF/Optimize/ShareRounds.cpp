//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A round gets as arguments its counters, and what would lose something in
// memory. All else that it takes or leaves is in a record on the caller's
// stack, which the caller need not touch between rounds. It returns 0 to go on,
// or the number of an exit.
//
//===----------------------------------------------------------------------===//

#include "Optimize/ShareRounds.h"
#include "Analysis/BoundUses.h"
#include "Analysis/PointerKind.h"
#include "CORE/Relocation.h"
#include "Expand/Functions.h"
#include "Expand/LoopBodies.h"
#include "Kernel/Limits.h"
#include "MCTargetDesc/Slot.h"
#include "Optimize/CallLosses.h"
#include "Optimize/ShareFunctions.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/ScalarEvolutionPatternMatch.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-share-functions"
ALWAYS_ENABLED_STATISTIC(NumLoops, "Loops whose rounds are calls");

namespace {
/// A number that is a constant in each round.
struct Counter {
  PHINode *Phi;
  APInt Start, Step;
};

class RoundExtractor {
public:
  explicit RoundExtractor(Loop &L)
      : L(L), Head(L.getHeader()), Caller(*Head->getParent()),
        B(Caller.getContext()) {}

  bool isPossible(ScalarEvolution &Evolution);
  bool pays(const TargetTransformInfo &Costs) const;
  Function *run();

private:
  bool findLimit(ScalarEvolution &Evolution);
  void findCounters(ScalarEvolution &Evolution);
  bool findInputs();
  void findExits(SmallVectorImpl<Value *> &Recorded);
  std::optional<unsigned> findFinalSlot(const Value *Left) const;
  bool mayBeRecorded(const Value *V);
  void noteInput(Value *V);
  Value *getSlot(Value *Base, unsigned Index) {
    return B.CreatePtrAdd(Base, B.getInt64(SlotSize * Index));
  }
  void store(Value *Base, unsigned Index, Value *V) {
    // The verifier refuses a load from a slot that was never written.
    if (isa<UndefValue>(V))
      V = Constant::getNullValue(V->getType());
    B.CreateAlignedStore(V, getSlot(Base, Index), Align(SlotSize));
  }
  Value *load(Value *Base, unsigned Index, Type *Ty) {
    return B.CreateAlignedLoad(Ty, getSlot(Base, Index), Align(SlotSize));
  }
  void createRound();
  void createCalls(BasicBlock *Finished, BasicBlock *Left);
  BasicBlock *finish();
  BasicBlock *leaveEarly();
  BasicBlock *leaveTo(BasicBlock *Exit, unsigned Code);
  void receive();

  Loop &L;
  BasicBlock *Head;
  Function &Caller, *Round = nullptr;
  IRBuilder<> B;
  PointerKinds Kinds;
  AllocaInst *Record = nullptr;
  unsigned NumRounds = 0;
  /// The test that counts them, at the start or the end of a round, and where
  /// it leaves to.
  BranchInst *Limit = nullptr;
  BasicBlock *End = nullptr;
  /// Where the other tests leave to.
  SmallSetVector<BasicBlock *, 2> Exits;
  SmallSetVector<AllocaInst *, 4> Local;
  SmallVector<Counter, 2> Counters;
  /// What else goes from round to round. What leaves the loop reuses its slots.
  SmallVector<PHINode *> Carried;
  unsigned NumChanging = 0;
  /// What no round changes: in a register, in the record, or made anew.
  SmallSetVector<Value *, 4> Passed, Stored;
  SmallSetVector<Instruction *, 4> Repeated;
};
} // namespace

bool RoundExtractor::mayBeRecorded(const Value *V) {
  // A kernel without loops keeps no bounds on the stack.
  if (!V->getType()->isPointerTy())
    return fitsSlot(V->getType()) && !needsBounds(*V);
  // Later passes ask where a pointer points, and do not look in memory.
  PointerKindSet Possible = Kinds.getPossibleKinds(V);
  return isa<AllocaInst>(V) || Possible.empty() ||
         (Possible.contains(PointerKind::Kernel) && !isRelocatedAddress(V));
}

void RoundExtractor::noteInput(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  if (!isa<Instruction, Argument>(V) || (I && L.contains(I)) ||
      Local.contains(dyn_cast<AllocaInst>(V)) || Passed.contains(V))
    return;
  if (auto *Field = dyn_cast<GetElementPtrInst>(V);
      isMadeFromRelocation(V) || (Field && Field->hasAllConstantIndices())) {
    for (Value *Operand : I->operand_values())
      noteInput(Operand);
    Repeated.insert(I);
  } else if (!mayBeRecorded(V) && fitsSlot(V->getType()) &&
             1 + Counters.size() + Passed.size() < NumArgumentRegisters) {
    Passed.insert(V);
  } else {
    Stored.insert(V);
  }
}

bool RoundExtractor::findLimit(ScalarEvolution &Evolution) {
  for (BasicBlock *BB : {L.getLoopLatch(), Head}) {
    Limit = dyn_cast<BranchInst>(BB->getTerminator());
    if (!Limit || !L.isLoopExiting(BB) ||
        !(NumRounds = Evolution.getSmallConstantTripCount(&L, BB)))
      continue;
    End = Limit->getSuccessor(L.contains(Limit->getSuccessor(0)));
    if (L.isLoopLatch(BB))
      return true;
    --NumRounds;
    return NumRounds &&
           none_of(*BB, std::mem_fn(&Instruction::mayHaveSideEffects));
  }
  return false;
}

/// Where the record has what the limit leaves.
std::optional<unsigned> RoundExtractor::findFinalSlot(const Value *Left) const {
  BasicBlock *Latch = L.getLoopLatch();
  for (auto [Index, Phi] : enumerate(Carried))
    if (Left == (Limit->getParent() == Latch
                     ? Phi->getIncomingValueForBlock(Latch)
                     : Phi))
      return Index;
  return std::nullopt;
}

/// Sorts the header's phis into those that are constant in each round and those
/// that the record carries.
void RoundExtractor::findCounters(ScalarEvolution &Evolution) {
  using namespace SCEVPatternMatch;
  for (PHINode &Phi : Head->phis()) {
    const APInt *Start, *Step;
    if (!Phi.getType()->isIntegerTy() || !fitsSlot(Phi.getType()) ||
        !match(Evolution.getSCEV(&Phi),
               m_scev_AffineAddRec(m_scev_APInt(Start), m_scev_APInt(Step),
                                   m_SpecificLoop(&L))) ||
        any_of(End->phis(),
               [&](PHINode &Left) {
                 return Left.getIncomingValueForBlock(Limit->getParent()) ==
                        &Phi;
               }) ||
        1 + Counters.size() == NumArgumentRegisters)
      Carried.push_back(&Phi);
    else if (!Limit->getCondition()->hasOneUse() ||
             !isAlmostDeadIV(&Phi, L.getLoopLatch(), Limit->getCondition()))
      Counters.push_back({&Phi, *Start, *Step});
  }
}

/// Returns false if a block cannot go into a function.
bool RoundExtractor::findInputs() {
  Local = findLocalVariables(L);
  for (BasicBlock *BB : L.blocks()) {
    if (!isa<BranchInst, SwitchInst>(BB->getTerminator()) ||
        BB->hasAddressTaken() || any_of(*BB, [&](Instruction &I) {
          return storesStackPointer(I, Kinds);
        }))
      return false;
    for (Instruction &I : *BB)
      if (!I.isLifetimeStartOrEnd() && !(isa<PHINode>(I) && BB == Head))
        for (Value *Operand : I.operand_values())
          noteInput(Operand);
  }
  for (PHINode *Phi : Carried)
    noteInput(Phi->getIncomingValueForBlock(L.getLoopLatch()));
  return true;
}

/// Finds the ways out before the limit, and adds their phis to \p Recorded.
void RoundExtractor::findExits(SmallVectorImpl<Value *> &Recorded) {
  SmallVector<Loop::Edge> Edges;
  L.getExitEdges(Edges);
  for (auto [From, To] : Edges)
    if (From != Limit->getParent())
      Exits.insert(To);
  for (BasicBlock *Exit : Exits) {
    NumChanging = std::max<unsigned>(NumChanging, range_size(Exit->phis()));
    for (PHINode &Phi : Exit->phis()) {
      Recorded.push_back(&Phi);
      for (Use &Left : Phi.incoming_values())
        if (BasicBlock *From = Phi.getIncomingBlock(Left);
            L.contains(From) && From != Limit->getParent())
          noteInput(Left);
    }
  }
}

bool RoundExtractor::isPossible(ScalarEvolution &Evolution) {
  if (!L.getLoopPreheader() || !L.getLoopLatch() || !findLimit(Evolution))
    return false;
  findCounters(Evolution);
  for (PHINode &Phi : End->phis())
    if (Value *Left = Phi.getIncomingValueForBlock(Limit->getParent());
        !L.isLoopInvariant(Left) && !findFinalSlot(Left))
      return false;

  if (!findInputs())
    return false;
  SmallVector<Value *> Recorded(Carried.begin(), Carried.end());
  NumChanging = Carried.size();
  findExits(Recorded);
  append_range(Recorded, Stored);
  return all_of(Recorded, [&](Value *V) { return mayBeRecorded(V); });
}

bool RoundExtractor::pays(const TargetTransformInfo &Costs) const {
  constexpr unsigned MostRounds = 256;
  // A call, the address of the record, and the test of the result.
  int64_t PerRound = 4 + Counters.size() + Passed.size(),
          Once = 4 * (NumChanging + Stored.size()), Size = 0;
  for (BasicBlock *BB : L.blocks())
    Size += getCodeSize(*BB, Costs);
  // Unrolling would fold what only counters go into.
  Size -= Size / 4;
  return NumRounds <= MostRounds && Size >= 3 * PerRound &&
         (Size - PerRound) * NumRounds > Size + Once;
}

void RoundExtractor::createRound() {
  SmallVector<Type *> Parameters = {B.getPtrTy()};
  for (const Counter &C : Counters)
    Parameters.push_back(C.Phi->getType());
  for (Value *Input : Passed)
    Parameters.push_back(Input->getType());
  Round = createRoutine(*Caller.getParent(),
                        FunctionType::get(B.getInt64Ty(), Parameters, false),
                        Caller.getName() + ".round");
  for (Attribute A : Caller.getAttributes().getFnAttrs())
    if (A.isStringAttribute() || A.hasAttribute(Attribute::OptimizeForSize) ||
        A.hasAttribute(Attribute::MinSize) ||
        A.hasAttribute(Attribute::NullPointerIsValid))
      Round->addFnAttr(A);
  Round->addFnAttr(Attribute::NoInline);
  Round->addFnAttr(HeldFunction);
}

/// Goes on to \p Finished after the last round, and to \p Left, whose phi gets
/// the number of the exit, if one has left early.
void RoundExtractor::createCalls(BasicBlock *Finished, BasicBlock *Left) {
  BasicBlock *Before = L.getLoopPreheader();
  Before->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Before);
  B.CreateLifetimeStart(Record);
  for (auto [Index, Phi] : enumerate(Carried))
    store(Record, Index, Phi->getIncomingValueForBlock(Before));
  for (auto [Index, Input] : enumerate(Stored))
    store(Record, NumChanging + Index, Input);
  for (unsigned Number : seq(NumRounds)) {
    SmallVector<Value *> Arguments = {Record};
    for (const Counter &C : Counters)
      Arguments.push_back(B.getInt(C.Start + C.Step * Number));
    append_range(Arguments, Passed);
    Value *Code = createRoutineCall(B, Round, Arguments);
    if (!Left)
      continue;
    cast<PHINode>(Left->front()).addIncoming(Code, B.GetInsertBlock());
    auto *Next = BasicBlock::Create(B.getContext(), "", &Caller, Finished);
    B.CreateCondBr(B.CreateIsNull(Code), Next, Left);
    B.SetInsertPoint(Next);
  }
  B.CreateBr(Finished);
}

/// Takes the limit out of the round. Returns the block for after the last.
BasicBlock *RoundExtractor::finish() {
  auto *Finished = BasicBlock::Create(B.getContext(), "", &Caller, Head);
  BasicBlock *From = Limit->getParent();
  B.SetInsertPoint(Finished);
  for (PHINode &Phi : End->phis()) {
    Value *Left = Phi.getIncomingValueForBlock(From);
    if (!L.isLoopInvariant(Left))
      Phi.setIncomingValueForBlock(
          From, load(Record, *findFinalSlot(Left), Phi.getType()));
  }
  End->replacePhiUsesWith(From, Finished);
  B.CreateLifetimeEnd(Record);
  B.CreateBr(End);
  B.SetInsertPoint(From);
  B.CreateBr(Limit->getSuccessor(Limit->getSuccessor(0) == End));
  Limit->eraseFromParent();
  return Finished;
}

/// Returns the block that chooses among the other exits, if there are any.
BasicBlock *RoundExtractor::leaveEarly() {
  if (Exits.empty())
    return nullptr;
  auto *Choice = BasicBlock::Create(B.getContext(), "", &Caller, Head);
  SwitchInst *Dispatch =
      SwitchInst::Create(PHINode::Create(B.getInt64Ty(), NumRounds, "", Choice),
                         leaveTo(Exits[0], 1), Exits.size(), Choice);
  for (unsigned Code : seq<unsigned>(2, Exits.size() + 1))
    Dispatch->addCase(B.getInt64(Code), leaveTo(Exits[Code - 1], Code));
  return Choice;
}

/// Returns the block in the caller that goes on to \p Exit.
BasicBlock *RoundExtractor::leaveTo(BasicBlock *Exit, unsigned Code) {
  auto *Inside = BasicBlock::Create(B.getContext(), "", Round);
  auto *Outside = BasicBlock::Create(B.getContext(), "", &Caller, Exit);
  SmallVector<Value *> Left;
  B.SetInsertPoint(Outside);
  for (auto [Index, Phi] : enumerate(Exit->phis())) {
    auto *Own = cast<PHINode>(Phi.clone());
    Own->insertInto(Inside, Inside->end());
    for (PHINode *Part : {Own, &Phi})
      Part->removeIncomingValueIf(
          [&](unsigned N) {
            return L.contains(Part->getIncomingBlock(N)) != (Part == Own);
          },
          /*DeletePHIIfEmpty=*/false);
    for (Use &U :
         make_filter_range(Own->incoming_values(), IsaPred<UndefValue>))
      U.set(Constant::getNullValue(Own->getType()));
    Phi.addIncoming(load(Record, Index, Phi.getType()), Outside);
    Left.push_back(Own);
  }
  B.CreateLifetimeEnd(Record);
  B.CreateBr(Exit);
  for (BasicBlock *BB : L.blocks())
    BB->getTerminator()->replaceSuccessorWith(Exit, Inside);
  B.SetInsertPoint(Inside);
  for (auto [Index, V] : enumerate(Left))
    store(Round->getArg(0), Index, V);
  B.CreateRet(B.getInt64(Code));
  return Outside;
}

/// Has the body, now in the round, use the round's own values.
void RoundExtractor::receive() {
  auto Replace = [&](Value *Old, Value *New) {
    Old->replaceUsesWithIf(New, [&](Use &U) {
      return cast<Instruction>(U.getUser())->getFunction() == Round;
    });
  };
  B.SetInsertPoint(&Round->getEntryBlock());
  for (AllocaInst *Variable : Local)
    Variable->moveBefore(Round->getEntryBlock(), B.GetInsertPoint());
  Argument *Next = Round->arg_begin(), *Own = Next++;
  for (auto [Index, Phi] : enumerate(Carried))
    Replace(Phi, load(Own, Index, Phi->getType()));
  for (const Counter &C : Counters)
    Replace(C.Phi, Next++);
  // Those that only counted for the limit remain.
  for (PHINode &Phi : make_early_inc_range(Head->phis())) {
    Phi.replaceAllUsesWith(PoisonValue::get(Phi.getType()));
    Phi.eraseFromParent();
  }
  SmallVector<Value *> Received;
  for (auto [Index, Input] : enumerate(Stored))
    Received.push_back(load(Own, NumChanging + Index, Input->getType()));
  // One may use another.
  auto Copies = map_to_vector(
      Repeated, [&](Instruction *I) { return B.Insert(I->clone()); });
  for (auto [I, Copy] : zip_equal(Repeated, Copies))
    Replace(I, Copy);
  for (auto [Input, Copy] : zip_equal(Stored, Received))
    Replace(Input, Copy);
  for (Value *Input : Passed)
    Replace(Input, Next++);
  B.CreateBr(Head);
}

Function *RoundExtractor::run() {
  noteRewrite(NumLoops, *Head->getTerminator());
  BasicBlock *Latch = L.getLoopLatch();
  // A variable that both functions see lives throughout.
  SmallVector<Value *> Variables(Stored.begin(), Stored.end());
  append_range(Variables, Passed);
  append_range(Variables, Local);
  dropLifetimes(std::move(Variables), L);

  createRound();
  B.SetInsertPoint(Caller.getEntryBlock().begin());
  Record = B.CreateAlloca(
      ArrayType::get(B.getInt64Ty(), NumChanging + Stored.size()));
  B.SetCurrentDebugLocation(L.getStartLoc());
  BasicBlock *Finished = finish();
  createCalls(Finished, leaveEarly());
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "", Round));
  Latch->getTerminator()->replaceSuccessorWith(Head, B.GetInsertBlock());
  Latch->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
  for (auto [Index, Phi] : enumerate(Carried))
    store(Round->getArg(0), Index, Phi->getIncomingValueForBlock(Latch));
  B.CreateRet(B.getInt64(0));
  auto FirstExit = std::next(Round->begin());
  for (BasicBlock *BB : L.blocks())
    Round->splice(FirstExit, &Caller, BB->getIterator());
  receive();
  describeMovedCode(*Round);
  return Round;
}

Function *bpf::shareRounds(Loop &L, FunctionAnalysisManager &FAM) {
  Function &F = *L.getHeader()->getParent();
  encloseLoop(L, FAM.getResult<DominatorTreeAnalysis>(F),
              FAM.getResult<LoopAnalysis>(F));
  RoundExtractor Body(L);
  Function *Round =
      Body.isPossible(FAM.getResult<ScalarEvolutionAnalysis>(F)) &&
              Body.pays(FAM.getResult<TargetIRAnalysis>(F))
          ? Body.run()
          : nullptr;
  FAM.invalidate(F, PreservedAnalyses::none());
  return Round;
}
