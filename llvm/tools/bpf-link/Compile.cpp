//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Link-time optimisation: makes one module of many, and compiles it.
//
// This runs the optimiser's ordinary pipeline rather than LLVM's for LTO, which
// has no place for the passes that protect the program's checks.
//
//===----------------------------------------------------------------------===//

#include "Errors.h"
#include "Link.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Linker/Linker.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/IPO/Internalize.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace llvm::bpf::link;

static std::string describe(const DiagnosticInfo &Info) {
  std::string Text;
  raw_string_ostream OS(Text);
  if (const auto *Located = dyn_cast<DiagnosticInfoUnsupported>(&Info)) {
    if (Located->isLocationAvailable())
      OS << Located->getLocationStr();
    else
      OS << "in '" << Located->getFunction().getName() << "'";
    OS << ": " << Located->getMessage();
  } else {
    DiagnosticPrinterRawOStream Printer(OS);
    Info.print(Printer);
  }
  return StringRef(Text).rtrim().str();
}

void bpf::link::installDiagnosticHandler(LLVMContext &Context) {
  Context.setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo *Info, void *) {
        if (Info->getSeverity() == DS_Error)
          reportError(describe(*Info));
        else
          reportWarning(describe(*Info));
      },
      nullptr, /*RespectFilters=*/true);
}

static void exitIfErrors(const LLVMContext &Context) {
  if (Context.getDiagHandlerPtr()->HasErrors)
    std::exit(1);
}

/// Leaves the first licence and version in their sections, and no other.
static void keepFirstValues(ArrayRef<std::unique_ptr<Module>> Modules) {
  StringMap<const Constant *> First;
  for (const std::unique_ptr<Module> &M : Modules)
    for (GlobalVariable &V : M->globals()) {
      if (!V.hasInitializer() || !holdsOneValue(V.getSection()))
        continue;
      auto [Kept, IsNew] =
          First.try_emplace(V.getSection(), V.getInitializer());
      if (IsNew)
        continue;
      if (Kept->second != V.getInitializer())
        reportWarning((M->getSourceFileName() + ": its " + V.getSection() +
                       " differs from that of an earlier file, which is kept")
                          .str());
      V.setSection("");
      V.setLinkage(GlobalValue::PrivateLinkage);
      removeFromUsedLists(*M, [&](Constant *Used) { return Used == &V; });
    }
}

static std::unique_ptr<Module>
linkModules(MutableArrayRef<std::unique_ptr<Module>> Modules) {
  keepFirstValues(Modules);
  // Files of -flto and of -flto=thin differ in this, which is not used here.
  for (std::unique_ptr<Module> &M : Modules)
    M->setModuleFlag(Module::Error, "EnableSplitLTOUnit", uint32_t(0));
  std::unique_ptr<Module> Whole = std::move(Modules.front());
  Linker Joiner(*Whole);
  for (auto [Index, M] : enumerate(Modules.drop_front())) {
    // A CO-RE relocation is a declaration whose name is unique only in its
    // module. The same name in another may be about another type.
    for (GlobalVariable &Variable : M->globals())
      if (Variable.hasMetadata(LLVMContext::MD_preserve_access_index))
        Variable.setName(Variable.getName() + "." + Twine(Index));
    M->setTargetTriple(Whole->getTargetTriple());
    Joiner.linkInModule(std::move(M));
    exitIfErrors(Whole->getContext());
  }
  return Whole;
}

/// Whether \p F calls a kernel function that assembly has as an operand. That
/// call may be all that puts the function into BTF.
static bool declaresForAssembly(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    return Callee && Callee->isDeclaration() && Callee->hasSection() &&
           any_of(Callee->users(), [](const User *U) {
             return isa<CallBase>(U) && cast<CallBase>(U)->isInlineAsm();
           });
  });
}

/// A static function is free of the kernel's calling convention, and is
/// verified with what its caller knows. Variables are the loader's business.
static void makeFunctionsStatic(Module &M, const Inputs &Files) {
  StringSet<> Kept = Files.ExceptionCallbacks;
  for (const Object &Native : Files.Objects)
    for (const Symbol &S : Native.Symbols)
      if (!S.isLocal())
        Kept.insert(S.Name);
  SmallVector<GlobalValue *> Used;
  collectUsedGlobalVariables(M, Used, /*CompilerUsed=*/true);
  for (GlobalValue *V : Used)
    Kept.insert(V->getName());
  for (const Function &F : M)
    if (F.use_empty() && declaresForAssembly(F))
      Kept.insert(F.getName());

  internalizeModule(M, [&](const GlobalValue &V) {
    return !V.getValueType()->isFunctionTy() || Kept.contains(V.getName()) ||
           isProgramSection(V.getSection()) ||
           (!Files.HasPrograms && V.use_empty());
  });
}

