//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Ends a program from wherever an expansion has met undefined behaviour.
//
// Only the newest kernels can unwind, and not while anything is held. So each
// function releases what it holds and returns, and tells its caller to do the
// same. A static function sets a flag in a caller's frame, which the verifier
// follows: it never sees a stop's result being used. A global function is
// verified alone and keeps its parameters, so it returns a mark.
//
//===----------------------------------------------------------------------===//

#include "Expand/Stops.h"
#include "Expand/Builders.h"
#include "Expand/Expansions.h"
#include "Expand/Functions.h"
#include "Expand/HeldResources.h"
#include "Expand/Queries.h"
#include "Kernel/Limits.h"
#include "Kernel/ProgramTypes.h"
#include "Support/LoweredSignatures.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf;

/// What a global function returns when it has stopped. No narrower result
/// extends to this. A caller in another file takes it for -EFAULT.
constexpr uint64_t StoppedMark = 0xdead0000fffffff2;
/// Where a callback's context is, behind the flag.
constexpr uint64_t ContextOffset = 8;

namespace {
/// How a function tells whoever called it that it has stopped.
struct Report {
  enum { Nobody, Mark, Flag, FlagInContext } Way = Nobody;
  /// For a callback, the parameter that is its context.
  unsigned ContextParameter = 0;

  bool operator==(const Report &Other) const {
    return Way == Other.Way && ContextParameter == Other.ContextParameter;
  }
};

/// The ways out of a function that stops.
struct Exits {
  /// Where it sets its caller's flag, if it does.
  Value *Flag = nullptr;
  Constant *Result = nullptr;
  /// The flag that the static functions which it calls set.
  Value *FlagOfCallees = nullptr;
  /// Unfinished blocks that are entered when a callee has stopped.
  SmallVector<std::pair<BasicBlock *, DebugLoc>> Passing = {};
};

class StopExpander {
public:
  StopExpander(Module &M, ExpansionContext &Context) : M(M), Context(Context) {}
  void run();

private:
  SmallSetVector<Function *, 8> findStopping() const;
  bool inlineUnbalancedCallees(Function &F);
  void separateUses(Function &F);
  Function *adaptDefinition(Function &F, Report How);
  Value *getFlagOfCallees(Function &F);
  void leaveIf(IRBuilderBase &B, Value *Condition);
  void passFlag(CallInst &Call, Function &Callee);
  void passFlagInContext(CallInst &Call, const CallbackSignature &Signature);
  void testForMark(CallInst &Call, Function &Callee);
  void finish(Function &F);

  Module &M;
  ExpansionContext &Context;
  std::optional<StopRecord> Record;
  DenseMap<Function *, Exits> ExitsOf;
  DenseMap<CallInst *, ConstantInt *> Places;
};
} // namespace

/// How the function in \p U reports to that use.
static Report getReport(const Use &U) {
  const auto &F = cast<Function>(*U.get());
  const auto *Call = dyn_cast<CallInst>(U.getUser());
  if (!Call)
    return {};
  if (Call->isCallee(&U)) {
    if (!Call->getCalledFunction() || Call->isMustTailCall() || F.isVarArg())
      return {};
    if (F.hasLocalLinkage())
      return {Report::Flag};
    Type *Result = F.getReturnType();
    bool IsScalar = Result->isVoidTy() || Result->isIntOrPtrTy() ||
                    Result->isFloatingPointTy();
    return {IsScalar && countRegisters(Result, F.getDataLayout()) <= 1 &&
                    !isProgramSection(F.getSection())
                ? Report::Mark
                : Report::Nobody};
  }
  std::optional<CallbackSignature> Signature = getCallbackSignature(*Call);
  if (Signature && U.getOperandNo() == Signature->Callback &&
      F.hasLocalLinkage())
    return {Report::FlagInContext, Signature->ContextParameter};
  return {};
}

/// The report of \p F, whose uses agree on it if it is static.
static Report getReport(const Function &F) {
  for (const Use &U : F.uses())
    if (Report How = getReport(U); How.Way != Report::Nobody)
      return How;
  return {};
}

SmallSetVector<Function *, 8> StopExpander::findStopping() const {
  SmallSetVector<Function *, 8> Found;
  for (CallBase *Call : getDirectCalls(*getStopPlaceholder(M)))
    Found.insert(Call->getFunction());
  for (unsigned I = 0; I != Found.size(); ++I)
    for (Use &U : Found[I]->uses())
      if (getReport(U).Way != Report::Nobody)
        Found.insert(cast<Instruction>(U.getUser())->getFunction());
  // The order of a list of uses is an accident; that of the module is not.
  return {from_range,
          make_filter_range(make_pointer_range(M),
                            [&](Function *F) { return Found.contains(F); })};
}

