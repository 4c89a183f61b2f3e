//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The steps of linking, in their order.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TOOLS_BPF_LINK_LINK_H
#define LLVM_TOOLS_BPF_LINK_LINK_H

#include "Object.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"

namespace llvm::bpf::link {

struct Inputs {
  std::vector<Object> Objects;
  std::vector<std::unique_ptr<Module>> Modules;
  /// How many objects stand before the first module.
  size_t PlaceOfModules = 0;
  bool HasPrograms = false;
  /// Only tags in BTF refer to these.
  StringSet<> ExceptionCallbacks;
};

/// Reads the files, and those members of the archives that are needed. Fails if
/// a symbol is defined twice.
Inputs readInputs(ArrayRef<std::string> Paths, LLVMContext &Context,
                  StringPool &Strings);

struct CompileOptions {
  /// Empty for the one that the modules were compiled for.
  std::string CPU;
  CodeGenOptLevel Level;
  /// Another link will follow, which may need any function.
  bool IsPartial;
};

/// Optimises the modules as one, and returns their object file.
std::unique_ptr<MemoryBuffer> compileModules(Inputs &Files,
                                             const CompileOptions &Options);

/// Prints the diagnostics of \p Context as the linker's.
void installDiagnosticHandler(LLVMContext &Context);

/// \p Objects have one byte order, and no symbol has two strong definitions.
/// Unless the link \p IsPartial, a weak symbol that nothing supplies is null.
Object mergeObjects(MutableArrayRef<Object> Objects, StringPool &Strings,
                    bool IsPartial);

/// Fails if a symbol is left that no loader would supply.
void checkCompleteness(const Object &Linked, StringPool &Strings);

} // namespace llvm::bpf::link

#endif // LLVM_TOOLS_BPF_LINK_LINK_H
