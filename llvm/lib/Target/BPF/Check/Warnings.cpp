//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A warning goes straight to the terminal. Given to Clang, it would fail a
// build with -Werror, and some programs are meant to be rejected.
//
//===----------------------------------------------------------------------===//

#include "Check/Warnings.h"
#include "Explain/Explain.h"
#include "Support/Diagnostics.h"
#include "Support/Options.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>

using namespace llvm;
using namespace llvm::bpf;

StringSet<> bpf::findExemptFunctions(const Module &M) {
  StringSet<> Exempt;
  const GlobalVariable *List = M.getNamedGlobal("llvm.global.annotations");
  if (!List || !List->hasInitializer())
    return Exempt;
  for (const Value *Operand : List->getInitializer()->operands()) {
    const auto *Entry = dyn_cast<ConstantStruct>(Operand);
    if (StringRef Text; Entry && Entry->getNumOperands() > 1 &&
                        getConstantStringInfo(Entry->getOperand(1), Text) &&
                        Text == "bpf-no-verify")
      Exempt.insert(Entry->getOperand(0)->getName());
  }
  return Exempt;
}

void bpf::warn(const Module &M, const explain::Message &Said) {
  const Function *F = M.getFunction(Said.Where.Function);
  if (!failsAtRejection())
    return print(errs(), Said, SourceMgr::DK_Warning, M.getSourceFileName());
  LLVMContext &Ctx = M.getContext();
  if (!F)
    return Ctx.emitError(Said.Text);
  DebugLoc Where;
  if (DISubprogram *Scope = F->getSubprogram())
    Where = DILocation::get(
        Ctx, Said.Where.Line, Said.Where.Column,
        DILexicalBlockFile::get(Ctx, Scope,
                                DIFile::get(Ctx, Said.Where.File, ""), 0));
  reportError(*F, Where, Said.Text);
  printNotes(errs(), Said);
}

/// Under -fno-builtin, a name of the C library's may be the program's own, in
/// an object that is linked later.
static bool callsCLibrary(const Module &M, const model::Program &Code,
                          unsigned At) {
  const Function *Callee = M.getFunction(Code.References.at(At).Name);
  return !Callee || none_of(Callee->users(), [](const User *U) {
    return isa<CallBase>(U) && cast<CallBase>(U)->isNoBuiltin();
  });
}

/// A newer kernel's reason is the better, since an older one may lack a
/// feature.
static const Rejection *chooseRejection(const Module &M, const Finding &F) {
  if (F.Rejections.empty() || !(F.IsRejectedByAll || getPromisedKernel()))
    return nullptr;
  auto Sure = find_if(F.Rejections, [](const Rejection &R) {
    return R.Why.Is == model::Verdict::Rejected || R.Why.NeedsOtherSettings;
  });
  if (Sure == F.Rejections.end() || Sure->Why.NeedsOtherSettings)
    return nullptr;
  // But the newer may have dropped a function, past which the older gets.
  if (auto Older = std::next(Sure);
      F.IsRejectedByAll && Older != F.Rejections.end() &&
      Sure->Why.Kind == model::Fault::Unavailable &&
      Older->Why.Is == model::Verdict::Rejected &&
      Older->Why.Kind != model::Fault::Unavailable &&
      Older->Why.Processed >= Sure->Why.Processed)
    Sure = Older;
  const Rejection &Newest = *Sure;
  if (Newest.Why.Kind == model::Fault::UndefinedSymbol &&
      !callsCLibrary(M, F.Code, *Newest.Why.At))
    return nullptr;
  return &Newest;
}

static void remarkOnWork(const Module &M, const Finding &Found) {
  const Function *F = M.getFunction(Found.Code.Name);
  if (!F || F->empty() || !Found.Processed)
    return;
  OptimizationRemarkAnalysis Remark("bpf-verify", "Processed",
                                    F->getSubprogram(), &F->getEntryBlock());
  if (!Remark.isEnabled() && !M.getContext().getLLVMRemarkStreamer())
    return;
  Remark << "the verifier takes "
         << DiagnosticInfoOptimizationBase::Argument("Instructions",
                                                     Found.Processed)
         << formatv(" steps for '{0}', {1:P1} of its limit", Found.Code.Name,
                    double(Found.Processed) / MaxInstructions)
                .str();
  M.getContext().diagnose(Remark);
}

