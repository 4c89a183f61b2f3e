//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Gives each depth of calls its own copy of a function.
//
//===----------------------------------------------------------------------===//

#include "Expand/CallDepths.h"
#include "Expand/Expansions.h"
#include "Expand/Functions.h"
#include "Expand/Programs.h"
#include "Expand/Queries.h"
#include "Kernel/Capabilities.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace llvm::bpf;

CallDepths::CallDepths(StringRef CPU)
    : Matter(!kernelHas(Capability::CallsAtSeveralDepths, CPU)) {}

uint64_t CallDepths::get(Function &F) {
  if (!Matter)
    return 1;
  if (auto [Entry, IsNew] = Known.try_emplace(&F); !IsNew)
    return Entry->second;
  uint64_t Depths = F.hasSection();
  for (CallBase *Call : getDirectCalls(F))
    Depths |= get(*Call->getFunction()) << 1;
  return Known[&F] = Depths ? Depths : 1;
}

SmallVector<Function *> CallDepths::split(Function &F) {
  SmallVector<Function *> All = {&F};
  SmallDenseMap<uint64_t, Function *> Copies;
  for (CallBase *Call : getDirectCalls(F)) {
    Function *&Copy = Copies[get(*Call->getFunction())];
    if (!Copy)
      Copy = Copies.size() == 1 ? &F : All.emplace_back(copyFunction(F));
    Call->setCalledFunction(Copy);
  }
  return All;
}

bool bpf::separateDepths(Module &M, ExpansionContext &Context) {
  // A routine puts what it calls one deeper than the source does.
  FunctionSet Affected;
  for (Function &F : M)
    if (F.hasFnAttribute(MadeByCompiler))
      Affected.insert_range(findParts(F));
  if (Affected.empty())
    return false;
  CallDepths Depths(Context.getTargetMachine().getTargetCPU());
  bool Changed = false;
  auto CalleesFirst = sortCalleesFirst(M);
  for (Function *F : reverse(CalleesFirst))
    if (Affected.contains(F) && areAllCallsKnown(*F))
      Changed |= Depths.split(*F).size() > 1;
  return Changed;
}
