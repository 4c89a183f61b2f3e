//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reports IR that is meant for other machines.
//
// This comes before the expansions, so that none has to think of types without
// a size, or of calls that carry more than their arguments.
//
//===----------------------------------------------------------------------===//

#include "Expand/Expansions.h"
#include "Expand/Functions.h"
#include "Expand/Queries.h"
#include "Support/Diagnostics.h"

using namespace llvm;
using namespace llvm::bpf;

static std::string describeFeature(const Twine &Name) {
  return ("BPF has nothing like '" + Name +
          "'; remove the attribute or the option that asks for it")
      .str();
}

static std::string describeType(Type *Ty) {
  if (Ty->isIntOrPtrTy())
    return "";
  if (isa<ScalableVectorType>(Ty))
    return "BPF has no scalable vectors; use a vector of a fixed length";
  if (Ty->isX86_AMXTy() || Ty->isTargetExtTy())
    return "this type belongs to another target; use integers and pointers";
  for (Type *Part : Ty->subtypes())
    if (std::string Problem = describeType(Part); !Problem.empty())
      return Problem;
  return "";
}

static bool isSignedPointer(const Value *V) {
  return isa<ConstantPtrAuth>(V) ||
         (isa<ConstantAggregate, ConstantExpr>(V) &&
          any_of(cast<User>(V)->operand_values(), isSignedPointer));
}

static std::string describeInstruction(const Instruction &I) {
  SmallVector<Type *, 4> Types{I.getType()};
  for (const Value *Operand : I.operand_values()) {
    if (isSignedPointer(Operand))
      return describeFeature("ptrauth");
    if (isa<Constant>(Operand))
      Types.push_back(Operand->getType());
  }
  if (const auto *Slot = dyn_cast<AllocaInst>(&I))
    Types.push_back(Slot->getAllocatedType());
  if (const auto *Step = dyn_cast<GetElementPtrInst>(&I))
    Types.push_back(Step->getSourceElementType());
  for (Type *Ty : Types)
    if (std::string Problem = describeType(Ty); !Problem.empty())
      return Problem;

  // Instruction selection drops a type check of a direct call.
  const auto *Call = dyn_cast<CallBase>(&I);
  if (Call && !Call->getIntrinsicID())
    for (unsigned Index : seq(Call->getNumOperandBundles()))
      if (StringRef Tag = Call->getOperandBundleAt(Index).getTagName();
          Tag != "convergencectrl" && Tag != "funclet" &&
          (Tag != "kcfi" || Call->isIndirectCall()))
        return describeFeature(Tag);
  return "";
}

static std::string describeComdat(const GlobalObject &Object) {
  const Comdat *Group = Object.getComdat();
  if (!Group || is_contained({Comdat::Any, Comdat::NoDeduplicate},
                             Group->getSelectionKind()))
    return "";
  return "ELF has no such kind of comdat as that of '" +
         Object.getName().str() + "'; use 'any'";
}

static std::string describeFunction(const Function &F) {
  if (F.getFnAttributeAsParsedInteger("patchable-function-prefix"))
    return describeFeature("patchable-function-prefix");
  if (F.hasFnAttribute(Attribute::SafeStack))
    return describeFeature("safestack");
  if (std::string Problem = describeComdat(F); !Problem.empty())
    return Problem;
  for (const Argument &Parameter : F.args())
    if (std::string Problem = describeType(Parameter.getType());
        !Problem.empty() && (!Parameter.use_empty() || F.hasLocalLinkage()))
      return Problem;
  return describeType(F.getReturnType());
}

/// Reports the first thing that is wrong with \p F.
static bool reject(const Function &F) {
  if (std::string Problem = describeFunction(F); !Problem.empty()) {
    reportError(F, DebugLoc(), Problem);
    return true;
  }
  for (const Instruction &I : instructions(F))
    if (std::string Problem = describeInstruction(I); !Problem.empty()) {
      reportError(I, Problem);
      return true;
    }
  return false;
}

bool bpf::rejectForeignIR(Module &M, ExpansionContext &) {
  bool Changed = false;
  for (GlobalVariable &Variable : M.globals()) {
    std::string Problem =
        Variable.hasInitializer() && isSignedPointer(Variable.getInitializer())
            ? "in '" + Variable.getName().str() +
                  "': " + describeFeature("ptrauth")
            : describeComdat(Variable);
    if (Problem.empty())
      continue;
    M.getContext().emitError(Problem);
    Variable.setInitializer(Constant::getNullValue(Variable.getValueType()));
    Variable.setComdat(nullptr);
    Changed = true;
  }
  SmallVector<Function *> Rejected;
  for (Function &F : M)
    if (!F.isDeclaration() && reject(F))
      Rejected.push_back(&F);
  discardBodies(M, Rejected);
  return Changed || !Rejected.empty();
}
