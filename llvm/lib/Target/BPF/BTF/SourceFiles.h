//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The text of source lines, which the verifier quotes in its log.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_BTF_SOURCEFILES_H
#define LLVM_LIB_TARGET_BPF_BTF_SOURCEFILES_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"
#include <vector>

namespace llvm {
class DIFile;

namespace bpf {

struct SourceLine {
  StringRef Path;
  StringRef Text;
};

class SourceFiles {
public:
  /// Whatever cannot be found is empty. The result lives as long as this does.
  SourceLine getLine(const DIFile *File, unsigned Line);

private:
  struct Contents {
    std::unique_ptr<MemoryBuffer> Buffer;
    std::vector<StringRef> Lines;
  };

  const StringMapEntry<Contents> &load(const DIFile &File);

  StringMap<Contents> ByPath;
  DenseMap<const DIFile *, const StringMapEntry<Contents> *> ByNode;
};

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_BTF_SOURCEFILES_H
