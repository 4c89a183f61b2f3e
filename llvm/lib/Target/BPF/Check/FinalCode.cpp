//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The stage is the first pass. So it runs before the module is lowered, and
// since passes are finalised in reverse, it is finalised after the object has
// been written.
//
//===----------------------------------------------------------------------===//

#include "Check/FinalCode.h"
#include "Check/Patient.h"
#include "Check/Retries.h"
#include "Check/Source.h"
#include "Check/UnsetBytes.h"
#include "Check/Warnings.h"
#include "Support/Assembler.h"
#include "Support/Options.h"
#include "Support/Remedies.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/CodeGen/CodeGenTargetMachineImpl.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Pass.h"

using namespace llvm;
using namespace llvm::bpf;

namespace {
class FinalCode final : public ModulePass {
public:
  FinalCode(CodeGenTargetMachineImpl &TM, const Source &Kept,
            raw_pwrite_stream &Out, CodeGenFileType Type, bool MayRetry)
      : ModulePass(ID), TM(TM), Kept(Kept), Out(Out), Type(Type),
        MayRetry(MayRetry) {}

  raw_pwrite_stream &getStream() { return Stream; }
  StringRef getPassName() const override { return "BPF check the final code"; }
  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.setPreservesAll();
  }
  bool runOnModule(Module &M) override;
  bool doFinalization(Module &M) override;

private:
  std::shared_ptr<const Examination> examine(const SmallString<0> &File,
                                             const Module &M, bool IsTrial);
  std::optional<Attempt> compileAgain(Module &M, bool IsTrial);
  void improve(Module &M, Attempt &Best, Insights &Learnt);

  static inline char ID = 0;
  CodeGenTargetMachineImpl &TM;
  const Source &Kept;
  raw_pwrite_stream &Out;
  const CodeGenFileType Type;
  const bool MayRetry;
  SmallString<0> Output, Bitcode;
  raw_svector_ostream Stream{Output};
  StringSet<> Exempt;
  Suspicions Suspects;
  std::shared_ptr<const Examination> Latest;
  std::vector<explain::Message> UnsetBytes;
  bool HasPrograms = false;
};
} // namespace

static bool hasErrors(const Module &M) {
  return M.getContext().getDiagHandlerPtr()->HasErrors;
}

bool FinalCode::runOnModule(Module &M) {
  Exempt = findExemptFunctions(M);
  UnsetBytes = findUnsetBytes(M, Exempt);
  HasPrograms = !M.getModuleInlineAsm().empty() ||
                any_of(M, [](const Function &F) { return F.hasSection(); });
  if (!HasPrograms || !MayRetry) {
    for_each(M, noteBeyondRemedy);
    return true;
  }
  raw_svector_ostream OS(Bitcode);
  WriteBitcodeToFile(M, OS);
  noteUnexamined(M, Exempt);
  return true;
}

/// A remedy often finds nothing to change.
std::shared_ptr<const Examination>
FinalCode::examine(const SmallString<0> &File, const Module &M, bool IsTrial) {
  SmallString<0> Object =
      Type == CodeGenFileType::ObjectFile ? File : assemble(TM, File);
  if (!IsTrial || !Latest || Latest->getObject().getBuffer() != Object)
    Latest = std::make_shared<Examination>(std::move(Object), M, Exempt,
                                           Suspects, IsTrial);
  return Latest;
}

/// A target machine holds on to its source, and to the sections of the file
/// that it is writing.
static std::unique_ptr<TargetMachine> clone(const TargetMachine &TM) {
  return std::unique_ptr<TargetMachine>(TM.getTarget().createTargetMachine(
      TM.getTargetTriple(), TM.getTargetCPU(), TM.getTargetFeatureString(),
      TM.Options, TM.getRelocationModel(), TM.getCodeModel(),
      TM.getOptLevel()));
}

