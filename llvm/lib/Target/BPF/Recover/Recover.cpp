//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// By default a check is added only where the prover shows that it cannot fail,
// and a loop becomes a callback only if it is shown to end. So an unsafe
// program stays rejected.
//
//===----------------------------------------------------------------------===//

#include "Recover/Recover.h"
#include "CORE/Relocation.h"
#include "Expand/Expansions.h"
#include "Expand/Queries.h"
#include "Kernel/Limits.h"
#include "Recover/Arrays.h"
#include "Recover/CallbackState.h"
#include "Recover/Disguises.h"
#include "Recover/Guards.h"
#include "Recover/Inlining.h"
#include "Recover/Lookups.h"
#include "Recover/Loops.h"
#include "Recover/Memo.h"
#include "Recover/Records.h"
#include "Recover/Types.h"
#include "Recover/Unmerge.h"
#include "Support/Options.h"
#include "Support/Remedies.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::bpf;

/// Tries it on a copy, since it takes a proof.
static bool canSplitRecords(Function &F, const std::optional<ProgramKind> &Kind,
                            ExpansionContext &Context) {
  ValueToValueMapTy Copies;
  Function *Copy = CloneFunction(&F, Copies);
  SmallVector<std::pair<WeakVH, unsigned>> Unchecked;
  for (Use *U : splitRecords(*Copy))
    Unchecked.push_back({U->getUser(), U->getOperandNo()});
  bool IsSafe = !Unchecked.empty();
  if (IsSafe) {
    Context.simplify(*Copy);
    SplitPointers Pointers = splitPointers(*Copy, Kind);
    prove::Proofs Known = proveOnce(*Copy, F.getName(), Pointers.Claims);
    DenseSet<const Use *> Guarded;
    for (auto [A, Proof] : zip_equal(Pointers.Claims.Accesses, Known.Accesses))
      if (Proof.IsSafe && !A.IsOnlyAddress)
        Guarded.insert(A.Pointer);
    IsSafe = all_of(Unchecked, [&](const auto &Operand) {
      return !Operand.first ||
             Guarded.contains(
                 &cast<User>(Operand.first)->getOperandUse(Operand.second));
    });
  }
  Context.erase(*Copy);
  return IsSafe;
}

static void forgetAtJoins(Function &F) {
  for (Instruction &I : instructions(F))
    if ((isa<PHINode>(I) ||
         (isa<SelectInst>(I) && !all_of(I.users(), IsaPred<SelectInst>))) &&
        !mayBeFlag(I) && none_of(I.users(), IsaPred<ReturnInst>))
      forgetAfterDefinition(I);
}

/// A verifier that has been made to forget gets there, and wants to see what is
/// held released.
static void stopAtDeadEnds(Function &F) {
  for (auto *End : findInstructions<UnreachableInst>(F, [](Instruction &I) {
         return !isa_and_nonnull<CallBase>(I.getPrevNode());
       })) {
    IRBuilder<> B(End);
    B.CreateBr(createStop(B, StopReason::Unreachable));
    End->eraseFromParent();
  }
}

static void recover(Function &F, ExpansionContext &Context) {
  std::optional<ProgramKind> Kind = getProgramKind(getSectionOfProgram(F));
  removeUnreachableBlocks(F);
  for (BasicBlock &BB : F)
    EliminateDuplicatePHINodes(&BB);
  reloadRelocations(F);
  restoreTypes(F);
  Context.run(ADCEPass(), F);
  unmergeAccesses(F);
  guardSureLookups(F, Context.analyze<AAManager>(F));
  if (canSplitRecords(F, Kind, Context)) {
    splitRecords(F);
    Context.simplify(F);
  }
  SplitPointers Pointers = splitPointers(F, Kind);
  prove::Proofs Known = proveOnce(F, F.getName(), Pointers.Claims);
  for (auto [Offset, Extent] : Pointers.Claims.Offsets)
    if (isa_and_nonnull<PHINode, SelectInst>(Extent))
      markAsExtent(Extent);
  if (!Pointers.Claims.HasOtherAccesses &&
      all_of(
          zip_equal(Pointers.Claims.Accesses, Known.Accesses), [](auto Pair) {
            return std::get<0>(Pair).IsOnlyAddress || std::get<1>(Pair).IsSafe;
          }))
    noteProved(F);
  guardAccesses(F, Pointers, Known, checksAtRunTime());
  if (Kind && F.hasSection() && needs(F, Remedy::CheckResult))
    guardResult(F, *Kind, Known, checksAtRunTime());
  Context.run(ADCEPass(), F);
  if (needs(F, Remedy::ClearArrays))
    clearArrays(F);
  else
    touchBuffers(F);
  boundQuotients(F);
  if (needs(F, Remedy::CountRounds | Remedy::OuterCallbacks))
    stopAtDeadEnds(F);
  SmallVector<Function *> Parts = {&F};
  if (needs(F, Remedy::MayGoto))
    addMayGotos(F, Known);
  // Those loops are left for which `may_goto` has too few rounds.
  if (needs(F, Remedy::OuterCallbacks | Remedy::InnerCallbacks) &&
      !(needs(F, Remedy::MayGoto) && checksAtRunTime()))
    makeCallbacks(F, Known, getPrescription(F), Parts);
  for (Function *Part : Parts) {
    if (needs(F, Remedy::ForgetAtJoins))
      forgetAtJoins(*Part);
    if (needs(F, Remedy::CountRounds))
      countRounds(*Part, Known);
  }
}

PreservedAnalyses RecoverPass::run(Module &M, ModuleAnalysisManager &MAM) {
  constexpr Remedy AnyInlining =
      Remedy::Inline | Remedy::InlineGlobals | Remedy::InlineUnfitGlobals;
  ExpansionContext Context(
      TM, MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager());
  SmallVector<WeakVH> Patients;
  for (Function &F : M)
    if (!F.isDeclaration() &&
        needs(F,
              AnyInlining | Remedy::ForgetCallbackState | Remedy::ClearArrays))
      Patients.push_back(&F);
  if (Patients.empty())
    return PreservedAnalyses::all();
  // The remedies know only variables of a fixed size.
  expandVariableArrays(M, Context);

  // A static function that is only called is dealt with in its callers.
  auto Visit = [&](function_ref<void(Function &)> Step) {
    for (Value *V : Patients)
      if (auto *F = cast_or_null<Function>(V);
          F && (!F->hasLocalLinkage() || F->hasAddressTaken()))
        Step(*F);
  };
  Visit([&](Function &F) {
    if (needs(F, AnyInlining))
      inlineCallees(F, getPrescription(F), Context);
  });
  for (unsigned Depth = 0; Depth < MaxCallFrames; ++Depth)
    for (Value *V : Patients)
      if (V)
        Context.eraseIfUnused(*cast<Function>(V));
  for (Value *V : Patients)
    if (V && needs(*cast<Function>(V), Remedy::ForgetCallbackState))
      forgetCallbackState(*cast<Function>(V));
  Visit([&](Function &F) {
    if (needs(F, Remedy::CheckAccesses))
      recover(F, Context);
  });
  for (Value *V : Patients)
    if (auto *F = cast_or_null<Function>(V); F &&
                                             needs(*F, Remedy::ClearArrays) &&
                                             !needs(*F, Remedy::CheckAccesses))
      clearArrays(*F);
  return PreservedAnalyses::none();
}
