//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// How much memory the verifier will allow around a pointer.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_ANALYSIS_OBJECTEXTENT_H
#define LLVM_LIB_TARGET_BPF_ANALYSIS_OBJECTEXTENT_H

#include "llvm/ADT/StringRef.h"
#include <optional>

namespace llvm {
class DataLayout;
class Value;

namespace bpf {

/// The numbers of bytes of an object that lie before and after a pointer.
struct ObjectExtent {
  int64_t Before, After;
};

/// Knows variables, the values of maps and ring buffer records. Where
/// \p Pointer has several sources it gives the least that they allow.
std::optional<ObjectExtent> getObjectExtent(const Value *Pointer,
                                            const DataLayout &DL);

/// The size of \p Part, which is "key" or "value", or 0 if it is unknown.
uint64_t getMapPartSize(const Value *Map, StringRef Part);
/// The same for a number in a map's definition, such as "max_entries".
uint64_t getMapNumber(const Value *Map, StringRef Name);
/// Whether \p Map, or one of the maps that it chooses among, holds sockets.
bool mayHoldSockets(const Value *Map);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_ANALYSIS_OBJECTEXTENT_H
