//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Does the least to unoptimised code that lets the kernel load it.
//
// At -O0 every variable lives on the stack. That soon fills 512 bytes, and the
// verifier forgets what a test has shown about a variable by the time it is
// loaded again. Helpers, too, are called through variables.
//
//===----------------------------------------------------------------------===//

#include "Expand/Expansions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

bool bpf::promoteVariables(Module &M, ExpansionContext &Context) {
  bool Changed = false;
  for (Function &F : M) {
    if (F.isDeclaration() || Context.isOptimized(F) ||
        !isa<AllocaInst>(F.getEntryBlock().front()))
      continue;
    Context.simplify(F);
    Changed = true;
  }
  return Changed;
}
