//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Weighs the chains of direct calls in a module.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_EXPAND_CHAINS_H
#define LLVM_LIB_TARGET_BPF_EXPAND_CHAINS_H

#include "Expand/Queries.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"

namespace llvm::bpf {

/// The heaviest chain of calls through each function, for some weight.
class Chains {
public:
  Chains(Module &M, function_ref<uint64_t(Function &)> Weigh) {
    for (Function &F : M)
      if (!F.isDeclaration())
        Nodes[&F].Own = Weigh(F);
    for (auto &[F, Own] : Nodes)
      for (CallBase *Call : getDirectCalls(*F)) {
        Nodes.find(Call->getFunction())->second.Callees.insert(F);
        Own.Callers.insert(Call->getFunction());
      }
  }

  uint64_t getWeightThrough(Function &F) {
    return weigh(F, &Node::Above, &Node::Callers) + getWeightFrom(F) -
           Nodes[&F].Own;
  }
  uint64_t getWeightFrom(Function &F) {
    return weigh(F, &Node::Below, &Node::Callees);
  }

  /// The heaviest chain from \p Root, or nothing if that is recursive.
  SmallSetVector<Function *, 8> getHeaviest(Function &Root) {
    SmallSetVector<Function *, 8> Chain;
    for (Function *F = &Root; Chain.insert(F);) {
      const Functions &Callees = Nodes[F].Callees;
      if (Callees.empty())
        return Chain;
      F = *max_element(Callees, [&](Function *Left, Function *Right) {
        return getWeightFrom(*Left) < getWeightFrom(*Right);
      });
    }
    return {};
  }

private:
  using Functions = SmallSetVector<Function *, 4>;
  struct Node {
    uint64_t Own;
    std::optional<uint64_t> Above, Below;
    Functions Callers, Callees;
  };

  uint64_t weigh(Function &F, std::optional<uint64_t> Node::*Weight,
                 Functions Node::*Neighbors) {
    Node &Here = Nodes[&F];
    if (!(Here.*Weight)) {
      // This ends a recursion.
      Here.*Weight = Here.Own;
      uint64_t Rest = 0;
      for (Function *Next : Here.*Neighbors)
        Rest = std::max(Rest, weigh(*Next, Weight, Neighbors));
      Here.*Weight = Here.Own + Rest;
    }
    return *(Here.*Weight);
  }

  MapVector<Function *, Node> Nodes;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_EXPAND_CHAINS_H
