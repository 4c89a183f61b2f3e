//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Replaces panics, Rust's memory routines and Zig's aliases.
//
//===----------------------------------------------------------------------===//

#include "Transforms/ReplaceRuntime.h"
#include "Support/Languages.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::bpf;

static void replacePanics(Module &M) {
  SmallVector<CallInst *> Calls;
  // Zig has inlined a panic without a message, which is a trap.
  for (Function &F : M)
    if (startsPanic(F) || F.getIntrinsicID() == Intrinsic::trap)
      for (Use &U : F.uses())
        if (auto *Call = dyn_cast<CallInst>(U.getUser());
            Call && Call->isCallee(&U) && Call->use_empty())
          Calls.push_back(Call);

  for (CallInst *Call : Calls) {
    IRBuilder<> B(Call);
    CallInst *Panic =
        B.CreateCall(M.getOrInsertFunction(PanicRoutine, B.getVoidTy()));
    Panic->setDoesNotReturn();
    Panic->setDoesNotThrow();
    // Each keeps its line for the record.
    Panic->setCannotMerge();
    Call->eraseFromParent();
  }
}

/// Every program has these, for a backend that cannot expand them. Their loops
/// have no bound, and no check of a packet's end.
static void dropMemoryRoutines(Module &M) {
  for (StringRef Name : {"memcpy", "memmove", "memset", "memcmp", "bcmp"})
    if (Function *F = M.getFunction(Name); F && F->hasHiddenVisibility()) {
      F->deleteBody();
      F->setComdat(nullptr);
      // A hidden declaration would be a symbol even without a use.
      F->setVisibility(GlobalValue::DefaultVisibility);
    }
}

/// Zig exports by an alias of a static symbol, and loaders refuse a static
/// program.
static void exportDirectly(Module &M) {
  for (GlobalAlias &Alias : make_early_inc_range(M.aliases())) {
    auto *Object = dyn_cast<GlobalObject>(Alias.getAliasee());
    if (!Object || !Object->hasLocalLinkage() || !Alias.hasExternalLinkage())
      continue;
    Object->setLinkage(GlobalValue::ExternalLinkage);
    Object->setVisibility(Alias.getVisibility());
    Object->takeName(&Alias);
    Alias.replaceAllUsesWith(Object);
    Alias.eraseFromParent();
  }
}

PreservedAnalyses ReplaceRuntimePass::run(Module &M, ModuleAnalysisManager &) {
  if (!isFromRust(M) && !isFromZig(M))
    return PreservedAnalyses::all();
  replacePanics(M);
  dropMemoryRoutines(M);
  exportDirectly(M);
  return PreservedAnalyses::none();
}
