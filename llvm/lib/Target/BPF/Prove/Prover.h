//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Proves from a function's own checks that its accesses are in bounds and that
// its loops end. It relates numbers to each other, which the verifier cannot,
// through loops and through memory. Pointers must have been split into an
// object and an offset, and calls that matter inlined.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_PROVE_PROVER_H
#define LLVM_LIB_TARGET_BPF_PROVE_PROVER_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include <optional>
#include <vector>

namespace llvm {
class BasicBlock;
class Function;
class Instruction;
class Use;
class Value;

namespace bpf::prove {

/// No Linux has more bytes in the part of a packet that a program sees.
constexpr int64_t LongestPacket = 1 << 20;

struct Access {
  /// The operand with the pointer.
  Use *Pointer;
  /// The start of the object, or a choice among the starts of several.
  Value *Root;
  /// Integers. The extent is that of the object.
  Value *Offset, *Size, *Extent;
  bool Writes = false, MayBeEmpty = false, IsInPacket = false;
  /// A helper takes it as a number, so that it may point anywhere.
  bool IsOnlyAddress = false;
  /// A helper allows null in its place.
  bool MayBeNull = false;
};

struct Interval {
  int64_t Min = INT64_MIN, Max = INT64_MAX;
};

struct AccessProof {
  bool IsSafe = false;
  Interval Offset, Size;
};

/// The optimizer hoists an instruction with its flags, which then hold only
/// where the result is used. The prover takes what it learns to hold
/// throughout.
void dropPromises(Function &F);

struct Claims {
  std::vector<Access> Accesses;
  /// Whether the program's own memory may have other accesses, through pointers
  /// that were not followed.
  bool HasOtherAccesses = false;
  /// The lengths of packets.
  DenseSet<const Value *> Lengths;
  /// One that counts all parts of the packet, if nothing changes that.
  Instruction *WholeLength = nullptr;
  /// The offsets of pointers, each with the extent of its object.
  DenseMap<const Value *, Value *> Offsets;
  /// Those that stand for a phi of pointers, and are no number of the
  /// program's. Small steps do not take one round the address space.
  DenseSet<const Value *> Cursors;
  /// Map is the values of the one that a helper takes first.
  enum Reach : uint8_t { Packet, Map, NoVariable, Anything };
  /// The instructions that may write more than their accesses say.
  DenseMap<const Instruction *, Reach> WritesElsewhere;
};

struct Proofs {
  /// In the order of the claims.
  std::vector<AccessProof> Accesses;
  /// For the heads of the loops that surely end: how often they are run.
  DenseMap<const BasicBlock *, uint64_t> MostRounds;
  /// Of what the function returns, as a signed number.
  Interval Result;
};

/// Proves nothing if that would take too long.
Proofs prove(Function &F, const Claims &Wanted);

} // namespace bpf::prove
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_PROVE_PROVER_H
