//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Errors and warnings about the user's program. They are located and do not
// stop compilation, so the caller must leave valid IR behind.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_SUPPORT_DIAGNOSTICS_H
#define LLVM_LIB_TARGET_BPF_SUPPORT_DIAGNOSTICS_H

namespace llvm {
class DebugLoc;
class Function;
class Instruction;
class Twine;

namespace bpf {
/// Reports an error at \p Loc, or at \p F itself if there is no such line.
void reportError(const Function &F, const DebugLoc &Loc, const Twine &Message);
void reportError(const Instruction &I, const Twine &Message);
void reportWarning(const Instruction &I, const Twine &Message);
} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_SUPPORT_DIAGNOSTICS_H
