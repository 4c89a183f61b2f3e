//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// How the expansions tell BTF that a function is no longer called as its source
// declares it. The kernel checks calls against BTF.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_SUPPORT_LOWEREDSIGNATURES_H
#define LLVM_LIB_TARGET_BPF_SUPPORT_LOWEREDSIGNATURES_H

#include "llvm/IR/Function.h"

namespace llvm::bpf {

/// An attribute of a parameter that the source does not have. Its value is the
/// parameter's name. All other parameters are the source's first ones.
constexpr StringLiteral AddedParameter = "bpf-added";
/// The name of the one that points to room for the source's result.
constexpr StringLiteral ResultParameter = "__result";

/// An attribute of a function whose result is not the source's.
constexpr StringLiteral ChangedResult = "bpf-changed-result";

/// An attribute of a kfunc that the compiler has declared itself, so that it
/// has no debug information.
constexpr StringLiteral DeclaredByCompiler = "bpf-kfunc";

inline void markAsAdded(Argument &Parameter, StringRef Name) {
  Parameter.addAttr(
      Attribute::get(Parameter.getContext(), AddedParameter, Name));
}

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_SUPPORT_LOWEREDSIGNATURES_H
