//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each round gives every rejected program a remedy for its fault, on top of
// those that it has. A round compiles only these programs. At the end, the
// whole module is compiled with the remedies that did best for each.
//
//===----------------------------------------------------------------------===//

#include "Check/Retries.h"
#include "Check/Source.h"
#include "Recover/Memo.h"
#include "Support/Options.h"
#include "Support/Remedies.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Debug.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include <set>

#define DEBUG_TYPE "bpf-retry"

STATISTIC(NumRounds, "Rounds of compiling rejected programs again");
STATISTIC(NumCured, "Programs that more kernels accept with remedies");

using namespace llvm;
using namespace llvm::bpf;
using model::Fault;

// Only its name is left, for the command lines that have it.
static cl::opt<unsigned> LargeModule("bpf-large-module", cl::ReallyHidden);

/// These only steer the verifier's walk. Each is tried alone, since it may harm
/// as well as help.
static constexpr Remedy Layouts = Remedy::SearchLonger | Remedy::IgnoreValues,
                        Gambles = Layouts | Remedy::KeepOr;

/// A walk of more steps than this is worth the trial of other layouts.
static constexpr unsigned SlowWalk = MaxInstructions / 100;

/// Whether \p After is enough of a gain, on every kernel, for its code.
static bool isFaster(const Finding &After, const Finding &Before) {
  return !After.isLarge() && After.countRefusals() == Before.countRefusals() &&
         After.MostProcessed < Before.MostProcessed / 8 * 7 &&
         After.Processed <= Before.Processed &&
         After.Code.Code.size() <= Before.Code.Code.size() * 17 / 16;
}

/// What may help against a fault, the cheapest first.
static SmallVector<Remedy> getRemedies(const Finding &Found, const Rejection &R,
                                       Remedy Current) {
  const model::Verdict &Why = R.Why;
  Remedy Checks = Remedy::Inline | Remedy::CheckAccesses;
  Remedy Counts = Checks | Remedy::CountRounds,
         Outer = Counts | Remedy::OuterCallbacks,
         Inner = Outer | Remedy::InnerCallbacks;
  Remedy NoFrames =
      R.Kernel.has(Capability::MayGoto) && any(Current & Remedy::OuterCallbacks)
          ? Remedy::MayGoto
          : Remedy::None;
  // It probably loads with its loader's settings, and the attempts would be
  // slow. But settings seldom shorten a walk.
  if (Why.NeedsOtherSettings && Found.isLarge() &&
      Why.Kind != Fault::TooComplex)
    return {Why.Kind == Fault::TooManyBranches ? Remedy::ShortArmsFirst
                                               : Remedy::None};
  if (Why.Culprit.has(model::Value::Argument))
    return {Checks, Checks | Remedy::InlineGlobals};
  switch (Why.Kind) {
  case Fault::TooManyBranches:
    return {Remedy::ShortArmsFirst,        Counts,  Outer, Inner,
            Inner | Remedy::ForgetAtJoins, NoFrames};
  case Fault::TooComplex:
  case Fault::EndlessLoop:
    return {any(Current & ~Gambles) ? Remedy::None : Remedy::IgnoreValues,
            R.Kernel.has(Capability::SharedHalves) ||
                    any(Current & Remedy::CountRounds)
                ? Remedy::None
                : Remedy::KeepOr,
            hasCallbacks(Found.Code) ? Remedy::ForgetCallbackState
                                     : Remedy::None,
            Checks,
            Counts,
            Outer,
            Inner,
            Inner | Remedy::ForgetAtJoins,
            NoFrames};
  case Fault::MisjudgedCallback:
    return {Remedy::ForgetCallbackState, Outer,
            any(Current & Remedy::OuterCallbacks) ? Remedy::MayGoto
                                                  : Remedy::None};
  case Fault::NotAPointer:
  case Fault::PacketBounds:
  case Fault::PacketOffset:
  case Fault::PointerArithmetic:
  case Fault::UnboundedOffset:
  case Fault::MemoryBounds:
  case Fault::StackBounds:
  case Fault::SpecialField:
  case Fault::Misaligned:
  case Fault::BadSize:
    // A loop that the verifier walks once too often runs out of its object.
    return {Checks, Outer, Checks | Remedy::InlineGlobals,
            checksAtRunTime() ? NoFrames : Remedy::None};
  case Fault::UnsetStack:
    return {Remedy::Inline | Remedy::ClearArrays};
  case Fault::NullPointer:
    // The optimizer drops a context that only a global function's type needs.
    if (!Why.Callers.empty() && Found.Code.References.contains(*Why.At))
      return {checksAtRunTime() ? Checks : Remedy::Inline};

    return {checksAtRunTime() || Found.Processed ? Checks : Remedy::None};
  case Fault::BadResult:
    return {Checks | Remedy::CheckResult};
  case Fault::StackDepth:
    return {Remedy::ComputeLate, Remedy::Inline,
            Remedy::Inline | Remedy::InlineGlobals, NoFrames};
  case Fault::ContextAccess:
  case Fault::MixedPointers:
    // A function may have been given a field's address.
    return {Why.Callers.empty() ? Remedy::None : Remedy::Inline};
  case Fault::Lock:
  case Fault::CallDepth:
  case Fault::StackEscape:
  case Fault::GlobalSignature:
    return {Remedy::Inline, Remedy::Inline | Remedy::InlineGlobals};
  default:
    return {};
  }
}

