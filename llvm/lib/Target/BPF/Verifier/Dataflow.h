//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The analyses that newer kernels run before the walk. Unlike the walk, they
// merge what they know where paths meet.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_VERIFIER_DATAFLOW_H
#define LLVM_LIB_TARGET_BPF_VERIFIER_DATAFLOW_H

#include "Verifier/Flow.h"
#include "Verifier/Opcodes.h"
#include "llvm/ADT/BitVector.h"

namespace llvm::bpf::model {

/// The control flow of a program's functions, less the jumps that are decided.
class Edges {
public:
  explicit Edges(const Program &Code)
      : Code(Code), Only(Code.Code.size()), IsHead(Code.Code.size()) {
    for (unsigned At = 0; At < Only.size(); ++At) {
      Slot I = Code.Code[At];
      if (!isJump(I) || getJumpOp(I) == JumpOp::Call)
        Only[At] = At + 1 + isWideLoad(I);
      else
        for (int64_t Next : getSuccessors(Code, At))
          IsHead.set(Next);
      At += isWideLoad(I);
    }
  }

  void decide(unsigned At, unsigned Next) { Only[At] = Next; }

  template <typename Visitor>
  void forEachSuccessor(unsigned At, Visitor Visit) const {
    if (Only[At])
      return Visit(Only[At]);
    for (int64_t Next : getSuccessors(Code, At))
      Visit(Next);
  }

  /// Calls \p Step(At, Known) for the instructions of \p F that can be reached,
  /// until nothing changes. Its last call for each has all that holds there.
  /// `Known.merge(Other)` must say whether it has changed anything.
  template <typename Knowledge, typename Visitor>
  void goForward(const Subprogram &F, const Knowledge &Entry,
                 Visitor Step) const {
    std::vector<Knowledge> AtHeads = {Entry};
    // One more than the index of each.
    std::vector<unsigned> Places(F.End - F.Begin);
    BitVector IsPending(F.End - F.Begin);
    Places[0] = 1;
    IsPending[0] = true;
    for (int Head = 0; Head >= 0; Head = IsPending.find_first()) {
      IsPending.reset(Head);
      Knowledge Known = AtHeads[Places[Head] - 1];
      unsigned At = F.Begin + Head;
      for (Step(At, Known); Only[At] && !IsHead[Only[At]]; Step(At, Known))
        At = Only[At];
      forEachSuccessor(At, [&](unsigned Next) {
        unsigned &Place = Places[Next - F.Begin];
        if (Place && !AtHeads[Place - 1].merge(Known))
          return;
        if (!Place) {
          AtHeads.push_back(Known);
          Place = AtHeads.size();
        }
        IsPending.set(Next - F.Begin);
      });
    }
  }

  /// What is live before each slot of \p F. \p Step(At, Live) turns what is
  /// live after an instruction into that.
  template <typename Set, typename Visitor>
  std::vector<Set> goBackward(const Subprogram &F, Visitor Step) const {
    std::vector<Set> Before(F.End - F.Begin);
    BitVector IsLoopHead(F.End - F.Begin);
    for (bool IsStale = true; std::exchange(IsStale, false);)
      for (unsigned At = F.End; At-- > F.Begin;) {
        if (At > F.Begin && isWideLoad(Code.Code[At - 1]))
          --At;
        Set Live = {};
        forEachSuccessor(At, [&](unsigned Next) {
          Live |= Before[Next - F.Begin];
          if (Next <= At)
            IsLoopHead.set(Next - F.Begin);
        });
        Step(At, Live);
        if (std::exchange(Before[At - F.Begin], Live) != Live)
          IsStale |= IsLoopHead[At - F.Begin];
      }
    return Before;
  }

private:
  const Program &Code;
  /// The successor of each slot that is no jump or is decided, or else 0.
  std::vector<unsigned> Only;
  /// The slots to which a jump leads, whether it is taken or not.
  BitVector IsHead;
};

} // namespace llvm::bpf::model

#endif // LLVM_LIB_TARGET_BPF_VERIFIER_DATAFLOW_H
