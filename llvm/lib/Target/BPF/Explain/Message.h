//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What is said to the user about a program, in the format of a compiler.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_EXPLAIN_MESSAGE_H
#define LLVM_LIB_TARGET_BPF_EXPLAIN_MESSAGE_H

#include "Verifier/Program.h"
#include "llvm/Support/SourceMgr.h"

namespace llvm::bpf::explain {

/// Without line information, the line is 0 and only the function is known.
struct Place {
  std::string File, Function;
  unsigned Line = 0, Column = 0;
  /// That of the whole line, if it is known.
  std::string Text = {};

  bool isOnLineOf(const Place &Other) const {
    return Line == Other.Line && File == Other.File;
  }
};

struct Note {
  Place Where;
  std::string Text;
};

struct Message {
  Place Where;
  std::string Text;
  std::vector<Note> Notes = {};
  /// The kernel takes the program, and runs it wrongly.
  bool IsWrongResult = false;
};

/// \p Unit stands for the file of a place that has none.
void print(raw_ostream &OS, const Message &M, SourceMgr::DiagKind Severity,
           StringRef Unit);
void printNotes(raw_ostream &OS, const Message &M);

} // namespace llvm::bpf::explain

#endif // LLVM_LIB_TARGET_BPF_EXPLAIN_MESSAGE_H
