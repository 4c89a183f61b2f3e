//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Changes linkages, and removes the symbols of the C++ ABI that only data uses.
//
//===----------------------------------------------------------------------===//

#include "Transforms/AdaptCXX.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

/// Whether \p Object is type information, or stands for a pure virtual
/// function.
static bool needsRuntime(const GlobalObject &Object) {
  return Object.getName().starts_with("_ZTI") ||
         Object.getName().starts_with("_ZTVN10__cxxabiv1") ||
         (Object.isDeclaration() && Object.getName() == "__cxa_pure_virtual");
}

static bool isUsedByCode(const Value &V) {
  return any_of(V.users(), [](const User *U) {
    return isa<Instruction>(U) || (!isa<GlobalValue>(U) && isUsedByCode(*U));
  });
}

/// A call through the null that is left stops the program.
static bool dropRuntime(Module &M) {
  SmallVector<GlobalObject *> Unneeded;
  for (GlobalObject &Object : M.global_objects())
    if (needsRuntime(Object) && !isUsedByCode(Object))
      Unneeded.push_back(&Object);
  for (GlobalObject *Object : Unneeded) {
    Object->replaceAllUsesWith(Constant::getNullValue(Object->getType()));
    Object->eraseFromParent();
  }
  return !Unneeded.empty();
}

PreservedAnalyses bpf::AdaptCXXPass::run(Module &M, ModuleAnalysisManager &) {
  bool Changed = dropRuntime(M);
  for (GlobalObject &Object : M.global_objects()) {
    // All files share a variable that can change.
    auto *Variable = dyn_cast<GlobalVariable>(&Object);
    if (!Object.hasLinkOnceODRLinkage() || Object.hasSection() ||
        (Variable &&
         !(Variable->isConstant() && Variable->hasAtLeastLocalUnnamedAddr())))
      continue;
    Object.setLinkage(GlobalValue::InternalLinkage);
    Object.setComdat(nullptr);
    Changed = true;
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