/// The backend puts a table's addresses into the code only if no other
/// definition can replace it. Weak numbers stay so, since a loader may set
/// them.
static void settleTables(Module &M, const Inputs &Files) {
  for (GlobalVariable &Table : M.globals()) {
    auto Defines = [&](const Object &Native) {
      return any_of(Native.Symbols, [&](const Symbol &S) {
        return !S.isLocal() && S.isDefined() && S.Name == Table.getName();
      });
    };
    if (Table.hasWeakAnyLinkage() &&
        Table.getInitializer()->needsRelocation() &&
        none_of(Files.Objects, Defines))
      Table.setLinkage(GlobalValue::ExternalLinkage);
  }
}

/// The backend has one CPU for a module. That is the newest of any function,
/// which the program would need without LTO too.
static std::unique_ptr<TargetMachine>
createTargetMachine(const Module &M, const CompileOptions &Options) {
  StringRef CPU;
  SetVector<StringRef> Features;
  for (const Function &F : M) {
    if (F.isDeclaration())
      continue;
    StringRef Own = F.getFnAttribute("target-cpu").getValueAsString();
    CPU = std::max(CPU, Own.empty() ? "v3" : Own);
    if (Attribute List = F.getFnAttribute("target-features"); List.isValid())
      Features.insert(List.getValueAsString());
  }
  if (!Options.CPU.empty())
    CPU = Options.CPU;

  std::string Problem;
  const Triple &TT = M.getTargetTriple();
  const Target *BPF = TargetRegistry::lookupTarget(TT, Problem);
  if (!CPU.empty() &&
      !std::unique_ptr<MCSubtargetInfo>(BPF->createMCSubtargetInfo(TT, "", ""))
           ->isCPUStringValid(CPU))
    fail("BPF has no CPU '" + CPU + "'; use v1, v2, v3 or v4");
  return std::unique_ptr<TargetMachine>(
      BPF->createTargetMachine(TT, CPU, join(Features, ","), TargetOptions(),
                               Reloc::Static, std::nullopt, Options.Level));
}

static OptimizationLevel getOptimizationLevel(CodeGenOptLevel Level) {
  const OptimizationLevel Levels[] = {
      OptimizationLevel::O0, OptimizationLevel::O1, OptimizationLevel::O2,
      OptimizationLevel::O3};
  return Levels[to_underlying(Level)];
}

static void optimize(Module &M, TargetMachine &TM) {
  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PassInstrumentationCallbacks Callbacks;
  // This is what skips the functions that are `optnone`.
  StandardInstrumentations Instrumentations(M.getContext(), false);
  Instrumentations.registerCallbacks(Callbacks, &MAM);
  PassBuilder Builder(&TM, PipelineTuningOptions(), std::nullopt, &Callbacks);
  Builder.registerModuleAnalyses(MAM);
  Builder.registerCGSCCAnalyses(CGAM);
  Builder.registerFunctionAnalyses(FAM);
  Builder.registerLoopAnalyses(LAM);
  Builder.crossRegisterProxies(LAM, FAM, CGAM, MAM);
  ModulePassManager Passes = Builder.buildPerModuleDefaultPipeline(
      getOptimizationLevel(TM.getOptLevel()));
  // At -O0 too, what a library has in excess must go.
  Passes.addPass(GlobalDCEPass());
  Passes.run(M, MAM);
}

std::unique_ptr<MemoryBuffer>
bpf::link::compileModules(Inputs &Files, const CompileOptions &Options) {
  std::unique_ptr<Module> M = linkModules(Files.Modules);
  if (!Options.IsPartial) {
    makeFunctionsStatic(*M, Files);
    settleTables(*M, Files);
  }
  std::unique_ptr<TargetMachine> TM = createTargetMachine(*M, Options);
  M->setDataLayout(TM->createDataLayout());
  optimize(*M, *TM);

  SmallString<0> Bytes;
  raw_svector_ostream OS(Bytes);
  legacy::PassManager Passes;
  Passes.add(new TargetLibraryInfoWrapperPass(M->getTargetTriple()));
  TM->addPassesToEmitFile(Passes, OS, nullptr, CodeGenFileType::ObjectFile);
  Passes.run(*M);
  exitIfErrors(M->getContext());
  return std::make_unique<SmallVectorMemoryBuffer>(std::move(Bytes));
}