std::optional<Attempt> FinalCode::compileAgain(Module &M, bool IsTrial) {
  Attempt Result;
  noteUnexamined(M, Exempt);
  {
    raw_svector_ostream OS(Result.Output);
    std::unique_ptr<TargetMachine> Other = clone(TM);
    legacy::PassManager PM;
    PM.add(new TargetLibraryInfoWrapperPass(M.getTargetTriple()));
    static_cast<CodeGenTargetMachineImpl &>(*Other)
        .CodeGenTargetMachineImpl::addPassesToEmitFile(PM, OS, nullptr, Type);
    PM.run(M);
  }
  if (hasErrors(M))
    return std::nullopt;
  Result.Findings = examine(Result.Output, M, IsTrial);
  return Result;
}

/// The programs that are rejected or slow, and those that share a function with
/// one, which may get its remedies.
static Suspicions findSuspects(const Examination &Object) {
  Suspicions Suspects;
  StringSet<> Treated, Slow = findSlowPrograms(Object);
  for (const Finding &F : Object.getFindings())
    if (F.hasFaults() || Slow.contains(F.Code.Name)) {
      Treated.insert_range(
          map_range(F.Code.Functions, std::mem_fn(&model::Subprogram::Name)));
      if (!F.NumInDoubt)
        Suspects.OnEveryKernel.insert(F.Code.Name);
      if (!F.Latent.empty())
        Suspects.WithOtherSettings.insert(F.Code.Name);
    }
  for (const Finding &F : Object.getFindings())
    if (F.Rejections.empty() &&
        any_of(F.Code.Functions, [&](const model::Subprogram &S) {
          return S.IsGlobal && Treated.contains(S.Name);
        }))
      Suspects.OnEveryKernel.insert(F.Code.Name);
  return Suspects;
}

void FinalCode::improve(Module &M, Attempt &Best, Insights &Learnt) {
  Suspects = findSuspects(*Best.Findings);
  // They must have been asked the same before and after.
  if (any_of(Best.Findings->getFindings(), [&](const Finding &F) {
        return F.Rejections.empty() && F.isLarge() &&
               Suspects.OnEveryKernel.contains(F.Code.Name);
      }))
    Best.Findings = examine(Best.Output, M, /*IsTrial=*/false);
  auto Compile = [&](Module &Again, bool IsTrial) {
    return compileAgain(Again, IsTrial);
  };
  retry({Bitcode, M.getModuleIdentifier()}, Best, Compile, Learnt);
  if (Kept.isOf(M) && !Learnt.Doubted.empty())
    retryFromSource(Kept, *clone(TM), Best, Compile, Learnt);
}

bool FinalCode::doFinalization(Module &M) {
  if (HasPrograms && !hasErrors(M)) {
    Attempt Best;
    Best.Findings = examine(Output, M, /*IsTrial=*/false);
    Best.Output = std::move(Output);
    Insights Learnt;
    if (MayRetry)
      improve(M, Best, Learnt);
    Output = std::move(Best.Output);
    reportFindings(M, *Best.Findings, Learnt);
    for (const explain::Message &Said : UnsetBytes)
      warn(M, Said);
  }
  Out << Output;
  Output.clear();
  Bitcode.clear();
  Latest.reset();
  return false;
}

bool bpf::addPassesToEmitCheckedFile(CodeGenTargetMachineImpl &TM,
                                     const Source &Kept,
                                     legacy::PassManagerBase &PM,
                                     raw_pwrite_stream &Out,
                                     raw_pwrite_stream *DwoOut,
                                     CodeGenFileType Type, bool DisableVerify,
                                     MachineModuleInfoWrapperPass *MMIWP) {
  raw_pwrite_stream *Stream = &Out;
  if (checksPrograms() && Type != CodeGenFileType::Null &&
      !TargetPassConfig::hasLimitedCodeGenPipeline()) {
    auto *Stage = new FinalCode(TM, Kept, Out, Type, /*MayRetry=*/!DwoOut);
    Stream = &Stage->getStream();
    PM.add(Stage);
  }
  return TM.CodeGenTargetMachineImpl::addPassesToEmitFile(
      PM, *Stream, DwoOut, Type, DisableVerify, MMIWP);
}
