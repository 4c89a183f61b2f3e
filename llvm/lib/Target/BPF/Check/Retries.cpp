//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each round gives every rejected program a remedy for its fault, on top of
// those that it has. A round compiles only these programs. At the end, the
// whole module is compiled with the remedies that did best for each. If that
// harms a program, it is compiled again without any in that one's functions.
//
//===----------------------------------------------------------------------===//

#include "Check/Retries.h"
#include "Check/Patient.h"
#include "Check/Source.h"
#include "Expand/Functions.h"
#include "Kernel/Contexts.h"
#include "Kernel/Symbols.h"
#include "Recover/Memo.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Debug.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#define DEBUG_TYPE "bpf-retry"

STATISTIC(NumRounds, "Rounds of compiling rejected programs again");
STATISTIC(NumCured, "Programs that more kernels accept with remedies");

using namespace llvm;
using namespace llvm::bpf;

// Only its name is left, for the command lines that have it.
static cl::opt<unsigned> LargeModule("bpf-large-module", cl::ReallyHidden);

namespace {
class Retries {
public:
  Retries(MemoryBufferRef Bitcode, Compiler Compile, Insights &Learnt)
      : Bitcode(Bitcode), Compile(Compile), Learnt(Learnt) {}
  /// Leaves the patients that a remedy has helped.
  void treat();
  /// A trial has only the programs of \p Group.
  std::optional<Attempt> compile(ArrayRef<Patient *> Group, bool IsTrial);
  /// Returns whether \p Last harms a program that was not yet spared.
  bool spareHarmed(const Examination &Last, const Examination &First);

  std::vector<Patient> Patients;

private:
  /// Returns the functions that \p Group uses.
  SmallPtrSet<Function *, 8> prescribeIn(Module &M, ArrayRef<Patient *> Group,
                                         bool IsTrial) const;
  void runTrial(ArrayRef<Patient *> Group);

  MemoryBufferRef Bitcode;
  Compiler Compile;
  Insights &Learnt;
  ProofMemo Proofs;
  /// The programs whose functions get no remedy.
  StringSet<> Spared;
};

/// The first compilation has said all that there is to say.
struct Silence : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &) override { return true; }
};
} // namespace

