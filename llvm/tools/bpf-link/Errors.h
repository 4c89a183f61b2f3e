//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The linker writes its output last, so any error may simply end it.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TOOLS_BPF_LINK_ERRORS_H
#define LLVM_TOOLS_BPF_LINK_ERRORS_H

#include "llvm/Support/Error.h"
#include "llvm/Support/WithColor.h"

namespace llvm::bpf::link {

constexpr StringLiteral ToolName = "bpf-link";

inline void reportError(const Twine &Message) {
  WithColor::error(errs(), ToolName) << Message << '\n';
}

inline void reportWarning(const Twine &Message) {
  WithColor::warning(errs(), ToolName) << Message << '\n';
}

[[noreturn]] inline void fail(const Twine &Message) {
  reportError(Message);
  std::exit(1);
}

inline void check(Error E, const Twine &File) {
  if (E)
    fail(File + ": " + toString(std::move(E)));
}

template <typename T> T check(Expected<T> Result, const Twine &File) {
  check(Result.takeError(), File);
  return std::move(*Result);
}

} // namespace llvm::bpf::link

#endif // LLVM_TOOLS_BPF_LINK_ERRORS_H
