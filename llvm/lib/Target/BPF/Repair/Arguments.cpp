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

/// What \p Arg is declared to point to, which is null for `void`.
static std::optional<DIType *> getPointee(const Argument &Arg) {
  const Function &F = *Arg.getParent();
  const DISubprogram *Subprogram = F.getSubprogram();
  if (!Subprogram || !Subprogram->getType() || !Arg.getType()->isPointerTy())
    return std::nullopt;
  auto Types = Subprogram->getType()->getTypeArray();
  if (Types.size() == F.arg_size() + 1)
    if (auto *Pointer = dyn_cast_or_null<DIDerivedType>(
            stripQualifiersAndTypedefs(Types[Arg.getArgNo() + 1])))
      return stripQualifiersAndTypedefs(Pointer->getBaseType());
  return std::nullopt;
}

static SmallVector<StringRef, 2> getTagsOf(const Argument &Arg) {
  if (const DISubprogram *Subprogram = Arg.getParent()->getSubprogram())
    for (const MDNode *Node : Subprogram->getRetainedNodes())
      if (const auto *Variable = dyn_cast<DILocalVariable>(Node);
          Variable && Variable->getArg() == Arg.getArgNo() + 1)
        return getTags(Variable->getAnnotations(), "btf_decl_tag");
  return {};
}

/// What \p Caller can pass for \p Parameter. Null will do for plain memory, but
/// not for the context or an object of the kernel's.
static Value *findStandIn(Argument &Parameter, Function &Caller, Repairer &R) {
  Value *Null = Constant::getNullValue(Parameter.getType());
  std::optional<DIType *> Wanted = getPointee(Parameter);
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
                     !getTagsOf(Parameter).empty();
  for (Argument &Own : Candidates)
    if (getPointee(Own) == Wanted && (TrustsTypes || IsContext(Own)))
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
