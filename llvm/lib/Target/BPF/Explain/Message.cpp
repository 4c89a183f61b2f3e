//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Messages are printed by LLVM's own printer, so editors know their format.
//
//===----------------------------------------------------------------------===//

#include "Explain/Message.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::bpf::explain;

/// Debug information has the whole path of a file that the user named briefly.
static std::string shorten(StringRef File) {
  SmallString<128> Here, Short = File;
  if (!sys::fs::current_path(Here))
    sys::path::replace_path_prefix(Short, (Here + "/").str(), "");
  return std::string(Short);
}

static void printLine(raw_ostream &OS, const Place &Where, StringRef Text,
                      SourceMgr::DiagKind Severity, StringRef Unit,
                      bool ShowsSource) {
  SourceMgr NoSources;
  ShowsSource &= Where.Column && Where.Column <= Where.Text.size();
  std::string Name = Where.Line ? shorten(Where.File) : Unit.str();
  if (Where.Line && !ShowsSource)
    Name += (":" + Twine(Where.Line) + ":" + Twine(std::max(Where.Column, 1u)))
                .str();
  SMDiagnostic(NoSources, SMLoc(), Name, ShowsSource ? int(Where.Line) : -1,
               ShowsSource ? int(Where.Column) - 1 : -1, Severity, Text,
               Where.Text, {})
      .print(nullptr, OS, OS.has_colors());
}

void llvm::bpf::explain::printNotes(raw_ostream &OS, const Message &M) {
  for (const Note &N : M.Notes)
    printLine(OS, N.Where, N.Text, SourceMgr::DK_Note, "",
              !N.Where.isOnLineOf(M.Where));
}

void llvm::bpf::explain::print(raw_ostream &OS, const Message &M,
                               SourceMgr::DiagKind Severity, StringRef Unit) {
  printLine(OS, M.Where,
            M.Where.Line ? M.Text : "in '" + M.Where.Function + "': " + M.Text,
            Severity, Unit, true);
  printNotes(OS, M);
}
