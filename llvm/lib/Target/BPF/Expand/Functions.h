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

#ifndef LLVM_LIB_TARGET_BPF_EXPAND_FUNCTIONS_H
#define LLVM_LIB_TARGET_BPF_EXPAND_FUNCTIONS_H

#include "llvm/IR/IRBuilder.h"

namespace llvm::bpf {

/// The attribute of what createRoutine makes.
inline constexpr StringLiteral MadeByCompiler = "bpf-routine";

/// A static function with an empty block.
/// Call describeRoutine when it has its body.
Function *createRoutine(Module &M, FunctionType *Ty, const Twine &Name);

/// Gives \p Routine debug information if its module has some: the kernel wants
/// BTF for all functions of a program or for none.
void describeRoutine(Function &Routine);

/// Calls a function of the module. Such a call must have a location.
CallInst *createRoutineCall(IRBuilderBase &B, Function *Callee,
                            ArrayRef<Value *> Arguments);

/// Moves the body, name and properties of \p F to a new function of type \p Ty.
/// The body still uses the arguments of \p F, and its calls still call \p F.
Function *moveBody(Function &F, FunctionType *Ty, AttributeList Attributes);

/// The labels that the assembly in \p Call defines under a fixed name.
SmallVector<StringRef, 1> getLabels(const CallBase &Call);

/// A copy of \p F in its module, with new names for the labels of its assembly.
Function *copyFunction(Function &F);

/// \p Old without what it promises of the effects and the result of a function.
AttributeList forgetEffects(LLVMContext &Ctx, AttributeList Old);

/// Makes a call of \p Callee before \p Call, which it is to replace.
CallInst *createCallLike(CallBase &Call, Function &Callee,
                         ArrayRef<Value *> Arguments, AttributeList Attributes);

/// Makes declarations of functions, and drops their aliases.
void discardBodies(Module &M, ArrayRef<Function *> Functions);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_EXPAND_FUNCTIONS_H