namespace {
/// Less is better: fewer kernels lost, then older ones, then a shorter walk.
struct Outcome {
  Outcome() = default;
  explicit Outcome(const Finding &F)
      : Refusals(F.countRefusals()),
        NewestLost(F.Rejections.empty() ? OldestKernel
                                        : F.Rejections[0].Kernel),
        Processed(F.MostProcessed) {}
  bool operator<(const Outcome &Other) const {
    return std::tie(Refusals, NewestLost, Processed) <
           std::tie(Other.Refusals, Other.NewestLost, Other.Processed);
  }

  size_t Refusals = SIZE_MAX;
  KernelVersion NewestLost = NewestKernel;
  unsigned Processed = 0;
};

struct Patient {
  StringRef Name;
  /// Without remedies.
  const Finding *First = nullptr;
  Remedy Current = Remedy::None, Best = Remedy::None;
  Outcome BestOutcome = {};
  bool MayGamble = false;
  std::set<Remedy> Tried = {};
  bool IsInTreatment = true;

  /// Notes how the current remedies did, and chooses the next.
  void review(const Finding *Found);
};

class Retries {
public:
  Retries(MemoryBufferRef Bitcode, Compiler Compile, Insights &Learnt)
      : Bitcode(Bitcode), Compile(Compile), Learnt(Learnt) {}
  /// Leaves the patients that a remedy has helped.
  void treat();
  /// Returns the functions that the patients use.
  SmallPtrSet<Function *, 8> prescribeIn(Module &M, bool IsTrial) const;
  std::optional<Attempt> compile(bool IsTrial);

  std::vector<Patient> Patients;

private:
  MemoryBufferRef Bitcode;
  Compiler Compile;
  Insights &Learnt;
  ProofMemo Proofs;
};

/// The first compilation has said all that there is to say.
struct Silence : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &) override { return true; }
};
} // namespace

/// A kernel that would run the program wrongly is worse than one that refuses.
static bool losesKernel(const Finding &After, const Finding &Before) {
  return any_of(After.Rejections, [&](const Rejection &New) {
    return none_of(Before.Rejections, [&](const Rejection &Old) {
      return Old.Kernel == New.Kernel &&
             (New.Why.Kind != Fault::MisjudgedCallback ||
              Old.Why.Kind == Fault::MisjudgedCallback);
    });
  });
}

