//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What an object tells of the source of an instruction. Lines come from BTF;
// inlined calls and variables from DWARF, if it has not been stripped.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_EXPLAIN_SOURCES_H
#define LLVM_LIB_TARGET_BPF_EXPLAIN_SOURCES_H

#include "Explain/Message.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace llvm {
class DWARFContext;
class DWARFDie;
namespace object {
class ObjectFile;
} // namespace object

namespace bpf::explain {

class Sources {
public:
  /// \p Object must outlive this. It is read only when it is asked about.
  explicit Sources(MemoryBufferRef Object);
  ~Sources();

  /// The line is 0 for code that the compiler made up or merged.
  Place getPlace(const model::Program &Code, unsigned At);
  /// Innermost first. Each note has the name of the inlined function.
  std::vector<Note> getInlinedCalls(const model::Program &Code, unsigned At);
  /// The variable that \p Register holds before the instruction, or nothing.
  std::string getVariable(const model::Program &Code, unsigned At,
                          unsigned Register);

private:
  /// The scopes around an instruction, outermost first.
  SmallVector<DWARFDie, 4> getScopes(const model::Program &Code, unsigned At);

  MemoryBufferRef Object;
  std::unique_ptr<object::ObjectFile> File;
  std::unique_ptr<DWARFContext> Dwarf;
};

} // namespace bpf::explain
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_EXPLAIN_SOURCES_H
