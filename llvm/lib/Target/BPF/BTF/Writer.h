//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Writes the sections .BTF and .BTF.ext.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_BTF_WRITER_H
#define LLVM_LIB_TARGET_BPF_BTF_WRITER_H

#include "BTF/BTFType.h"
#include "BTF/SourceFiles.h"
#include "llvm/ADT/MapVector.h"
#include <string>
#include <vector>

namespace llvm {
class MCStreamer;

namespace bpf {

struct FunctionRecord {
  const MCSymbol *Label;
  uint32_t TypeId;
};

struct LineRecord {
  const MCSymbol *Label;
  SourceLine Source;
  unsigned Line;
  unsigned Column;
};

struct RelocationRecord {
  const MCSymbol *Label;
  uint32_t TypeId;
  std::string Access;
  BTF::PatchableRelocKind Kind;
};

/// What .BTF.ext says about one section, in order of address.
struct CodeRecords {
  std::vector<FunctionRecord> Functions;
  std::vector<LineRecord> Lines;
  std::vector<RelocationRecord> Relocations;
};

using RecordsBySection = MapVector<StringRef, CodeRecords>;

/// \p Types must be in the order of their ids.
void writeBTF(MCStreamer &Out, ArrayRef<BTFType *> Types,
              const RecordsBySection &Code);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_BTF_WRITER_H
