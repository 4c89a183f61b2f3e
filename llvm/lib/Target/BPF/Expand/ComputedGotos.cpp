//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Turns `goto *label` into a switch where there is no indirect jump.
//
//===----------------------------------------------------------------------===//

#include "Expand/Expansions.h"
#include "MCTargetDesc/BPFMCTargetDesc.h"
#include "Support/Options.h"
#include "llvm/CodeGen/IndirectBrExpand.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

bool bpf::expandComputedGotos(Module &M, ExpansionContext &Context) {
  if (Context.hasFeature(BPF::FeatureGotox) && getMinJumpTableEntries())
    return false;
  bool Changed = false;
  for (Function &F : M) {
    if (none_of(F, [](const BasicBlock &Block) {
          return isa<IndirectBrInst>(Block.getTerminator());
        }))
      continue;
    Context.run(IndirectBrExpandPass(Context.getTargetMachine()), F);
    Changed = true;
  }
  return Changed;
}