/// Whether \p Call may acquire for its caller, or release what that holds.
static bool isUnbalanced(CallInst &Call, DenseMap<Function *, bool> &Known) {
  Function *F = Call.getCalledFunction();
  if (!F || !F->hasLocalLinkage())
    return false;
  if (auto [It, IsNew] = Known.try_emplace(F, false); !IsNew)
    return It->second;
  bool Found = !HeldResources(*F).isBalanced() ||
               !findInstructions<CallInst>(*F, [&](CallInst &Inner) {
                  return isUnbalanced(Inner, Known);
                }).empty();
  return Known[F] = Found;
}

/// Brings each acquisition into one function with its release.
bool StopExpander::inlineUnbalancedCallees(Function &F) {
  DenseMap<Function *, bool> Known;
  bool Changed = false;
  for (CallInst *Call : findInstructions<CallInst>(
           F, [&](CallInst &Call) { return isUnbalanced(Call, Known); }))
    Changed |= Context.inlineCall(*Call);
  if (Changed)
    Context.simplify(F);
  return Changed;
}

/// Gives each kind of use of the static function \p F a copy of its own.
void StopExpander::separateUses(Function &F) {
  F.removeDeadConstantUsers();
  // Uses that expect no report keep the original.
  while (!all_equal(map_range(F.uses(), [](Use &U) { return getReport(U); }))) {
    Report How = getReport(F);
    F.replaceUsesWithIf(copyFunction(F),
                        [&](Use &U) { return getReport(U) == How; });
  }
}

/// The verifier follows a call of a hidden function, and would see the mark
/// being used.
static void callStaticCopyIfHidden(Function &F) {
  if (!F.hasHiddenVisibility() || !F.isStrongDefinitionForLinker() ||
      getReport(F).Way != Report::Mark)
    return;
  Function *Copy = copyFunction(F);
  Copy->setLinkage(GlobalValue::InternalLinkage);
  F.replaceUsesWithIf(Copy,
                      [](Use &U) { return getReport(U).Way == Report::Mark; });
}

/// What a program, or a function that the kernel calls later, returns.
static Constant *getFinalResult(Function &F) {
  Type *Ty = F.getReturnType();
  if (!Ty->isIntegerTy())
    return Ty->isVoidTy() ? nullptr : Constant::getNullValue(Ty);
  Refusal Result = getRefusal(F.getSection());
  auto Get = [&](int Value) {
    return ConstantInt::get(Ty, APInt(32, Value, /*isSigned=*/true)
                                    .sextOrTrunc(Ty->getIntegerBitWidth()));
  };
  bool IsObserver =
      Result.OfObserver && findInstructions<ReturnInst>(F, [&](ReturnInst &I) {
                             return I.getOperand(0) != Get(*Result.OfObserver);
                           }).empty();
  return Get(IsObserver ? *Result.OfObserver : Result.Value);
}

static Value *widen(IRBuilderBase &B, Value *V, bool IsSigned) {
  const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
  Type *Bits = B.getIntNTy(DL.getTypeSizeInBits(V->getType()));
  return B.CreateIntCast(B.CreateBitOrPointerCast(V, Bits), B.getInt64Ty(),
                         IsSigned);
}

