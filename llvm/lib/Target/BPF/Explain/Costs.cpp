//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A loop is a cycle of the instructions that the walk has reached. The layout
// does not tell: a jump backwards need not close one.
//
//===----------------------------------------------------------------------===//

#include "Explain/Costs.h"
#include "Verifier/Graph.h"
#include "Verifier/Opcodes.h"
#include "llvm/ADT/SCCIterator.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;
using explain::Cost;

static std::vector<Node> buildGraph(const Program &Code,
                                    ArrayRef<unsigned> Visits) {
  std::vector<Node> Graph(Code.Code.size());
  for (auto [At, I] : enumerate(Code.Code)) {
    auto Add = [&, From = At](uint64_t To) {
      if (To < Graph.size() && Visits[From] && Visits[To])
        Graph[From].Successors.push_back(&Graph[To]);
    };
    if (!isJump(I, JumpOp::Exit) && !isJump(I, JumpOp::Always))
      Add(At + 1 + isWideLoad(I));
    if (isJump(I) && !isJump(I, JumpOp::Exit) && !isJump(I, JumpOp::Call))
      Add(getJumpTarget(I, At));
  }
  return Graph;
}

std::vector<Cost> explain::findCosts(const Program &Code,
                                     const Verdict &Result) {
  ArrayRef<unsigned> Visits = Result.Visits;
  std::vector<Cost> Costs;
  if (Visits.empty())
    return Costs;
  const std::vector<Node> Graph = buildGraph(Code, Visits);
  for (const Subprogram &F : Code.Functions) {
    Cost Whole = {F.Begin, false, Visits[F.Begin], 0};
    for (auto Part = scc_begin(&Graph[F.Begin]); !Part.isAtEnd(); ++Part) {
      // The node at which the search entered comes last.
      unsigned Head = Part->back() - Graph.data();
      Cost Loop = {Head, true, Visits[Head], 0};
      for (const Node *N : *Part)
        Loop.Instructions += Visits[N - Graph.data()];
      Whole.Instructions += Loop.Instructions;
      if (Part.hasCycle())
        Costs.push_back(Loop);
    }
    if (Whole.Entries > 1 && F.Begin)
      Costs.push_back(Whole);
  }
  sort(Costs, [](const Cost &A, const Cost &B) {
    return std::tie(B.Instructions, A.At) < std::tie(A.Instructions, B.At);
  });
  return Costs;
}
