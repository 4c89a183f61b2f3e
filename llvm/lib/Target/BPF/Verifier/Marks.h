//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The verifier compares a value with a checkpoint's only if a later instruction
// has read it, and compares a number's bounds only if one has depended on them.
// The kernel finds the second out by going back through the instructions. Here
// each value carries a mark that leads to the checkpoints' values that it came
// from, so nothing is decoded twice.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_VERIFIER_MARKS_H
#define LLVM_LIB_TARGET_BPF_VERIFIER_MARKS_H

#include "llvm/ADT/SmallVector.h"
#include <cstdint>
#include <vector>

namespace llvm::bpf::model {

/// A graph in which setting a mark sets all that it came from.
class Marks {
public:
  /// Zero comes from nothing, and counts as set.
  using Mark = uint32_t;

  Mark derive(Mark From, Mark Other = 0) {
    Nodes.push_back({From, Other, false, false});
    return Nodes.size() - 1;
  }

  Mark getNext() const { return Nodes.size(); }
  /// A mark that comes from \p From, and from all that were made since
  /// getNext() gave \p First.
  Mark deriveAll(Mark From, Mark First) {
    Nodes.push_back({From, First, true, false});
    return Nodes.size() - 1;
  }

  /// A mark that stands for both.
  Mark join(Mark A, Mark B) {
    if (isSet(A) || A == B)
      return B;
    return isSet(B) ? A : derive(A, B);
  }

  bool isSet(Mark M) const { return Nodes[M].IsSet; }

  void set(Mark M) {
    while (true) {
      for (; !isSet(M); M = Nodes[M].From) {
        Nodes[M].IsSet = true;
        if (Nodes[M].IsForAll)
          for (Mark Earlier = Nodes[M].Other; Earlier < M; ++Earlier)
            Pending.push_back(Earlier);
        else if (!isSet(Nodes[M].Other))
          Pending.push_back(Nodes[M].Other);
      }
      if (Pending.empty())
        return;
      M = Pending.pop_back_val();
    }
  }

private:
  struct Node {
    Mark From;
    Mark Other : 30;
    Mark IsForAll : 1;
    Mark IsSet : 1;
  };
  std::vector<Node> Nodes = {{0, 0, false, true}};
  SmallVector<Mark> Pending;
};

} // namespace llvm::bpf::model

#endif // LLVM_LIB_TARGET_BPF_VERIFIER_MARKS_H
