//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The maps that hold variables, and the values that a loader gives to those.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_LOADER_DATA_H
#define LLVM_LIB_TARGET_BPF_LOADER_DATA_H

#include "Loader/Context.h"

namespace llvm::bpf::loader {

/// An array with one value of \p Size bytes.
model::MapDefinition makeDataMap(StringRef Name, uint32_t Size,
                                 bool IsReadOnly);

/// A variable that lies within the contents of a read-only map.
struct Variable {
  StringRef Name;
  uint32_t Type, Offset, Size;
};

void writeNumber(model::MapDefinition &Map, const Variable &V, uint64_t Value,
                 endianness Order);

/// Writes the values that the options have for \p V or its members. If
/// \p IsOpen, the rest of it is known only to the loader.
Error applySettings(Context &Ctx, model::MapDefinition &Map, const Variable &V,
                    bool IsOpen);

} // namespace llvm::bpf::loader

#endif // LLVM_LIB_TARGET_BPF_LOADER_DATA_H
