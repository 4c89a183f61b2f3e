//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The constants that are known before the walk: those in read-only sections,
// and the registers that hold the same on every path.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_VERIFIER_CONSTANTS_H
#define LLVM_LIB_TARGET_BPF_VERIFIER_CONSTANTS_H

#include "Verifier/Dataflow.h"

namespace llvm::bpf::model {

/// A constant in the object.
struct Given {
  uint64_t Default;
  /// Its key as a setting, if a loader may change it.
  std::optional<uint64_t> Key = {};
};

/// The bytes must lie in the contents of the map.
Given readSection(const Program &Code, unsigned Map, uint64_t Offset,
                  unsigned Size);
/// The immediate of a move, of arithmetic or of a 64-bit load.
Given readImmediate(const Program &Code, const Flow &Facts, unsigned At);

/// Gives the value that a walk takes for a setting, if it takes only one.
using SettingReader = function_ref<std::optional<uint64_t>(Given)>;

struct Constant {
  enum Kind : uint8_t { Unknown, Number, Map, MapValue, Function };
  Kind Is = Unknown;
  /// Of the map or function.
  unsigned Index = 0;
  /// The number, or the offset in the map's value.
  uint64_t Bits = 0;

  /// The kernel keeps only those that fit in 32 bits.
  std::optional<uint32_t> getNumber() const {
    return Is == Number && isUInt<32>(Bits) ? std::optional<uint32_t>(Bits)
                                            : std::nullopt;
  }
};

/// By the slot of a call.
using ConstantArguments =
    DenseMap<unsigned, std::array<Constant, NumArgumentRegisters>>;

/// Also decides the jumps that compare constants.
ConstantArguments foldConstants(const Program &Code, const Flow &Facts,
                                SettingReader Setting, Edges &Paths);

} // namespace llvm::bpf::model

#endif // LLVM_LIB_TARGET_BPF_VERIFIER_CONSTANTS_H
