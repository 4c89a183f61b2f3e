//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the verifier knows of registers and stack slots on one path.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_WALK_KNOWLEDGE_H
#define LLVM_LIB_TARGET_BPF_WALK_KNOWLEDGE_H

#include "Walk/Outline.h"
#include "Walk/StackShape.h"

namespace llvm::bpf {

struct Known {
  Interval Bounds;
  /// What the value was made from: a bit for each place that the last
  /// checkpoint has saved, in their order.
  PlaceSet Origins = 0;
  /// Equal for copies, which share what a comparison teaches; or 0.
  uint16_t Family = 0;
  /// For a pointer into the packet, the bytes that have been checked.
  uint16_t Checked = 0;
  /// What was added to a pointer that has no address in the outline. Any other
  /// value has the whole range.
  int16_t LeastOffset = INT16_MIN, MostOffset = INT16_MAX;

  static Known pointer(Interval Bounds) {
    Known Result{Bounds};
    Result.LeastOffset = Result.MostOffset = 0;
    return Result;
  }
  bool isPointer() const { return LeastOffset != INT16_MIN; }
  bool covers(const Known &Other) const {
    return LeastOffset <= Other.LeastOffset && Other.MostOffset <= MostOffset &&
           Checked <= Other.Checked && Bounds.contains(Other.Bounds);
  }
};

class Knowledge {
public:
  explicit Knowledge(const Outline &Function);

  /// As at the function's entry.
  void reset();
  MutableArrayRef<Known> getPlaces() { return Places; }

  StackShape &getShape() { return Shape; }

  void run(const Stretch &S);

  /// What the comparison \p Test leaves of its operands, by its outcome.
  using Outcomes = std::array<std::optional<Operands>, 2>;
  const Outcomes &predict(unsigned Test);
  /// Narrows what \p Test compares, which has just been predicted.
  void learn(unsigned Test, bool Holds);

  /// The places at the last checkpoint that the verifier has needed to know
  /// exactly, since it was last asked.
  PlaceSet takeNeeded() { return std::exchange(Needed, 0); }
  /// The same for the slots that it has read.
  SlotSet takeRead() { return std::exchange(Read, 0); }

private:
  /// Most steps meet the same operands on every walk.
  struct Memo {
    std::optional<Operands> Given;
    Interval Result;
    Outcomes Predicted;
  };

  Known getSource(const Step &S) const {
    return S.Source == Nowhere ? Known{S.Constant} : Places[S.Source];
  }
  void copy(const Step &S);
  void compute(const Step &S, Memo &Last);
  void pass(const Known &Argument);
  void lend(const Step &S);
  void store(const Step &S);
  void checkPacket(const Step &S, bool Holds);

  const Outline &Function;
  SmallVector<Known, 0> Places;
  SmallVector<Memo, 0> Memos;
  StackShape Shape;
  PlaceSet Needed = 0;
  SlotSet Read = 0;
  uint16_t Families = 0;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_WALK_KNOWLEDGE_H
