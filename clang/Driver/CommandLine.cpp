//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads clang's command line. Clang's own table of options would need its
// headers, which are not a dependency.
//
//===----------------------------------------------------------------------===//

#include "CommandLine.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace llvm::bpf::driver;

static bool isOneOf(StringRef Word, std::initializer_list<StringRef> Words) {
  return is_contained(Words, Word);
}

CommandLine::CommandLine(ArrayRef<const char *> Arguments) {
  HasOwnName =
      sys::path::filename(Arguments.consume_front()).starts_with("bpf-clang");
  StringRef Target = HasOwnName ? "bpf" : "";
  auto Take = [&]() -> StringRef {
    const char *Word = Arguments.empty() ? nullptr : Arguments.consume_front();
    // Null marks the end of a line in a response file.
    return Word ? Word : "";
  };

  while (!Arguments.empty()) {
    StringRef Word = Take();
    if (Word == "--")
      break;
    if (Word == "-target")
      Target = Take();
    else if (Word.consume_front("--target="))
      Target = Word;
    else if (Word == "-mllvm")
      BackendOptions.push_back(Take());
    else if (Word.consume_front("-mllvm=") || Word.starts_with("-mcpu=") ||
             Word.starts_with("-O"))
      BackendOptions.push_back(Word);
    else if (Word == "-Xclang" || Word.starts_with("-fpass-plugin="))
      LoadsPasses |=
          (Word == "-Xclang" ? Take() : Word).starts_with("-fpass-plugin=");
    else if (isOneOf(Word, {"-Xlinker", "-Xassembler", "-Xpreprocessor"}))
      Take();
    else if (isOneOf(Word, {"--help", "-help", "--help-hidden"}))
      AsksForHelp = true;
    else if (Word == "--version")
      AsksForVersion = true;
    else if (isOneOf(Word, {"-nostdinc", "-nostdlibinc"}) ||
             Word.starts_with("--sysroot") || Word.starts_with("-isysroot"))
      ChoosesSystemHeaders = true;
    else if (isOneOf(Word, {"-c", "-S", "--compile", "--assemble"}))
      StopsBeforeLinking = true;
    else if (Word.starts_with("-save-temps") ||
             Word.starts_with("--save-temps"))
      SavesTemporaries = true;
    else if (Word == "-flto" || Word.starts_with("-flto=") ||
             Word == "-fno-lto")
      UsesLTO = Word != "-fno-lto";
  }
  TargetsBPF = Triple(Triple::normalize(Target)).isBPF();
}
