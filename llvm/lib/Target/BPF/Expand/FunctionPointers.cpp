//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Turns a call through a pointer into a choice among direct calls.
//
// Most kernels have no indirect call. The pointer is compared with each
// function that it may point to, and those functions' addresses become small
// numbers, which can be kept in maps and initialisers and whose comparison the
// verifier can predict. A pointer that may come from outside the module is
// still called indirectly. Any other value stops the program.
//
//===----------------------------------------------------------------------===//

#include "Expand/Builders.h"
#include "Expand/CallTargets.h"
#include "Expand/Expansions.h"
#include "Expand/Functions.h"
#include "Expand/Queries.h"
#include "Expand/Stops.h"
#include "Kernel/Symbols.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/DJB.h"
#include "llvm/Transforms/Scalar/JumpThreading.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

/// Calls with the same targets, and this many together, share one choice.
constexpr uint64_t MostTargetsInline = 256;

/// C++ takes an odd pointer to a member function for a place in a vtable.
static constexpr uint64_t NumberStep = 2;

namespace {
struct IndirectCall : CallTargets {
  CallInst *Call;
};

class CallExpander {
public:
  /// Replaces by numbers the addresses that only \p Calls need.
  CallExpander(Module &M, ArrayRef<IndirectCall> Calls);

  /// Whether the module's calls through pointers can tell \p Target.
  bool isChosen(Constant *Target) const { return Chosen.contains(Target); }
  void expand(const IndirectCall &Site) const;
  /// A function that takes the arguments of \p Model and then its pointer, or
  /// null unless the numbers of its targets are consecutive.
  Function *createDispatcher(const IndirectCall &Model) const;
  void callDispatcher(const IndirectCall &Site, Function &Dispatcher) const;

private:
  std::optional<uint64_t> getNumber(Constant *Target) const;
  std::optional<uint64_t> getFirstOfRun(const CallTargets &Site) const;

  SmallSetVector<Constant *, 8> Chosen;
  DenseMap<Constant *, uint64_t> Numbers;
};
} // namespace

/// Whether \p U shows an address to the kernel or the loader.
static bool showsAddress(const Use &U) {
  if (const auto *Call = dyn_cast<CallBase>(U.getUser())) {
    const Function *Callee = Call->getCalledFunction();
    return !Call->isCallee(&U) && !Call->isIndirectCall() &&
           (!Callee || Callee->isDeclaration());
  }
  if (const auto *Variable = dyn_cast<GlobalVariable>(U.getUser()))
    return mayListPrograms(Variable->getSection()) ||
           Variable->getSection() == "llvm.metadata";
  return isa<GlobalValue>(U.getUser()) ||
         (isa<Constant>(U.getUser()) &&
          any_of(U.getUser()->uses(), showsAddress));
}

/// Whether a variable starts with \p C in it. No loader relocates that.
static bool isInData(const Constant &C) {
  return any_of(C.uses(), [](const Use &U) {
    const auto *Holder = dyn_cast<Constant>(U.getUser());
    return Holder && !showsAddress(U) &&
           (isa<GlobalVariable>(Holder) ? Holder->isConstantUsed()
                                        : isInData(*Holder));
  });
}

/// Whether the kernel or the loader may get to see the address of \p F. If it
/// must have a number, the uses that name it to them can keep the address.
static bool needsRealAddress(Function &F) {
  bool NeedsNumber = isInData(F);
  SmallSetVector<Value *, 8> Holders;
  Holders.insert(&F);
  for (unsigned I = 0; I != Holders.size(); ++I)
    for (Use &U : Holders[I]->uses()) {
      User *Next = U.getUser();
      if (showsAddress(U)) {
        if (I || !NeedsNumber)
          return true;
      } else if (auto *Call = dyn_cast<CallBase>(Next)) {
        if (Function *Callee = Call->getCalledFunction();
            Callee && U.getOperandNo() < Callee->arg_size())
          Holders.insert(Callee->getArg(U.getOperandNo()));
      } else if (auto *Return = dyn_cast<ReturnInst>(Next)) {
        Holders.insert_range(getDirectCalls(*Return->getFunction()));
      } else if (isa<PHINode, SelectInst, CastInst, Constant>(Next) &&
                 !isa<GlobalVariable>(Next)) {
        Holders.insert(Next);
      }
    }
  return F.isDeclaration();
}