void Patient::review(const Finding *Found) {
  IsInTreatment = false;
  if (!Found) {
    // The record for a callback may have made a frame too large.
    IsInTreatment = any(Current & Remedy::OuterCallbacks) &&
                    !any(Current & Remedy::MayGoto);
    Current |= Remedy::MayGoto;
    return;
  }
  LLVM_DEBUG({
    dbgs() << Name << " with remedies " << to_underlying(Current) << ":\n";
    for (const Rejection &R : Found->Rejections)
      dbgs() << "  " << R.Kernel.str() << ": " << R.Why.getSentence() << '\n';
  });
  if (Outcome Now(*Found);
      (any(Best) ? Now < BestOutcome
                 : Now.Refusals < BestOutcome.Refusals ||
                       (any(Current & Gambles) && isFaster(*Found, *First))) &&
      !losesKernel(*Found, *First)) {
    BestOutcome = Now;
    Best = Current;
  }
  Tried.insert(Current);
  // A program that was only slow needs no cure for a layout that failed.
  ArrayRef<Rejection> ToCure = Found->Rejections;
  if (First->Rejections.empty())
    ToCure = {};
  for (const Rejection &R : ToCure)
    for (Remedy More : getRemedies(*Found, R, Current))
      if (Remedy Next = (Current & ~Gambles) | More; !Tried.count(Next)) {
        Current = Next;
        IsInTreatment = true;
        return;
      }
  // A long walk is a slow load, and leaves no room for the model's error.
  if (Found->MostProcessed > MaxInstructions / 50 &&
      any(Current & Remedy::OuterCallbacks)) {
    Current |= Remedy::InnerCallbacks | Remedy::ForgetAtJoins;
    IsInTreatment = !Tried.count(Current);
  }
  if (IsInTreatment || !MayGamble || BestOutcome.Processed <= SlowWalk)
    return;
  for (Remedy Layout : {Remedy::SearchLonger, Remedy::IgnoreValues})
    if (Current = (Best & ~Layouts) | Layout; !Tried.count(Current)) {
      IsInTreatment = true;
      return;
    }
}

/// \p Root, and the functions that it calls or takes the address of.
static SmallPtrSet<Function *, 8> findUsed(Function &Root) {
  SmallPtrSet<Function *, 8> Used;
  SmallPtrSet<Constant *, 32> Seen = {&Root};
  for (SmallVector<Constant *> Pending = {&Root}; !Pending.empty();) {
    auto AddOperands = [&](User &U) {
      for (Value *Operand : U.operands())
        if (auto *C = dyn_cast<Constant>(Operand); C && Seen.insert(C).second)
          Pending.push_back(C);
    };
    Constant *C = Pending.pop_back_val();
    auto *F = dyn_cast<Function>(C);
    if (!F) {
      AddOperands(*C);
      continue;
    }
    cantFail(F->materialize());
    Used.insert(F);
    for (BasicBlock &BB : *F)
      for (Instruction &I : BB)
        AddOperands(I);
  }
  return Used;
}

SmallPtrSet<Function *, 8> Retries::prescribeIn(Module &M, bool IsTrial) const {
  SmallPtrSet<Function *, 8> Wanted;
  for (const Patient &P : Patients)
    if (Function *Root = M.getFunction(P.Name);
        Root && (P.IsInTreatment || !IsTrial))
      for (Function *F : findUsed(*Root)) {
        prescribe(*F, IsTrial ? P.Current : P.Best, Root->getSection());
        Wanted.insert(F);
      }
  return Wanted;
}

std::optional<Attempt> Retries::compile(bool IsTrial) {
  LLVMContext Ctx;
  Ctx.setDiagnosticHandler(std::make_unique<Silence>());
  std::unique_ptr<Module> M = cantFail(getLazyBitcodeModule(Bitcode, Ctx));
  SmallPtrSet<Function *, 8> Wanted = prescribeIn(*M, IsTrial);
  if (IsTrial)
    for (Function &F : *M)
      if (!Wanted.contains(&F) && !F.isDeclaration())
        F.deleteBody();
  cantFail(M->materializeAll());
  Proofs.giveTo(*M);
  std::optional<Attempt> Result = Compile(*M, IsTrial);
  Proofs.takeFrom(*M);
  for (const Patient &P : Patients)
    if (const Function *Root = M->getFunction(P.Name); Root && isProved(*Root))
      Learnt.Proved.insert(P.Name);
  return Result;
}