/// Returns the function that takes the place of \p F, which keeps its uses.
Function *StopExpander::adaptDefinition(Function &F, Report How) {
  IRBuilder<> B(M.getContext());
  // A global function that has no caller here may have one elsewhere.
  if (How.Way == Report::Nobody) {
    F.setAttributes(forgetEffects(M.getContext(), F.getAttributes()));
    bool IsCalledElsewhere = !F.hasLocalLinkage() &&
                             !isProgramSection(F.getSection()) &&
                             F.getReturnType()->isIntegerTy();
    ExitsOf[&F].Result =
        IsCalledElsewhere
            ? B.getInt(
                  APInt(64, StoppedMark)
                      .zextOrTrunc(F.getReturnType()->getIntegerBitWidth()))
            : getFinalResult(F);
    return &F;
  }

  SmallVector<Type *> Types(F.getFunctionType()->params());
  Type *Result = F.getReturnType();
  if (How.Way == Report::Flag)
    Types.push_back(B.getPtrTy());
  else if (How.Way == Report::Mark)
    Result = B.getInt64Ty();
  else if (Types.size() <= How.ContextParameter)
    Types.resize(How.ContextParameter + 1, B.getPtrTy());
  AttributeList Attributes = forgetEffects(M.getContext(), F.getAttributes());
  if (How.Way == Report::FlagInContext) {
    Types[How.ContextParameter] = B.getPtrTy();
    Attributes =
        Attributes.removeParamAttributes(M.getContext(), How.ContextParameter);
  }
  Function *New =
      moveBody(F, FunctionType::get(Result, Types, false), Attributes);
  Exits &Own = ExitsOf[New];
  B.SetInsertPoint(New->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (Argument &Parameter : New->args()) {
    unsigned Index = Parameter.getArgNo();
    Argument *Old = Index < F.arg_size() ? F.getArg(Index) : nullptr;
    Value *Replacement = &Parameter;
    if (!Old ||
        (How.Way == Report::FlagInContext && Index == How.ContextParameter)) {
      markAsAdded(Parameter, "__stopped" + utostr(Index + 1));
      Own.Flag = Own.FlagOfCallees = &Parameter;
      if (Old)
        Replacement = B.CreateAlignedLoad(
            Old->getType(), createAddress(B, &Parameter, ContextOffset),
            Align(8));
    }
    if (Old)
      Old->replaceAllUsesWith(Replacement);
  }

  if (How.Way != Report::Mark) {
    // A callback ends the iteration.
    if (!Result->isVoidTy())
      Own.Result = Result->isIntegerTy() && How.Way == Report::FlagInContext
                       ? ConstantInt::get(Result, 1)
                       : Constant::getNullValue(Result);
    return New;
  }
  Own.Result = B.getInt64(StoppedMark);
  // A hidden function is verified as a static one, whatever BTF says of its
  // result, and a linker compares that with other files' declarations.
  if (F.getReturnType()->isVoidTy() && !F.hasHiddenVisibility())
    New->addFnAttr(ChangedResult);
  for (BasicBlock &Block : *New)
    if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator())) {
      B.SetInsertPoint(Return);
      Value *Given = Return->getReturnValue();
      B.CreateRet(Given ? widen(B, Given, F.hasRetAttribute(Attribute::SExt))
                        : B.getInt64(0));
      Return->eraseFromParent();
    }
  return New;
}

