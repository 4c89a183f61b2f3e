//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Does to an object what libbpf does before the kernel sees its programs.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_LOADER_OBJECT_H
#define LLVM_LIB_TARGET_BPF_LOADER_OBJECT_H

#include "Loader/Options.h"
#include "Verifier/Program.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace llvm::bpf::loader {

struct Context;

class Object {
public:
  /// Fails if the file is damaged, or a setting does not suit its variable.
  /// \p Buffer and \p Given must outlive the object.
  static Expected<Object> read(MemoryBufferRef Buffer, const Options &Given);
  Object(Object &&);
  Object &operator=(Object &&);
  ~Object();

  /// Programs are numbered in the order of the file.
  unsigned getNumPrograms() const { return Programs.size(); }
  StringRef getProgramName(unsigned Index) const;
  /// The result borrows from the object, which may be moved meanwhile.
  model::Program link(unsigned Index) const;

  /// Whether the object has the variable that one of the settings names.
  bool usesSetting(StringRef Name) const;

private:
  Object();

  std::unique_ptr<Context> Ctx;
  /// Indices of functions.
  std::vector<unsigned> Programs;
};

} // namespace llvm::bpf::loader

#endif // LLVM_LIB_TARGET_BPF_LOADER_OBJECT_H