CallExpander::CallExpander(Module &M, ArrayRef<IndirectCall> Calls) {
  // A call that stays indirect is no reason to give a function a number, but it
  // must know those that have one.
  for (const IndirectCall &Site : Calls)
    if (!Site.IsForeign)
      Chosen.insert_range(Site.Targets);
  for (Function &F : M)
    if (isInData(F))
      Chosen.insert(&F);
  SmallVector<Function *> Numbered;
  uint32_t Hash = 0;
  for (Constant *Target : Chosen)
    if (auto *F = dyn_cast<Function>(Target); F && !needsRealAddress(*F)) {
      Numbered.push_back(F);
      Hash = djbHash(F->getName(), Hash);
    }
  for (const GlobalValue &Symbol : M.global_values())
    if (Symbol.hasExternalLinkage() && !Symbol.isDeclaration())
      Hash = djbHash(Symbol.getName(), Hash);
  // Above all helpers' numbers, and unlike those of another file: a pointer
  // from there must not pass for one of these.
  uint64_t Next = (1 + Hash % 0x3fff) << 16;
  for (Function *F : Numbered) {
    Numbers[F] = Next;
    Constant *Number = ConstantInt::get(Type::getInt64Ty(M.getContext()), Next);
    Next += NumberStep;
    F->replaceUsesWithIf(
        ConstantExpr::getIntToPtr(Number, F->getType()), [](Use &U) {
          auto *Call = dyn_cast<CallBase>(U.getUser());
          return !showsAddress(U) && (!Call || !Call->isCallee(&U));
        });
  }
}

std::optional<uint64_t> CallExpander::getNumber(Constant *Target) const {
  uint64_t Number = Numbers.lookup(Target);
  if (Number || match(Target, m_IntToPtr(m_ConstantInt(Number))))
    return Number;
  return std::nullopt;
}

void CallExpander::expand(const IndirectCall &Site) const {
  CallInst &Call = *Site.Call;
  IRBuilder<> B(&Call);
  BasicBlock *After = splitBlockAt(B, "called");
  PHINode *Result =
      Call.use_empty() ? nullptr
                       : PHINode::Create(Call.getType(), 2, "", After->begin());
  auto CreateBlock = [&] {
    return BasicBlock::Create(B.getContext(), "", Call.getFunction(), After);
  };
  auto CreateCall = [&](Value *Target) {
    IRBuilder<> Inside(CreateBlock());
    Inside.SetCurrentDebugLocation(Call.getDebugLoc());
    auto *Copy = Inside.Insert(cast<CallInst>(Call.clone()));
    Copy->setCalledOperand(Target);
    Copy->setMetadata(LLVMContext::MD_callees, nullptr);
    Inside.CreateBr(After);
    if (Result)
      Result->addIncoming(Copy, Copy->getParent());
    return Copy->getParent();
  };

  Value *Pointer = Call.getCalledOperand();
  SmallVector<Constant *> Numbered, Addresses;
  for (Constant *Target : Site.Targets)
    (getNumber(Target) ? Numbered : Addresses).push_back(Target);
  BasicBlock *Otherwise =
      Site.IsForeign ? CreateCall(Pointer)
      : Site.IsExact
          ? CreateCall(
                (Addresses.empty() ? Numbered : Addresses).pop_back_val())
          : createStop(B, StopReason::BadFunctionPointer);
  for (Constant *Target : Addresses) {
    IRBuilder<> Test(CreateBlock());
    Test.SetCurrentDebugLocation(Call.getDebugLoc());
    Test.CreateCondBr(Test.CreateICmpEQ(Pointer, Target), CreateCall(Target),
                      Otherwise);
    Otherwise = Test.GetInsertBlock();
  }
  SwitchInst *Switch =
      B.CreateSwitch(B.CreatePtrToInt(Pointer, B.getInt64Ty()), Otherwise);
  for (Constant *Target : Numbered)
    Switch->addCase(B.getInt64(*getNumber(Target)), CreateCall(Target));
  if (Result)
    Call.replaceAllUsesWith(Result);
  Call.eraseFromParent();
}

std::optional<uint64_t>
CallExpander::getFirstOfRun(const CallTargets &Site) const {
  uint64_t First = UINT64_MAX, Last = 0;
  for (Constant *Target : Site.Targets) {
    First = std::min(First, Numbers.lookup(Target));
    Last = std::max(Last, Numbers.lookup(Target));
  }
  if (!First || Last - First != NumberStep * (Site.Targets.size() - 1))
    return std::nullopt;
  return First;
}