/// Tells the user's bug from the compiler's shortfall.
static explain::Message explainFinding(const Finding &F,
                                       const model::Verdict &Why, bool IsProved,
                                       explain::Sources &Source) {
  using model::Fault;
  explain::Message Said = explainRejection(F.Code, Why, Source);
  bool IsAboutBounds = is_contained(
      {Fault::PacketBounds, Fault::PacketOffset, Fault::UnboundedOffset,
       Fault::MemoryBounds, Fault::StackBounds, Fault::BadSize},
      Why.Kind);
  if (IsAboutBounds && IsProved && Why.Callers.empty() &&
      !F.Code.getFunctionAt(*Why.At) &&
      !Why.Culprit.has(model::Value::Argument))
    Said.Notes.push_back(
        {Said.Where, "the source's own checks seem to be enough, but llvm-bpf "
                     "found no form in which the verifier sees that; repeat "
                     "the check right before this access"});
  else if (!checksAtRunTime() &&
           (IsAboutBounds ||
            is_contained(
                {Fault::TooComplex, Fault::TooManyBranches, Fault::EndlessLoop},
                Why.Kind)))
    Said.Notes.push_back(
        {Said.Where,
         "or have it checked at run time, with -mllvm -bpf-runtime-checks"});
  return Said;
}

/// Each object's debug information is read at most once.
using SourceCache = std::map<const Examination *, explain::Sources>;

static explain::Sources &getSources(SourceCache &Cache, const Examination &Of) {
  return Cache.try_emplace(&Of, Of.getObject()).first->second;
}

static explain::Message explainBest(const Finding &F, const Rejection &R,
                                    const Examination &Findings,
                                    const Insights &Learnt,
                                    SourceCache &Cache) {
  bool IsProved = Learnt.Proved.contains(F.Code.Name);
  explain::Message First =
      explainFinding(F, R.Why, IsProved, getSources(Cache, Findings));
  std::shared_ptr<const Examination> Later = Learnt.Guarded.lookup(F.Code.Name);
  const Finding *Again = Later ? Later->find(F.Code.Name) : nullptr;
  if (!Again || !Again->IsRejectedByAll ||
      Again->Rejections[0].Why.NeedsOtherSettings)
    return First;
  explain::Message Second = explainFinding(*Again, Again->Rejections[0].Why,
                                           IsProved, getSources(Cache, *Later));
  return Second.Where.isOnLineOf(First.Where) ? First : Second;
}

/// Only a fault that a remedy would cure is told: that shows that the program
/// is right for those settings, and that the loader may well choose them.
static void warnOfLatentFault(const Module &M, const Finding &F,
                              KernelVersion From, explain::Sources &Source) {
  explain::Place Where =
      explainRejection(F.Code, F.Latent[0].Why, Source).Where;
  explain::Message Said{Where, formatv("the kernel will reject '{0}' if it is "
                                       "loaded so that this code can run",
                                       F.Code.Name)};
  Said.Notes.push_back(
      {Where, formatv("the cure would keep it from loading before Linux {0}; "
                      "allow that with -mllvm -bpf-min-kernel={0}",
                      From.str())});
  // It loads as it is, so this is no error with -bpf-verify=error.
  print(errs(), Said, SourceMgr::DK_Warning, M.getSourceFileName());
}

void bpf::reportFindings(const Module &M, const Examination &Findings,
                         const Insights &Learnt) {
  SourceCache Cache;
  explain::Report Report;
  for (const Finding &F : Findings.getFindings()) {
    if (const Rejection *R = chooseRejection(M, F))
      Report.add(explainBest(F, *R, Findings, Learnt, Cache), F.Code.Name,
                 F.IsRejectedByAll ? std::nullopt : std::optional(R->Kernel));
    if (auto From = Learnt.CurableFrom.find(F.Code.Name);
        From != Learnt.CurableFrom.end() && hasKernel(F.Latent, NewestKernel))
      warnOfLatentFault(M, F, From->second, getSources(Cache, Findings));
    remarkOnWork(M, F);
  }
  for (const explain::Message &Said : Report.takeMessages())
    warn(M, Said);
}
