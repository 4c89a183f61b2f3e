//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An object file as a loader leaves it: placed in memory and relocated. CO-RE
// records are not applied, so accesses keep the object's own layout.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TOOLS_BPF_RUN_IMAGE_H
#define LLVM_TOOLS_BPF_RUN_IMAGE_H

#include "Instruction.h"
#include "Memory.h"
#include "llvm/Support/Error.h"
#include <map>
#include <memory>

namespace llvm::object {
class ObjectFile;
} // namespace llvm::object

namespace llvm::bpfrun {

struct Function {
  std::string Name;
  uint64_t Address;
  bool IsGlobal;
};

struct Map {
  uint64_t KeySize = 0, ValueSize = 0, MaxEntries = 0;
  /// Every index below MaxEntries has a value, from the start.
  bool IsArray = false;
  std::map<std::vector<uint8_t>, Region *> Values;
};

struct Image {
  explicit Image(endianness Order) : Mem(Order) {}

  Memory Mem;
  /// In the order of their addresses.
  std::vector<Function> Functions;
  /// The decoded slots of each code region.
  std::map<const Region *, std::vector<Instruction>> Code;
  /// By the address of their definition.
  std::map<uint64_t, Map> Maps;
};

Expected<std::unique_ptr<Image>> loadImage(const object::ObjectFile &Object);

/// The definitions in `.maps`, by name, as the object's BTF gives them.
Expected<std::map<std::string, Map>> readMaps(const object::ObjectFile &Object);

} // namespace llvm::bpfrun

#endif // LLVM_TOOLS_BPF_RUN_IMAGE_H
