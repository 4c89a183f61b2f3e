//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Recognises Rust and Zig, and tells their standard libraries from the program.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_SUPPORT_LANGUAGES_H
#define LLVM_LIB_TARGET_BPF_SUPPORT_LANGUAGES_H

namespace llvm {
class DebugLoc;
class Function;
class Module;

namespace bpf {

/// Whether rustc made \p M, or a part of it.
bool isFromRust(const Module &M);
/// The same for Zig, which says so only in debug information.
bool isFromZig(const Module &M);

/// Whether \p F is one of the ways in which Rust or Zig starts a panic.
bool startsPanic(const Function &F);

/// \p Loc, or the user's line into which the library's code there was inlined.
DebugLoc skipLibrary(const DebugLoc &Loc);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_SUPPORT_LANGUAGES_H