Function *CallExpander::createDispatcher(const IndirectCall &Model) const {
  FunctionType *Ty = Model.Call->getFunctionType();
  if (!getFirstOfRun(Model))
    return nullptr;
  SmallVector<Type *> Parameters(Ty->params());
  Parameters.push_back(Model.Call->getCalledOperand()->getType());
  Function *Dispatcher = createRoutine(
      *Model.Call->getModule(),
      FunctionType::get(Ty->getReturnType(), Parameters, false), "__bpf_call");
  IRBuilder<> B(&Dispatcher->getEntryBlock());
  SmallVector<Value *> Arguments(make_pointer_range(Dispatcher->args()));
  Value *Pointer = Arguments.pop_back_val();
  IndirectCall Inner{{Model.Targets}, B.CreateCall(Ty, Pointer, Arguments)};
  B.CreateRet(Ty->getReturnType()->isVoidTy() ? nullptr : Inner.Call);
  expand(Inner);
  describeRoutine(*Dispatcher);
  return Dispatcher;
}

void CallExpander::callDispatcher(const IndirectCall &Site,
                                  Function &Dispatcher) const {
  IRBuilder<> B(Site.Call);
  Value *Pointer = Site.Call->getCalledOperand();
  // Here, for the sake of the line.
  if (!Site.IsExact) {
    Value *Index = B.CreateSub(B.CreatePtrToInt(Pointer, B.getInt64Ty()),
                               B.getInt64(*getFirstOfRun(Site)));
    stopIf(B,
           B.CreateOr(B.CreateICmpUGE(
                          Index, B.getInt64(NumberStep * Site.Targets.size())),
                      B.CreateIsNotNull(B.CreateAnd(Index, NumberStep - 1))),
           StopReason::BadFunctionPointer);
  }
  SmallVector<Value *> Arguments(Site.Call->args());
  Arguments.push_back(Pointer);
  replaceInstruction(*Site.Call, createRoutineCall(B, &Dispatcher, Arguments));
}

/// Whether a dispatcher can pass on the arguments of \p Site.
static bool canBeShared(const IndirectCall &Site) {
  const AttributeList &Attributes = Site.Call->getAttributes();
  return !Site.IsForeign && !Site.Call->getFunctionType()->isVarArg() &&
         !Attributes.hasAttrSomewhere(Attribute::ByVal) &&
         !Attributes.hasAttrSomewhere(Attribute::StructRet);
}

bool bpf::expandFunctionPointers(Module &M, ExpansionContext &Context) {
  SmallVector<IndirectCall> Calls;
  std::optional<CallTargetFinder> Finder;
  for (Function &F : M)
    for (CallInst *Call : findInstructions<CallInst>(F, [](CallInst &Call) {
           return Call.isIndirectCall() && !Call.isMustTailCall() &&
                  !Call.hasOperandBundles();
         })) {
      if (!Finder)
        Finder.emplace(M);
      Calls.push_back({Finder->find(*Call), Call});
    }
  if (Calls.empty())
    return false;

  CallExpander Expander(M, Calls);
  using Choice = std::pair<FunctionType *, ArrayRef<Constant *>>;
  MapVector<Choice, SmallVector<const IndirectCall *>> Groups;
  for (IndirectCall &Site : Calls) {
    Site.Targets.remove_if([&](Constant *C) { return !Expander.isChosen(C); });
    if (!Site.Targets.empty())
      Groups[{Site.Call->getFunctionType(), Site.Targets.getArrayRef()}]
          .push_back(&Site);
  }

  SmallSetVector<Function *, 4> Changed;
  for (auto &[Key, Sites] : Groups) {
    Function *Dispatcher = nullptr;
    if (Sites.size() > 1 && Key.second.size() > 2 &&
        Sites.size() * Key.second.size() > MostTargetsInline &&
        all_of(make_pointee_range(Sites), canBeShared))
      Dispatcher = Expander.createDispatcher(*Sites.front());
    for (const IndirectCall *Site : Sites) {
      Changed.insert(Site->Call->getFunction());
      if (Dispatcher)
        Expander.callDispatcher(*Site, *Dispatcher);
      else
        Expander.expand(*Site);
    }
  }
  for (Function *F : Changed) {
    // Where the pointer has just been chosen, the choice is not made twice.
    Context.run(JumpThreadingPass(), *F);
    Context.simplify(*F);
  }
  return !Changed.empty();
}
