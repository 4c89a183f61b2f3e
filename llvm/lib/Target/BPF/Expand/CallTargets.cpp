//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A pointer is followed through registers and calls. One that has been in
// memory may be any function of its type whose address is taken, or any helper
// with as many arguments whose number is kept somewhere.
//
//===----------------------------------------------------------------------===//

#include "Expand/CallTargets.h"
#include "Expand/Queries.h"
#include "Kernel/HelperSignatures.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

using ValueSet = SmallSetVector<Value *, 8>;

/// Whether \p V is made by code outside the module.
static bool isForeign(const Value *V) {
  if (const auto *Parameter = dyn_cast<Argument>(V))
    return !Parameter->getParent()->hasLocalLinkage();
  if (const auto *Variable = dyn_cast<GlobalVariable>(V))
    return Variable->isDeclaration();
  if (isa<LoadInst, IntToPtrInst, ExtractValueInst>(V))
    return isForeign(getUnderlyingObject(cast<User>(V)->getOperand(0)));
  const auto *Call = dyn_cast<CallBase>(V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && !Callee->hasExactDefinition();
}

/// Adds the values of which \p V is a copy. Returns whether it has no others.
static bool addSources(Value *V, ValueSet &Sources) {
  if (isa<PHINode, SelectInst>(V)) {
    Sources.insert_range(getChoices(V, /*WithNull=*/true));
    return true;
  }
  if (auto *Parameter = dyn_cast<Argument>(V)) {
    for (CallBase *Caller : getDirectCalls(*Parameter->getParent()))
      Sources.insert(Caller->getArgOperand(Parameter->getArgNo()));
    return areAllCallsKnown(*Parameter->getParent());
  }
  auto *Call = dyn_cast<CallBase>(V);
  if (Call && Call->getCalledFunction()) {
    Sources.insert_range(getReturnedValues(*Call));
    return true;
  }
  if (!isa<Constant>(V) && isa<IntToPtrInst, PtrToIntInst, FreezeInst>(V)) {
    Sources.insert(cast<User>(V)->getOperand(0));
    return true;
  }
  // As in barrier_var().
  if (Call && Call->isInlineAsm())
    Sources.insert_range(Call->args());
  // A small struct is passed as an array of integers.
  if (isa<ExtractValueInst, InsertValueInst, ConstantAggregate>(V))
    Sources.insert_range(cast<User>(V)->operand_values());
  else if (auto *Words = dyn_cast<ConstantDataArray>(V))
    for (unsigned I = 0; I != Words->getNumElements(); ++I)
      Sources.insert(Words->getElementAsConstant(I));
  return false;
}

/// Adds what is stored in the variable from which \p Load reads. That finds the
/// numbers of helpers which the optimiser has turned into plain integers.
static void addStoredValues(LoadInst &Load, ValueSet &Sources) {
  const DataLayout &DL = Load.getDataLayout();
  ValueSet Objects;
  Objects.insert(getUnderlyingObject(Load.getPointerOperand()));
  for (unsigned I = 0; I != Objects.size(); ++I)
    if (isa<Argument, PHINode, SelectInst>(Objects[I])) {
      ValueSet Pointers;
      addSources(Objects[I], Pointers);
      for (Value *Pointer : Pointers)
        Objects.insert(getUnderlyingObject(Pointer));
    }
  ValueSet Addresses(
      from_range,
      make_filter_range(Objects, IsaPred<AllocaInst, GlobalVariable>));
  auto AddInitializer = [&](Value *Pointer) {
    int64_t Offset;
    auto *Variable = dyn_cast<GlobalVariable>(getUnderlyingObject(Pointer));
    if (!Variable || !Variable->hasInitializer())
      return;
    Constant *Contents = Variable->getInitializer();
    if (GetPointerBaseWithConstantOffset(Load.getPointerOperand(), Offset,
                                         DL) == Variable)
      Contents = ConstantFoldLoadFromConst(
          Contents, Type::getInt64Ty(Load.getContext()), APInt(64, Offset), DL);
    if (Contents)
      Sources.insert(Contents);
  };
  for_each(Addresses, AddInitializer);
  for (unsigned I = 0; I != Addresses.size(); ++I)
    for (User *U : Addresses[I]->users()) {
      auto *Store = dyn_cast<StoreInst>(U);
      if (isa<GEPOperator>(U))
        Addresses.insert(U);
      else if (auto *Copy = dyn_cast<MemTransferInst>(U))
        AddInitializer(Copy->getRawSource());
      else if (Store && Store->getPointerOperand() == Addresses[I] &&
               !Load.getPointerOperand()
                    ->getPointerOffsetFrom(Addresses[I], DL)
                    .value_or(0))
        Sources.insert(Store->getValueOperand());
    }
}

static constexpr StringLiteral NotedHelpers = "bpf.helper.values";

static void addKeptHelpers(Constant *C, NumberSet &Numbers) {
  if (uint64_t Number;
      match(C, m_IntToPtr(m_ConstantInt(Number))) && isUInt<32>(Number))
    Numbers.insert(Number);
  else if (isa<ConstantAggregate>(C))
    for (Value *Member : C->operand_values())
      addKeptHelpers(cast<Constant>(Member), Numbers);
}

/// As the variables are by which libbpf's headers declare helpers.
static bool isOnlyCalled(const GlobalVariable &Variable) {
  return all_of(Variable.users(), [](const User *Load) {
    return isa<LoadInst>(Load) && all_of(Load->uses(), [](const Use &U) {
             const auto *Call = dyn_cast<CallBase>(U.getUser());
             return Call && Call->isCallee(&U);
           });
  });
}

static NumberSet findKeptHelpers(Module &M, bool SkipsDeclarations) {
  NumberSet Numbers;
  for (GlobalVariable &Variable : M.globals())
    if (Variable.hasInitializer() && !Variable.use_empty() &&
        !(SkipsDeclarations && isOnlyCalled(Variable)))
      addKeptHelpers(Variable.getInitializer(), Numbers);
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (isa<CmpInst>(I) || (Call && getHelperNumber(*Call)))
        continue;
      for (Value *Operand : I.operand_values())
        if (auto *C = dyn_cast<Constant>(Operand))
          addKeptHelpers(C, Numbers);
    }
  return Numbers;
}

