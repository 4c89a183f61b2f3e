//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A layout of blocks, as far as the verifier can tell two apart: which arm of
// each branch comes first, and which blocks need no `goto`.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_WALK_ARRANGEMENT_H
#define LLVM_LIB_TARGET_BPF_WALK_ARRANGEMENT_H

#include "Walk/Outline.h"

namespace llvm::bpf {

/// Blocks go by their numbers.
class Arrangement {
public:
  /// The one that the function has.
  explicit Arrangement(const Outline &Function);

  bool isInverted(int Block) const { return Choices[Block].IsInverted; }
  /// Where \p Block goes on to unless it branches.
  int getFirst(int Block) const {
    return Function->Blocks[Block].Arms[isInverted(Block)];
  }
  /// The block that reaches \p Block without a jump.
  int getPrevious(int Block) const { return Choices[Block].Previous; }
  bool fallsThrough(int Block) const {
    return getFirst(Block) != Outline::NoBlock &&
           getPrevious(getFirst(Block)) == Block;
  }
  unsigned getSlots() const { return Slots; }

  /// Exchanges the arms of \p Block, which then ends in a `goto`.
  void invert(int Block);
  /// Gives a `goto` to the block before \p Block.
  void separate(int Block);
  /// Puts \p Block before its first successor, in place of any other. Returns
  /// false if that cannot be.
  bool link(int Block);

  /// Has each branch in a loop go on to its arm that is much the shorter, or to
  /// the one that leaves the loop. \p Depths has the loops around each block.
  /// They return false if there is nothing to change.
  bool shortenRounds(ArrayRef<unsigned> Depths);
  bool leaveLoopsFirst(ArrayRef<unsigned> Depths);
  /// The same for the jump back at the end of each loop.
  bool repeatLoopsFirst(ArrayRef<unsigned> Depths);

  void applyTo(MachineFunction &MF) const;

private:
  /// Inverts the chosen branches. \p Second is the arm that is now walked last.
  bool invertWhere(function_ref<bool(int Block, int Second)> Wanted);

  struct Choice {
    int Previous = Outline::NoBlock;
    bool IsInverted = false;
  };

  /// Whether bpf-close-loops would give \p Block a `goto` wherever it stood.
  bool closesLoop(int Block) const;
  void linkWherePossible();

  const Outline *Function;
  SmallVector<Choice, 0> Choices;
  unsigned Slots;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_WALK_ARRANGEMENT_H