/// A function may serve programs that loaded as it was.
static bool isBetter(const Examination &Last, const Examination &First) {
  bool Gains = false;
  for (const Finding &Before : First.getFindings()) {
    const Finding *After = Last.find(Before.Code.Name);
    if (!After || losesKernel(*After, Before))
      return false;
    bool IsCured = After->countRefusals() < Before.countRefusals();
    NumCured += IsCured;
    Gains |= IsCured || isFaster(*After, Before);
  }
  return Gains;
}

void Retries::treat() {
  while (any_of(Patients, [](const Patient &P) { return P.IsInTreatment; })) {
    ++NumRounds;
    std::optional<Attempt> Trial = compile(/*IsTrial=*/true);
    for (Patient &P : Patients) {
      if (!P.IsInTreatment)
        continue;
      if (any(P.Current & Remedy::CheckAccesses))
        Learnt.Doubted.insert(P.Name);
      if (Trial && P.Current == (Remedy::Inline | Remedy::CheckAccesses))
        Learnt.Guarded[P.Name] = Trial->Findings;
      P.review(Trial ? Trial->Findings->find(P.Name) : nullptr);
    }
  }
  erase_if(Patients, [](const Patient &P) { return P.Best == Remedy::None; });
}

/// A better layout takes a second compilation of the whole module. And only the
/// newest kernel has been asked about a large program.
static bool isSmall(const Examination &Object) {
  constexpr size_t MostSlots = 2000;
  size_t Slots = 0;
  for (const Finding &F : Object.getFindings())
    if (Slots += F.Code.Code.size(); F.isLarge() || Slots > MostSlots)
      return false;
  return true;
}

void bpf::retry(MemoryBufferRef Bitcode, Attempt &Best, Compiler Compile,
                Insights &Learnt) {
  Retries Ward(Bitcode, Compile, Learnt);
  bool MayGamble = isSmall(*Best.Findings);
  for (const Finding &F : Best.Findings->getFindings())
    if (!F.Rejections.empty() || F.MostProcessed > SlowWalk) {
      Ward.Patients.push_back(
          {F.Code.Name, &F, Remedy::None, Remedy::None, Outcome(F), MayGamble});
      Ward.Patients.back().review(&F);
    }
  Ward.treat();
  if (Ward.Patients.empty())
    return;
  if (std::optional<Attempt> Last = Ward.compile(/*IsTrial=*/false);
      Last && isBetter(*Last->Findings, *Best.Findings))
    Best = std::move(*Last);
}

void bpf::retryFromSource(const Source &Kept, TargetMachine &TM, Attempt &Best,
                          Compiler Compile, const Insights &Learnt) {
  StringSet<> Uncured;
  // Most cures of loops are lost on a kernel without callbacks anyway.
  for (const Finding &F : Best.Findings->getFindings())
    if (Learnt.Doubted.contains(F.Code.Name) &&
        any_of(F.Rejections, [](const Rejection &R) {
          return R.Kernel.has(Capability::LoopHelper);
        }))
      Uncured.insert(F.Code.Name);
  if (Uncured.empty())
    return;
  LLVM_DEBUG(dbgs() << "Again from the source\n");
  LLVMContext Ctx;
  Ctx.setDiagnosticHandler(std::make_unique<Silence>());
  std::unique_ptr<Module> M = Kept.optimizeSparing(Uncured, TM, Ctx);
  if (!M)
    return;
  SmallString<0> Bitcode;
  raw_svector_ostream OS(Bitcode);
  WriteBitcodeToFile(*M, OS);
  std::optional<Attempt> Plain = Compile(*M, /*IsTrial=*/false);
  if (!Plain)
    return;
  Insights Unused;
  retry({Bitcode, M->getModuleIdentifier()}, *Plain, Compile, Unused);
  // What only an older kernel lets pass is a bug, whose warning must stay.
  auto SlipsThrough = [&](const Finding &Before) {
    const Finding *After = Plain->Findings->find(Before.Code.Name);
    return Before.IsRejectedByAll && After && !After->IsRejectedByAll &&
           !After->Rejections.empty() &&
           After->Rejections[0].Kernel == NewestKernel;
  };
  if (none_of(Best.Findings->getFindings(), SlipsThrough) &&
      isBetter(*Plain->Findings, *Best.Findings))
    Best = std::move(*Plain);
}