PreservedAnalyses NoteHelperValuesPass::run(Module &M,
                                            ModuleAnalysisManager &) {
  LLVMContext &Ctx = M.getContext();
  for (uint64_t Number : findKeptHelpers(M, /*SkipsDeclarations=*/true))
    M.getOrInsertNamedMetadata(NotedHelpers)
        ->addOperand(MDNode::get(Ctx, ConstantAsMetadata::get(ConstantInt::get(
                                          Type::getInt32Ty(Ctx), Number))));
  return PreservedAnalyses::all();
}

CallTargetFinder::CallTargetFinder(Module &M)
    : KeptNumbers(findKeptHelpers(M, /*SkipsDeclarations=*/false)) {
  if (const NamedMDNode *Noted = M.getNamedMetadata(NotedHelpers))
    for (const MDNode *Node : Noted->operands())
      KeptNumbers.insert(
          mdconst::extract<ConstantInt>(Node->getOperand(0))->getZExtValue());
  for (Function &F : M)
    if (F.hasAddressTaken(nullptr, false, true, /*IngoreLLVMUsed=*/true))
      Escaping[F.getFunctionType()].push_back(&F);
}

CallTargets CallTargetFinder::find(CallInst &Call) const {
  CallTargets Result;
  auto AddHelper = [&](uint64_t Number) {
    Result.Targets.insert(ConstantExpr::getIntToPtr(
        ConstantInt::get(Type::getInt64Ty(Call.getContext()), Number),
        Call.getCalledOperand()->getType()));
  };
  bool IsTraced = true;
  // A helper that is only guessed at must fit the call.
  ValueSet Sources, Guesses;
  Sources.insert(Call.getCalledOperand());
  for (unsigned I = 0; I != Sources.size(); ++I) {
    Value *V = Sources[I];
    Value *Address = V;
    match(V, m_PtrToInt(m_Value(Address)));
    uint64_t Number;
    ValueSet Next;
    if (auto *F = dyn_cast<Function>(Address)) {
      Result.Targets.insert(F);
    } else if (isa<UndefValue>(V) || match(V, m_Zero())) {
      Result.IsExact = false;
    } else if (match(V, m_CombineOr(m_ConstantInt(Number),
                                    m_IntToPtr(m_ConstantInt(Number))))) {
      AddHelper(Number);
    } else if (isForeign(V)) {
      Result.IsForeign = true;
      IsTraced = false;
    } else if (addSources(V, Next)) {
      Sources.insert_range(Next);
    } else {
      Guesses.insert(V);
      IsTraced = false;
    }
  }
  if (IsTraced)
    return Result;

  Result.IsExact = false;
  if (auto It = Escaping.find(Call.getFunctionType()); It != Escaping.end())
    Result.Targets.insert_range(It->second);
  NumberSet Numbers = KeptNumbers;
  for (unsigned I = 0; I != Guesses.size(); ++I) {
    Value *V = Guesses[I];
    if (uint64_t Number; V->getType()->isIntegerTy(64) &&
                         match(V, m_ConstantInt(Number)) && isUInt<32>(Number))
      Numbers.insert(Number);
    else if (auto *Load = dyn_cast<LoadInst>(V))
      addStoredValues(*Load, Guesses);
    else
      addSources(V, Guesses);
  }
  for (uint64_t Number : Numbers)
    if (takesArguments(Number, Call.arg_size()))
      AddHelper(Number);
  return Result;
}
