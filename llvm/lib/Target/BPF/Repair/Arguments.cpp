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

#include "CORE/DebugTypes.h"
#include "Kernel/Contexts.h"
#include "Kernel/Symbols.h"
#include "Repair/Repairs.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace llvm::bpf;

static SmallVector<StringRef, 2> getTagsOf(const Argument &Arg) {
  const DILocalVariable *Variable =
      findParameters(*Arg.getParent(), Arg.getArgNo() + 1).back();
  return getTags(Variable ? Variable->getAnnotations() : nullptr,
                 "btf_decl_tag");
}

/// What \p Caller can pass for \p Parameter. Null will do for plain memory, but
/// not for the context, a dynptr or an object of the kernel's.
static Value *findStandIn(Argument &Parameter, Function &Caller, Repairer &R) {
  Value *Null = Constant::getNullValue(Parameter.getType());
  std::optional<DIType *> Wanted = getDeclaredPointee(Parameter);
  if (!Wanted)
    return Null;
  auto IsContext = [&](Argument &Arg) {
    return R.Kinds.getKind(&Arg) == PointerKind::Context ||
           is_contained(getTagsOf(Arg), "arg:ctx");
  };
  auto Candidates = make_filter_range(Caller.args(), [&](Argument &Own) {
    return Own.getType() == Parameter.getType();
  });
  std::optional<ProgramKind> Kind = getProgramKind(Caller.getSection());
  // Only a tag can make `void *` a valid parameter, and most say "context".
  bool WantsContext =
      !*Wanted || IsContext(Parameter) ||
      (Kind && (*Wanted)->getName() == getContextName(Kind->Type));
  if (WantsContext)
    for (Argument &Own : Candidates)
      if (IsContext(Own))
        return &Own;
  // Nothing has checked a static function's parameters against their types.
  bool TrustsTypes = WantsContext || !isWalkedWithCaller(Caller) ||
                     !getTagsOf(Parameter).empty() ||
                     (*Wanted)->getName() == "bpf_dynptr";
  for (Argument &Own : Candidates)
    if (getDeclaredPointee(Own) == Wanted && (TrustsTypes || IsContext(Own)))
      return &Own;
  return Null;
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
      // This repair may have given a pointer its first use, in the callee.
      if (isa<UndefValue>(Argument) &&
          (Parameter.use_empty() || Parameter.getType()->isPointerTy())) {
        R.remark(I, "IgnoredArgument",
                 "passed a valid value for an argument that is not used");
        R.replace(Argument, findStandIn(Parameter, F, R));
      }
  }
}
