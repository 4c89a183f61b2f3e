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
#include "Support/Remedies.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Debug.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include <set>

#define DEBUG_TYPE "bpf-retry"

STATISTIC(NumRounds, "Rounds of compiling rejected programs again");
STATISTIC(NumCured, "Programs that more kernels accept with remedies");

using namespace llvm;
using namespace llvm::bpf;
using model::Fault;

/// What may help against a fault, the cheapest first.
static SmallVector<Remedy> getRemedies(const model::Verdict &Why) {
  switch (Why.Kind) {
  case Fault::TooManyBranches:
    return {Remedy::ShortArmsFirst};
  default:
    return {};
  }
}

namespace {
struct Patient {
  StringRef Name;
  Remedy Current = Remedy::None, Best = Remedy::None;
  size_t FewestRejections;
  std::set<Remedy> Tried = {};
  bool IsInTreatment = true;

  /// Notes how the current remedies did, and chooses the next.
  void review(const Finding *Found);
};

class Retries {
public:
  Retries(MemoryBufferRef Bitcode, const Examination &First, Compiler Compile)
      : Bitcode(Bitcode), First(First), Compile(Compile) {}

  std::optional<Attempt> run();

private:
  std::optional<Attempt> compile(bool IsTrial);
  bool isBetter(const Examination &Last) const;

  MemoryBufferRef Bitcode;
  const Examination &First;
  Compiler Compile;
  std::vector<Patient> Patients;
};

/// The first compilation has said all that there is to say.
struct Silence : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &) override { return true; }
};
} // namespace

void Patient::review(const Finding *Found) {
  IsInTreatment = false;
  if (!Found)
    return;
  LLVM_DEBUG({
    dbgs() << Name << " with remedies " << to_underlying(Current) << ":\n";
    for (const Rejection &R : Found->Rejections)
      dbgs() << "  " << R.Kernel.str() << ": " << R.Why.getSentence() << '\n';
  });
  if (Found->Rejections.size() < FewestRejections) {
    FewestRejections = Found->Rejections.size();
    Best = Current;
  }
  Tried.insert(Current);
  for (const Rejection &R : Found->Rejections)
    for (Remedy More : getRemedies(R.Why))
      if (!Tried.count(Current | More)) {
        Current |= More;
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

std::optional<Attempt> Retries::compile(bool IsTrial) {
  LLVMContext Ctx;
  Ctx.setDiagnosticHandler(std::make_unique<Silence>());
  std::unique_ptr<Module> M = cantFail(getLazyBitcodeModule(Bitcode, Ctx));
  SmallPtrSet<Function *, 8> Wanted;
  for (const Patient &P : Patients)
    if (Function *Root = M->getFunction(P.Name);
        Root && (P.IsInTreatment || !IsTrial))
      for (Function *F : findUsed(*Root)) {
        prescribe(*F, IsTrial ? P.Current : P.Best);
        Wanted.insert(F);
      }
  if (IsTrial)
    for (Function &F : *M)
      if (!Wanted.contains(&F) && !F.isDeclaration())
        F.deleteBody();
  cantFail(M->materializeAll());
  return Compile(*M);
}

/// A function may serve programs that loaded as it was.
bool Retries::isBetter(const Examination &Last) const {
  bool Gains = false;
  for (const Finding &Before : First.getFindings()) {
    const Finding *After = Last.find(Before.Code.Name);
    if (!After || any_of(After->Rejections, [&](const Rejection &New) {
          return none_of(Before.Rejections, [&](const Rejection &Old) {
            return Old.Kernel == New.Kernel;
          });
        }))
      return false;
    bool IsCured = After->Rejections.size() < Before.Rejections.size();
    NumCured += IsCured;
    Gains |= IsCured;
  }
  return Gains;
}

std::optional<Attempt> Retries::run() {
  for (const Finding &F : First.getFindings())
    if (!F.Rejections.empty()) {
      Patients.push_back(
          {F.Code.Name, Remedy::None, Remedy::None, F.Rejections.size()});
      Patients.back().review(&F);
    }
  while (any_of(Patients, [](const Patient &P) { return P.IsInTreatment; })) {
    ++NumRounds;
    std::optional<Attempt> Trial = compile(/*IsTrial=*/true);
    for (Patient &P : Patients)
      if (P.IsInTreatment)
        P.review(Trial ? Trial->Findings->find(P.Name) : nullptr);
  }

  erase_if(Patients, [](const Patient &P) { return P.Best == Remedy::None; });
  if (Patients.empty())
    return std::nullopt;
  std::optional<Attempt> Last = compile(/*IsTrial=*/false);
  return Last && isBetter(*Last->Findings) ? std::move(Last) : std::nullopt;
}

std::optional<Attempt> bpf::retry(MemoryBufferRef Bitcode,
                                  const Examination &First, Compiler Compile) {
  return Retries(Bitcode, First, Compile).run();
}
