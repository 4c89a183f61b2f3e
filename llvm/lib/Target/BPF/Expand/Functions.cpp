//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Making functions, and giving them other signatures.
//
//===----------------------------------------------------------------------===//

#include "Expand/Functions.h"
#include "Expand/Queries.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

Function *bpf::createRoutine(Module &M, FunctionType *Ty, const Twine &Name) {
  Function *Routine =
      Function::Create(Ty, GlobalValue::InternalLinkage, Name, M);
  Routine->setDoesNotThrow();
  Routine->addFnAttr(MadeByCompiler);
  BasicBlock::Create(M.getContext(), "", Routine);
  return Routine;
}

void bpf::describeRoutine(Function &Routine) {
  Module &M = *Routine.getParent();
  if (M.debug_compile_units().empty())
    return;
  DICompileUnit &Unit = **M.debug_compile_units_begin();
  // Without a prototype here, BTF gets one from the function's type.
  DIBuilder Builder(M, true, &Unit);
  DISubprogram *Description = Builder.createFunction(
      Unit.getFile(), Routine.getName(), "", Unit.getFile(), /*LineNo=*/0,
      Builder.createSubroutineType(Builder.getOrCreateTypeArray({})),
      /*ScopeLine=*/0, DINode::FlagArtificial,
      DISubprogram::SPFlagDefinition | DISubprogram::SPFlagLocalToUnit);
  Builder.finalizeSubprogram(Description);
  Routine.setSubprogram(Description);
  for (Instruction &I : instructions(Routine))
    I.setDebugLoc(DILocation::get(M.getContext(), 0, 0, Description));
}

CallInst *bpf::createRoutineCall(IRBuilderBase &B, Function *Callee,
                                 ArrayRef<Value *> Arguments) {
  CallInst *Call = B.CreateCall(Callee, Arguments);
  Call->setCallingConv(Callee->getCallingConv());
  if (DISubprogram *Scope = Call->getFunction()->getSubprogram();
      Scope && !Call->getDebugLoc())
    Call->setDebugLoc(DILocation::get(B.getContext(), 0, 0, Scope));
  return Call;
}

Function *bpf::moveBody(Function &F, FunctionType *Ty,
                        AttributeList Attributes) {
  Function *New = Function::Create(Ty, F.getLinkage(), F.getAddressSpace());
  F.getParent()->getFunctionList().insert(F.getIterator(), New);
  New->copyAttributesFrom(&F);
  New->setComdat(F.getComdat());
  New->setAttributes(Attributes);
  New->copyMetadata(&F, 0);
  New->takeName(&F);
  New->splice(New->begin(), &F);
  // The new signature may bring addresses in the frame to its calls.
  for (Instruction &I : instructions(*New))
    if (auto *Call = dyn_cast<CallInst>(&I); Call && !Call->isMustTailCall())
      Call->setTailCall(false);
  return New;
}

AttributeList bpf::forgetEffects(LLVMContext &Ctx, AttributeList Old) {
  for (Attribute::AttrKind Kind : {Attribute::Memory, Attribute::Speculatable,
                                   Attribute::AllocSize, Attribute::NoReturn})
    Old = Old.removeFnAttribute(Ctx, Kind);
  if (unsigned Index; Old.hasAttrSomewhere(Attribute::Returned, &Index))
    Old = Old.removeAttributeAtIndex(Ctx, Index, Attribute::Returned);
  return Old.removeAttributesAtIndex(Ctx, AttributeList::ReturnIndex);
}

CallInst *bpf::createCallLike(CallBase &Call, Function &Callee,
                              ArrayRef<Value *> Arguments,
                              AttributeList Attributes) {
  CallInst *New = IRBuilder<>(&Call).CreateCall(&Callee, Arguments);
  New->setCallingConv(Call.getCallingConv());
  New->setAttributes(Attributes);
  return New;
}

void bpf::discardBodies(Module &M, ArrayRef<Function *> Functions) {
  for (Function *F : Functions) {
    F->deleteBody();
    F->setComdat(nullptr);
  }
  // An alias must name a definition.
  for (GlobalAlias &Alias : make_early_inc_range(M.aliases()))
    if (is_contained(Functions, Alias.getAliaseeObject())) {
      Alias.replaceAllUsesWith(Alias.getAliasee());
      Alias.eraseFromParent();
    }
}

SmallVector<StringRef, 1> bpf::getLabels(const CallBase &Call) {
  static const Regex Label("(^|[\n;/])[ \t]*([A-Za-z_.][A-Za-z0-9_.]*)[ \t]*:");
  SmallVector<StringRef, 1> Labels;
  if (const auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand())) {
    SmallVector<StringRef, 3> Parts;
    for (StringRef Rest = Asm->getAsmString(); Label.match(Rest, &Parts);
         Rest = Rest.substr(Parts[0].end() - Rest.begin()))
      Labels.push_back(Parts[2]);
  }
  return Labels;
}

/// \p Text with \p Suffix after each of the \p Names.
static std::string rename(StringRef Text, ArrayRef<StringRef> Names,
                          StringRef Suffix) {
  std::string Renamed;
  while (!Text.empty()) {
    StringRef Word = Text.take_while(
        [](char C) { return isAlnum(C) || C == '_' || C == '.'; });
    if (Word.empty())
      Word = Text.take_front();
    Renamed += Word;
    if (is_contained(Names, Word))
      Renamed += Suffix;
    Text = Text.drop_front(Word.size());
  }
  return Renamed;
}

Function *bpf::copyFunction(Function &F) {
  ValueToValueMapTy Map;
  Function *Copy = CloneFunction(&F, Map);
  auto Statements = findInstructions<CallBase>(
      *Copy, [](CallBase &Call) { return Call.isInlineAsm(); });
  SmallVector<StringRef> Labels;
  for (CallBase *Call : Statements)
    append_range(Labels, getLabels(*Call));
  // The copy's name ends in a number that no other has.
  std::string Suffix = Copy->getName().substr(F.getName().size()).str();
  for (CallBase *Call : Statements) {
    const auto *Asm = cast<InlineAsm>(Call->getCalledOperand());
    Call->setCalledOperand(InlineAsm::get(
        Asm->getFunctionType(), rename(Asm->getAsmString(), Labels, Suffix),
        Asm->getConstraintString(), Asm->hasSideEffects()));
  }
  return Copy;
}
