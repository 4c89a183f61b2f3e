//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads source files and cuts them into lines.
//
//===----------------------------------------------------------------------===//

#include "BTF/SourceFiles.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::bpf;

/// The verifier prints no more than this at a time, and BTF's size is limited.
constexpr size_t MaxLineLength = 1024;

/// Counts lines as Clang does: each ends in LF, CR LF or CR.
static std::vector<StringRef> splitLines(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  std::vector<StringRef> Lines;
  bool HasCR = Text.contains('\r');
  while (!Text.empty()) {
    Lines.push_back(
        Text.take_front(HasCR ? Text.find_first_of("\r\n") : Text.find('\n')));
    Text = Text.substr(Lines.back().size());
    Text.consume_front("\r");
    Text.consume_front("\n");
  }
  return Lines;
}

const StringMapEntry<SourceFiles::Contents> &
SourceFiles::load(const DIFile &File) {
  SmallString<128> Path;
  if (!sys::path::is_absolute(File.getFilename()))
    Path = File.getDirectory();
  sys::path::append(Path, File.getFilename());

  auto [Entry, IsNew] = ByPath.try_emplace(Path);
  if (!IsNew)
    return *Entry;
  Contents &Loaded = Entry->second;
  if (std::optional<StringRef> Embedded = File.getSource()) {
    Loaded.Lines = splitLines(*Embedded);
    return *Entry;
  }
  // Reading a pipe for a second time would block.
  if (!sys::fs::is_regular_file(Path))
    return *Entry;
  if (auto Buffer = MemoryBuffer::getFile(Path)) {
    Loaded.Buffer = std::move(*Buffer);
    Loaded.Lines = splitLines(Loaded.Buffer->getBuffer());
  }
  return *Entry;
}

SourceLine SourceFiles::getLine(const DIFile *File, unsigned Line) {
  if (!File)
    return {};
  const StringMapEntry<Contents> *&Entry = ByNode[File];
  if (!Entry)
    Entry = &load(*File);
  const std::vector<StringRef> &Lines = Entry->second.Lines;
  if (Line == 0 || Line > Lines.size())
    return {Entry->first(), ""};
  return {Entry->first(), Lines[Line - 1].take_front(MaxLineLength)};
}
