//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A graph of slots in the form that LLVM's algorithms take.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_VERIFIER_GRAPH_H
#define LLVM_LIB_TARGET_BPF_VERIFIER_GRAPH_H

#include "llvm/ADT/GraphTraits.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm::bpf::model {
struct Node {
  SmallVector<const Node *, 2> Successors;
};
} // namespace llvm::bpf::model

template <> struct llvm::GraphTraits<const llvm::bpf::model::Node *> {
  using NodeRef = const bpf::model::Node *;
  using ChildIteratorType = const NodeRef *;
  static NodeRef getEntryNode(NodeRef N) { return N; }
  static ChildIteratorType child_begin(NodeRef N) {
    return N->Successors.begin();
  }
  static ChildIteratorType child_end(NodeRef N) { return N->Successors.end(); }
};

#endif // LLVM_LIB_TARGET_BPF_VERIFIER_GRAPH_H
