//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The types of maps, and what each is good for.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_KERNEL_MAPS_H
#define LLVM_LIB_TARGET_BPF_KERNEL_MAPS_H

#include "Kernel/ProgramTypes.h"

namespace llvm::bpf {

/// The kernel's `enum bpf_map_type`.
enum class MapType : uint8_t {
  Unspecified,
  Hash,
  Array,
  ProgArray,
  PerfEventArray,
  PerCpuHash,
  PerCpuArray,
  StackTrace,
  CgroupArray,
  LruHash,
  LruPerCpuHash,
  LpmTrie,
  ArrayOfMaps,
  HashOfMaps,
  DevMap,
  SockMap,
  CpuMap,
  XskMap,
  SockHash,
  CgroupStorageDeprecated,
  ReuseportSockArray,
  PerCpuCgroupStorage,
  Queue,
  Stack,
  SkStorage,
  DevMapHash,
  StructOps,
  Ringbuf,
  InodeStorage,
  TaskStorage,
  BloomFilter,
  UserRingbuf,
  CgroupStorage,
  Arena,
  InsnArray,
  ResizableHash,
};

/// The flags of a map that the verifier heeds.
enum MapFlag : uint32_t {
  ReadOnlyForPrograms = 1 << 7,
  WriteOnlyForPrograms = 1 << 8,
  /// The maps in a map of maps may differ in their number of entries.
  InnerMap = 1 << 12,
};

/// For messages, as in the kernel's API: "BPF_MAP_TYPE_HASH". Empty for a type
/// that the tables lack.
StringRef getName(MapType Type);
KernelVersion getFirstKernel(MapType Type);
/// The kernel's structure for such a map, which starts with a `bpf_map`.
StringRef getStructureName(MapType Type);

/// Whether a lookup gives a socket in place of a value.
inline bool holdsSockets(MapType Type) {
  return Type == MapType::SockMap || Type == MapType::SockHash ||
         Type == MapType::XskMap || Type == MapType::ReuseportSockArray;
}

/// Whether a program may refer to such a map at all. Some are safe only for
/// programs that do not sleep.
bool mayUseMap(MapType Type, const ProgramKind &Kind, KernelVersion Kernel);
/// The same for a map whose values hold a spin lock, or a timer.
bool mayUseSpinLocks(const ProgramKind &Kind, KernelVersion Kernel);
bool mayUseTimers(const ProgramKind &Kind, KernelVersion Kernel);

/// Whether any program may give a map of this type to \p Helper.
bool mayPassMap(MapType Type, unsigned Helper);
/// Whether this kind of program may. Few can change a map of sockets.
bool mayPassMap(MapType Type, unsigned Helper, const ProgramKind &Kind,
                KernelVersion Kernel);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_KERNEL_MAPS_H