/// \p Roots, and the functions that they call or take the address of.
static SmallPtrSet<Function *, 8> findUsed(ArrayRef<Constant *> Roots) {
  SmallPtrSet<Function *, 8> Used;
  SmallPtrSet<Constant *, 32> Seen(from_range, Roots);
  for (SmallVector<Constant *> Pending(Roots); !Pending.empty();) {
    auto AddOperands = [&](User &U) {
      for (Value *Operand : U.operands())
        if (auto *C = dyn_cast<Constant>(Operand); C && Seen.insert(C).second)
          Pending.push_back(C);
    };
    Constant *C = Pending.pop_back_val();
    auto *F = dyn_cast<Function>(C);
    if (!F) {
      // The programs in a map are verified apart.
      if (!isa<GlobalVariable>(C) || !isMapDefinition(*cast<GlobalVariable>(C)))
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

void bpf::noteUnexamined(Module &M, const StringSet<> &Exempt) {
  SmallVector<Constant *> Roots;
  for (Function &F : M)
    if (!F.isDeclaration() &&
        (F.hasSection() ? Exempt.contains(F.getName()) : F.use_empty()))
      Roots.push_back(&F);
  for (Function *F : findUsed(Roots))
    noteBeyondRemedy(*F);
}

/// The remedies must take a program in "classifier/in" for what the model does.
/// They rewrite accesses to the context, so its declared type must agree.
static StringRef getTellingSection(const model::Program &Code) {
  bool IsToldByContext =
      Code.Kind && !getProgramKind(Code.Section) &&
      !Code.DeclaredContext.empty() &&
      Code.DeclaredContext == getContextName(Code.Kind->Type);
  return IsToldByContext ? getUsualSection(*Code.Kind)
                         : StringRef(Code.Section);
}

SmallPtrSet<Function *, 8>
Retries::prescribeIn(Module &M, ArrayRef<Patient *> Group, bool IsTrial) const {
  SmallVector<Constant *> Roots;
  for (StringRef Name : Spared.keys())
    if (Function *Root = M.getFunction(Name))
      Roots.push_back(Root);
  SmallPtrSet<Function *, 8> Untouched = findUsed(Roots), Wanted;
  for (const Patient &P : make_pointee_range(Group))
    if (Function *Root = M.getFunction(P.Name))
      for (Function *F : findUsed(Root)) {
        if (!Untouched.contains(F))
          prescribe(*F, IsTrial ? P.Current : P.Best,
                    F != Root && F->hasSection()
                        ? getSectionOfProgram(*F)
                        : getTellingSection(P.First->Code));
        Wanted.insert(F);
      }
  return Wanted;
}

std::optional<Attempt> Retries::compile(ArrayRef<Patient *> Group,
                                        bool IsTrial) {
  LLVMContext Ctx;
  Ctx.setDiagnosticHandler(std::make_unique<Silence>());
  std::unique_ptr<Module> M = cantFail(getLazyBitcodeModule(Bitcode, Ctx));
  SmallPtrSet<Function *, 8> Wanted = prescribeIn(*M, Group, IsTrial);
  SmallVector<Function *> Others;
  for (Function &F : *M)
    if (IsTrial && !Wanted.contains(&F) && !F.isDeclaration())
      Others.push_back(&F);
  discardBodies(*M, Others);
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
  bool Cures = false, Hastens = false;
  uint64_t StepsBefore = 0, StepsAfter = 0;
  for (const Finding &Before : First.getFindings()) {
    const Finding *After = Last.find(Before.Code.Name);
    if (!After || losesKernel(*After, Before))
      return false;
    bool IsCured = After->countFaults() < Before.countFaults();
    NumCured += IsCured;
    Cures |= IsCured;
    Hastens |= isFaster(*After, Before);
    StepsBefore += Before.MostProcessed;
    StepsAfter += After->MostProcessed;
  }
  return Cures || (Hastens && StepsAfter < StepsBefore);
}

bool Retries::spareHarmed(const Examination &Last, const Examination &First) {
  bool IsNews = false;
  for (const Finding &Before : First.getFindings())
    if (const Finding *After = Last.find(Before.Code.Name);
        After && losesKernel(*After, Before))
      IsNews |= Spared.insert(Before.Code.Name).second;
  return IsNews && any_of(Patients, [&](const Patient &P) {
           return !Spared.contains(P.Name);
         });
}

void Retries::runTrial(ArrayRef<Patient *> Group) {
  std::optional<Attempt> Trial = compile(Group, /*IsTrial=*/true);
  // An error may be due to one program alone.
  if (!Trial && Group.size() > 1) {
    runTrial(Group.take_front(Group.size() / 2));
    runTrial(Group.drop_front(Group.size() / 2));
    return;
  }
  for (Patient &P : make_pointee_range(Group)) {
    if (any(P.Current & Remedy::CheckAccesses))
      Learnt.Doubted.insert(P.Name);
    if (Trial && P.Current == (Remedy::Inline | Remedy::CheckAccesses))
      Learnt.Guarded[P.Name] = Trial->Findings;
    P.review(Trial ? Trial->Findings->find(P.Name) : nullptr);
    if (P.CurableFrom)
      Learnt.CurableFrom[P.Name] = *P.CurableFrom;
  }
}

void Retries::treat() {
  for (auto Group = to_vector(make_pointer_range(Patients));;) {
    erase_if(Group, [](const Patient *P) { return !P->IsInTreatment; });
    if (Group.empty())
      break;
    ++NumRounds;
    runTrial(Group);
  }
  erase_if(Patients, [](const Patient &P) { return P.Best == Remedy::None; });
}

void bpf::retry(MemoryBufferRef Bitcode, Attempt &Best, Compiler Compile,
                Insights &Learnt) {
  Retries Ward(Bitcode, Compile, Learnt);
  StringSet<> Slow = findSlowPrograms(*Best.Findings);
  for (const Finding &F : Best.Findings->getFindings())
    if (F.hasFaults() || Slow.contains(F.Code.Name)) {
      Ward.Patients.push_back({F.Code.Name, &F, Remedy::None, Remedy::None,
                               Outcome(F),
                               Slow.contains(F.Code.Name) && !F.NumInDoubt});
      Ward.Patients.back().review(&F);
    }
  Ward.treat();
  if (Ward.Patients.empty())
    return;
  std::optional<Attempt> Last;
  do
    Last = Ward.compile(to_vector(make_pointer_range(Ward.Patients)),
                        /*IsTrial=*/false);
  while (Last && Ward.spareHarmed(*Last->Findings, *Best.Findings));
  if (Last && isBetter(*Last->Findings, *Best.Findings))
    Best = std::move(*Last);
}

void bpf::retryFromSource(const Source &Kept, TargetMachine &TM, Attempt &Best,
                          Compiler Compile, const Insights &Learnt) {
  StringSet<> Uncured;
  // Most cures of loops are lost on a kernel without callbacks anyway.
  for (const Finding &F : Best.Findings->getFindings())
    if (Learnt.Doubted.contains(F.Code.Name) &&
        any_of(concat<const Rejection>(F.Rejections, F.Latent),
               [](const Rejection &R) {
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
  auto IsAtRisk = [&](const Finding &Before) {
    const Finding *After = Plain->Findings->find(Before.Code.Name);
    return After && risksNewestKernel(*After, Before);
  };
  if (none_of(Best.Findings->getFindings(), SlipsThrough) &&
      none_of(Best.Findings->getFindings(), IsAtRisk) &&
      isBetter(*Plain->Findings, *Best.Findings))
    Best = std::move(*Plain);
}
