//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A function after allocation, reduced to what decides the verifier's walk and
// laid out for going through it many times.
//
// Addresses are modelled as large numbers, far apart.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_WALK_OUTLINE_H
#define LLVM_LIB_TARGET_BPF_WALK_OUTLINE_H

#include "Walk/Interval.h"

namespace llvm::bpf {

/// A register by its number, or after those a stack slot that is loaded from.
using Place = uint8_t;
constexpr Place NumRegisters = 11, MostPlaces = 64, Nowhere = MostPlaces;
/// A bit for each place.
using PlaceSet = uint64_t;

constexpr uint64_t FramePointer = uint64_t(1) << 40;

struct Step {
  enum Kind : uint8_t {
    /// The target takes the low `Bits` of the source.
    Copy,
    Compute,
    /// The target is a new pointer. The constant says whether it may be null.
    Point,
    /// The target is an error, or at most the source.
    Count,
    /// The verifier needs to know the target exactly.
    Rely,
    /// The target is an argument of a call.
    Pass,
    /// Of the frame at `Offset`. A store takes the source, and may have
    /// the target for its base.
    Load,
    Store,
    /// A helper reads, or only writes, the target. The source is the size.
    Lend,
    Fill,
    /// The same for a key or a value of the map in the source.
    LendKey,
    LendValue,
    /// Of the target with the source.
    Compare
  };
  Kind What = Copy;
  Place Target = Nowhere, Source = Nowhere;
  uint8_t Bits = 64;
  AluOp Op = AluOp::Mov;
  Condition Cond = Condition::EQ;
  int16_t Offset = 0;
  /// In place of a source.
  Interval Constant;
};

/// Instructions that no checkpoint can come between. A jump is a stretch by
/// itself, which counts no instructions and has no steps but its test.
struct Stretch {
  unsigned FirstStep = 0, EndStep = 0;
  unsigned Instructions = 0, Jumps = 0;
  /// For a jump within assembly, a later stretch of the same block; or 0.
  unsigned JumpsTo = 0;
  /// It is a conditional jump, whose test is the step at `EndStep`.
  bool Tests = false;
  /// It follows a call, or assembly jumps to it.
  bool IsPrunePoint = false;
  /// It is the call that asks an iterator for its next element.
  bool Iterates = false;
  /// The places whose values at its start may yet be asked for.
  SmallVector<Place, 24> Live;
};

struct Outline {
  static constexpr int NoBlock = -1;

  struct Block {
    /// The last stretch stands for the jumps.
    unsigned FirstStretch = 0, LastStretch = 0;
    /// The place in reverse post-order.
    unsigned Order = 0;
    /// By the outcome of the test. Without a test there is only the first, and
    /// after an exit or an indirect jump neither.
    std::array<int, 2> Arms = {NoBlock, NoBlock};
    bool IsInvertible = false;
    /// It is a single `exit`, which stands in for any `goto` to it.
    bool OnlyExits = false;
    /// Reached from assembly or through a table.
    SmallVector<int, 0> OtherSuccessors;
    SmallVector<int, 2> Predecessors;

    bool branches() const { return Arms[1] != NoBlock; }
  };

  /// The blocks of \p MF are numbered in order.
  explicit Outline(MachineFunction &MF);
  /// Leaves out all steps.
  void dropValues();

  SmallVector<Block, 0> Blocks;
  /// Their numbers in reverse post-order.
  SmallVector<int, 0> InOrder;
  SmallVector<Stretch, 0> Stretches;
  SmallVector<Step, 0> Steps;
  /// For each slot, the addresses of the object that it is a part of.
  SmallVector<Interval> Objects;
  /// The bytes in a key and in a value of each global that is a map, by its
  /// address over FramePointer.
  SmallVector<std::array<unsigned, 2>> MapSizes;
  SmallVector<Place, 0> PointerArguments;
  /// Of the instructions other than `goto`.
  unsigned Slots = 0;
  bool HasValues = true;
  bool EntersCallees = false;

private:
  void keepWhatMatters();
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_WALK_OUTLINE_H
