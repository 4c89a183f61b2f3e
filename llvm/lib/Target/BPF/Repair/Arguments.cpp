//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The verifier checks each argument of a global function against its type. If
// the function does not use one, the optimizer passes poison, which leaves in
// the register whatever was there.
//
//===----------------------------------------------------------------------===//

#include "Repair/Repairs.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace llvm::bpf;

static const DIType *getDeclaredType(const Argument &Arg) {
  const Function &F = *Arg.getParent();
  const DISubprogram *Subprogram = F.getSubprogram();
  if (!Subprogram || !Subprogram->getType())
    return nullptr;
  auto Types = Subprogram->getType()->getTypeArray();
  return Types.size() == F.arg_size() + 1 ? Types[Arg.getArgNo() + 1] : nullptr;
}

/// What \p Caller can pass for \p Parameter. Null will do for plain memory, but
/// not for the context or an object of the kernel's.
static Value *findStandIn(Argument &Parameter, Function &Caller, Repairer &R) {
  const auto *Wanted =
      dyn_cast_or_null<DIDerivedType>(getDeclaredType(Parameter));
  if (Parameter.getType()->isPointerTy() && Wanted) {
    // Only a tag can make `void *` a valid parameter, and most say "context".
    bool WantsContext = !Wanted->getBaseType() ||
                        R.Kinds.getKind(&Parameter) == PointerKind::Context;
    for (Argument &Own : Caller.args())
      if (Own.getType() == Parameter.getType() &&
          (getDeclaredType(Own) == Wanted ||
           (WantsContext && R.Kinds.getKind(&Own) == PointerKind::Context)))
        return &Own;
  }
  return Constant::getNullValue(Parameter.getType());
}

void bpf::repairIgnoredArguments(Function &F, Repairer &R) {
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    // Without BTF the verifier treats every function as static.
    if (!Callee || Callee->isDeclaration() || Callee->hasLocalLinkage() ||
        !Callee->getSubprogram())
      continue;
    for (auto [Argument, Parameter] : zip(Call->args(), Callee->args()))
      if (isa<UndefValue>(Argument) && Parameter.use_empty()) {
        R.remark(I, "IgnoredArgument",
                 "passed a valid value for an argument that is not used");
        R.replace(Argument, findStandIn(Parameter, F, R));
      }
  }
}