Value *StopExpander::getFlagOfCallees(Function &F) {
  Value *&Flag = ExitsOf[&F].FlagOfCallees;
  if (!Flag) {
    IRBuilder<> B(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Flag = createStackSlot(B, 8, Align(8), "stopped");
    B.CreateStore(B.getInt64(0), Flag);
  }
  return Flag;
}

void StopExpander::leaveIf(IRBuilderBase &B, Value *Condition) {
  Function *F = B.GetInsertBlock()->getParent();
  auto *Leave = BasicBlock::Create(M.getContext(), "stopped", F);
  IRBuilder<>(Leave).CreateUnreachable();
  ExitsOf[F].Passing.emplace_back(Leave, B.getCurrentDebugLocation());
  BasicBlock *Rest = splitBlockAt(B, "running");
  B.CreateCondBr(Condition, Leave, Rest);
  moveToStart(B, Rest);
}

static Value *isSet(IRBuilderBase &B, Value *Flag) {
  return B.CreateIsNotNull(B.CreateLoad(B.getInt64Ty(), Flag));
}

void StopExpander::passFlag(CallInst &Call, Function &Callee) {
  SmallVector<Value *> Arguments(Call.args());
  Arguments.push_back(getFlagOfCallees(*Call.getFunction()));
  CallInst *New =
      createCallLike(Call, Callee, Arguments,
                     forgetEffects(M.getContext(), Call.getAttributes()));
  IRBuilder<> B(&Call);
  leaveIf(B, isSet(B, Arguments.back()));
  replaceInstruction(Call, New);
}

void StopExpander::passFlagInContext(CallInst &Call,
                                     const CallbackSignature &Signature) {
  IRBuilder<> B(&Call);
  Value *Given = Call.getArgOperand(Signature.Context);
  Value *Both = createStackSlot(B, ContextOffset + 8, Align(8), "context");
  B.CreateLifetimeStart(Both);
  B.CreateStore(B.getInt64(0), Both);
  B.CreateAlignedStore(Given, createAddress(B, Both, ContextOffset), Align(8));
  Call.setArgOperand(Signature.Context,
                     B.CreateBitOrPointerCast(Both, Given->getType()));
  Call.setAttributes(Call.getAttributes().removeParamAttributes(
      M.getContext(), Signature.Context));
  Call.setTailCall(false);
  B.SetInsertPoint(std::next(Call.getIterator()));
  Value *HasStopped = isSet(B, Both);
  B.CreateLifetimeEnd(Both);
  leaveIf(B, HasStopped);
}

void StopExpander::testForMark(CallInst &Call, Function &Callee) {
  CallInst *New =
      createCallLike(Call, Callee, SmallVector<Value *>(Call.args()),
                     forgetEffects(M.getContext(), Call.getAttributes()));
  IRBuilder<> B(&Call);
  Type *Ty = Call.getType();
  unsigned Bits = Ty->isVoidTy() ? 0 : M.getDataLayout().getTypeSizeInBits(Ty);
  Value *HasStopped = B.CreateICmpEQ(New, B.getInt64(StoppedMark));
  // A 64-bit number may equal the mark by chance.
  if (Bits == 64)
    HasStopped = B.CreateAnd(HasStopped, Record->emitHasStopped(B));
  leaveIf(B, HasStopped);
  Value *Result =
      Bits ? B.CreateBitOrPointerCast(B.CreateTrunc(New, B.getIntNTy(Bits)), Ty)
           : nullptr;
  // The optimiser may have dropped a check that the repairs must restore.
  if (std::optional<ConstantRange> Range = Call.getRange()) {
    B.CreateAssumption(
        B.CreateICmpSGE(Result, B.getInt(Range->getSignedMin())));
    B.CreateAssumption(
        B.CreateICmpSLE(Result, B.getInt(Range->getSignedMax())));
  }
  replaceInstruction(Call, Result);
}

void StopExpander::finish(Function &F) {
  HeldResources Held(F);
  Held.track();
  const Exits &Own = ExitsOf[&F];
  IRBuilder<> B(M.getContext());
  if (DISubprogram *Scope = F.getSubprogram())
    B.SetCurrentDebugLocation(DILocation::get(M.getContext(), 0, 0, Scope));

  auto *Recording = BasicBlock::Create(M.getContext(), "record", &F);
  auto *Leaving = BasicBlock::Create(M.getContext(), "leave", &F);
  B.SetInsertPoint(Recording);
  PHINode *Place = B.CreatePHI(B.getInt64Ty(), 2);
  Record->emitUpdate(B, Place);
  B.CreateBr(Leaving);
  B.SetInsertPoint(Leaving);
  if (Own.Flag)
    B.CreateStore(B.getInt64(1), Own.Flag);
  B.CreateRet(Own.Result);

  auto Leave = [&](BasicBlock *From, DebugLoc Location, BasicBlock *To) {
    From->getTerminator()->eraseFromParent();
    B.SetInsertPoint(From);
    B.SetCurrentDebugLocation(std::move(Location));
    Held.emitReleases(B);
    B.CreateBr(To);
  };
  for (auto &[Block, Location] : Own.Passing)
    Leave(Block, Location, Leaving);
  for (CallInst *Call : findInstructions<CallInst>(
           F, [&](CallInst &Call) { return Places.contains(&Call); })) {
    Leave(Call->getParent(), Call->getDebugLoc(), Recording);
    Place->addIncoming(Places.lookup(Call), B.GetInsertBlock());
    Places.erase(Call);
    Call->eraseFromParent();
  }
  Context.simplify(F);
}

void StopExpander::run() {
  for (Function *F : findStopping())
    callStaticCopyIfHidden(*F);
  for (unsigned Depth = 0; Depth != MaxCallFrames; ++Depth)
    if (!count_if(findStopping(),
                  [&](Function *F) { return inlineUnbalancedCallees(*F); }))
      break;
  for (Function &F : make_early_inc_range(M))
    if (F.hasLocalLinkage() && F.use_empty() && !F.hasSection() &&
        !HeldResources(F).isBalanced())
      Context.erase(F);
  for (Function *F : findStopping())
    if (F->hasLocalLinkage())
      separateUses(*F);
  if (getStopPlaceholder(M)->use_empty())
    return;

  Record.emplace(M);
  for (CallBase *Call : getDirectCalls(*getStopPlaceholder(M)))
    Places[cast<CallInst>(Call)] = Record->encode(cast<CallInst>(*Call));
  SmallVector<std::pair<Function *, Function *>> Replacements;
  for (Function *F : findStopping())
    Replacements.emplace_back(F, adaptDefinition(*F, getReport(*F)));
  for (auto [Old, New] : Replacements) {
    if (Old == New)
      continue;
    for (Use *U : to_vector(make_pointer_range(Old->uses()))) {
      auto *Call = dyn_cast<CallInst>(U->getUser());
      if (auto Way = getReport(*U).Way; Way == Report::Flag)
        passFlag(*Call, *New);
      else if (Way == Report::Mark)
        testForMark(*Call, *New);
      else if (Way == Report::FlagInContext)
        passFlagInContext(*Call, *getCallbackSignature(*Call));
    }
    Old->replaceAllUsesWith(New);
    Context.erase(*Old);
  }
  for (Function *F : make_second_range(Replacements))
    finish(*F);
}

bool bpf::expandStops(Module &M, ExpansionContext &Context) {
  Function *Placeholder = getStopPlaceholder(M);
  if (!Placeholder)
    return false;
  StopExpander(M, Context).run();
  Context.erase(*Placeholder);
  // A flag may be the sixth argument.
  expandSignatures(M, Context);
  return true;
}
