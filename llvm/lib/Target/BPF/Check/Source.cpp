//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A spared program gets a copy of all that it calls, and the optimizer then
// passes over it. The other programs are optimized as they were the first time.
//
//===----------------------------------------------------------------------===//

#include "Check/Source.h"
#include "Expand/Expansions.h"
#include "Recover/Inlining.h"
#include "Support/Options.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/IPO/GlobalOpt.h"
#include <map>
#include <set>

using namespace llvm;
using namespace llvm::bpf;

// Clang's driver sets it. Another client may change the module between the
// optimizer and the code generator, and the copy would lack that.
static cl::opt<bool> KeepsSource(
    "bpf-keep-source", cl::Hidden,
    cl::desc("BPF: compile a rejected program again from unoptimized IR"));

/// These fold constants and the flags of inlined calls. They leave each loop
/// and each comparison as it is.
static constexpr StringLiteral GentlePasses =
    "lower-expect,lower-constant-intrinsics,sroa,sccp,instsimplify,"
    "early-cse<memssa>,jump-threading,simplifycfg<no-speculate-blocks>,"
    "jump-threading,simplifycfg<no-speculate-blocks>,adce";

void Source::keep(const Module &M, OptimizationLevel Wanted) {
  // Larger ones are tuned to the verifier, and too slow to compile twice.
  constexpr unsigned MostInstructions = 20000;
  if (!KeepsSource || !checksPrograms() || Wanted == OptimizationLevel::O0 ||
      M.getInstructionCount() > MostInstructions)
    return;
  Original = &M;
  Level = Wanted;
  Bitcode.clear();
  raw_svector_ostream OS(Bitcode);
  WriteBitcodeToFile(M, OS);
}

PreservedAnalyses KeepSourcePass::run(Module &M, ModuleAnalysisManager &) {
  Kept.keep(M, Level);
  return PreservedAnalyses::all();
}

/// The places in the source of each caller's calls of each callee.
using CallSites =
    std::map<std::pair<StringRef, StringRef>, std::set<std::string>>;

/// Goes through all that was inlined. Empty if \p Call stands for several.
static std::string describePlace(const CallBase &Call) {
  std::string Text;
  for (const DILocation *At = Call.getDebugLoc(); At; At = At->getInlinedAt()) {
    if (!At->getColumn())
      return "";
    Text += formatv(" {0}:{1}", At->getLine(), At->getColumn());
  }
  return Text;
}

/// A tail call returns to the caller of the function that makes it, so inlining
/// changes its meaning. This finds each function that has such a call, with no
/// callee, and each call on the way to one.
static CallSites findFrames(const Module &M) {
  CallSites Calls;
  SetVector<const Function *> Leading;
  auto Note = [&](const Function *Caller, StringRef Callee, std::string Place) {
    Calls[{Caller->getName(), Callee}].insert(std::move(Place));
    Leading.insert(Caller);
  };
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      if (isa<CallBase>(I) && isTiedToItsFunction(cast<CallBase>(I)))
        Note(&F, "", "");
  for (size_t Next = 0; Next != Leading.size(); ++Next)
    for (const User *U : Leading[Next]->users())
      if (const auto *Call = dyn_cast<CallBase>(U))
        Note(Call->getFunction(), Leading[Next]->getName(),
             describePlace(*Call));
  return Calls;
}

static bool haveSameFrames(const Module &First, const Module &Second) {
  return llvm::equal(findFrames(First), findFrames(Second),
                     [](const auto &A, const auto &B) {
                       return A.first == B.first &&
                              (A.second == B.second || A.second.count(""));
                     });
}

namespace {
struct SparePass : PassInfoMixin<SparePass> {
  SparePass(const StringSet<> &Programs, const TargetMachine &TM,
            FunctionPassManager Tidy, SmallVectorImpl<WeakVH> &Spared)
      : Programs(Programs), TM(TM), Tidy(std::move(Tidy)), Spared(Spared) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM);

  const StringSet<> &Programs;
  const TargetMachine &TM;
  FunctionPassManager Tidy;
  SmallVectorImpl<WeakVH> &Spared;
};
} // namespace

PreservedAnalyses SparePass::run(Module &M, ModuleAnalysisManager &MAM) {
  ExpansionContext Context(
      TM, MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager());
  for (Function &F : M)
    if (Programs.contains(F.getName()) && !F.isDeclaration() &&
        !F.hasOptNone() && !F.hasFnAttribute(Attribute::AlwaysInline)) {
      inlineCallees(F, Remedy::Inline, Context);
      Context.run(Tidy, F);
      F.addFnAttr(Attribute::OptimizeNone);
      Spared.push_back(&F);
    }
  return PreservedAnalyses::none();
}

std::unique_ptr<Module> Source::optimizeSparing(const StringSet<> &Programs,
                                                TargetMachine &TM,
                                                LLVMContext &Ctx) const {
  std::unique_ptr<Module> M = cantFail(
      parseBitcodeFile({Bitcode, Original->getModuleIdentifier()}, Ctx));
  PassInstrumentationCallbacks Callbacks;
  OptNoneInstrumentation Skipping(/*DebugLogging=*/false);
  Skipping.registerCallbacks(Callbacks);
  PassBuilder PB(&TM, PipelineTuningOptions(), std::nullopt, &Callbacks);
  SmallVector<WeakVH> Spared;
  PB.registerPipelineStartEPCallback([&](ModulePassManager &MPM, auto) {
    // Older headers declare each helper as a variable.
    MPM.addPass(GlobalOptPass());
    FunctionPassManager Tidy;
    cantFail(PB.parsePassPipeline(Tidy, GentlePasses));
    MPM.addPass(SparePass(Programs, TM, std::move(Tidy), Spared));
  });

  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PB.registerModuleAnalyses(MAM);
  PB.registerCGSCCAnalyses(CGAM);
  PB.registerFunctionAnalyses(FAM);
  PB.registerLoopAnalyses(LAM);
  PB.crossRegisterProxies(LAM, FAM, CGAM, MAM);
  PB.buildPerModuleDefaultPipeline(Level).run(*M, MAM);
  if (!haveSameFrames(*Original, *M))
    return nullptr;
  for (Value *F : Spared)
    if (F)
      cast<Function>(F)->removeFnAttr(Attribute::OptimizeNone);
  return M;
}
