//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This goes by the text, and says nothing where that leaves a doubt.
//
//===----------------------------------------------------------------------===//

#include "Explain/Returns.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::explain;

static std::vector<Place> readLines(const Place &First, unsigned Last) {
  std::vector<Place> Lines;
  if (auto File = MemoryBuffer::getFile(First.File, /*IsText=*/true))
    for (line_iterator Line(**File, /*SkipBlanks=*/false);
         !Line.is_at_eof() && Line.line_number() <= Last; ++Line)
      if (Line.line_number() >= First.Line)
        Lines.push_back({First.File, First.Function,
                         unsigned(Line.line_number()), 1, Line->rtrim().str()});
  return Lines;
}

std::optional<Place> explain::findReturnAfter(const Place &Branch,
                                              unsigned LaterTests) {
  constexpr unsigned LinesForTest = 4;
  int Left = LaterTests;
  for (Place &Line :
       readLines(Branch, Branch.Line + LinesForTest * (LaterTests + 1))) {
    StringRef Text = StringRef(Line.Text).split("//").first;
    StringRef Rest =
        Line.Line == Branch.Line ? Text.substr(Branch.Column) : Text;
    int Statements = Rest.count("if (") + Rest.count("if(");
    if (Statements && Left <= 0)
      break;
    Left -= Statements + Rest.count("||") + Rest.count("&&");
    size_t Column = std::min(Text.find("return"), Text.find("goto "));
    if (Left <= 0 && Column != StringRef::npos) {
      Line.Column = Column + 1;
      return Line;
    }
    if (Left <= 0 && Rest.contains('}'))
      break;
  }
  return std::nullopt;
}

std::optional<Place> explain::findReturnOf(std::optional<int32_t> Constant,
                                           const Place &First,
                                           const Place &Last) {
  std::optional<Place> Found;
  for (Place &Line :
       readLines(First.File == Last.File ? First : Last, Last.Line)) {
    auto [Before, After] =
        StringRef(Line.Text).split("//").first.split("return ");
    StringRef Result = After.split(';').first.trim();
    int32_t Literal;
    bool IsVariable = any_of(Result, isLower);
    bool Fits = !Result.getAsInteger(0, Literal) ? Constant == Literal
                : Constant
                    ? !IsVariable && (*Constant < 0) == Result.starts_with("-")
                    : IsVariable;
    if (Result.empty() || !Fits)
      continue;
    if (Found)
      return std::nullopt;
    Line.Column = Before.size() + 1;
    Found = Line;
  }
  return Found;
}
