//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The ways to make a program smaller. Each goes through the things that it
// could remove, in a fixed order, and removes those of one chunk.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TOOLS_BPF_REDUCE_REDUCTIONS_H
#define LLVM_TOOLS_BPF_REDUCE_REDUCTIONS_H

namespace llvm {
class MachineFunction;

namespace bpfreduce {
class Program;

class Chunk {
public:
  Chunk(unsigned Begin, unsigned End) : Begin(Begin), End(End) {}

  /// Whether to remove the next thing.
  bool takesNext() {
    ++Seen;
    return Begin < Seen && Seen <= End;
  }
  unsigned countSeen() const { return Seen; }

private:
  unsigned Begin;
  unsigned End;
  unsigned Seen = 0;
};

void bypassIRInstructions(Program &P, Chunk &C);

// The rest are for MIR.
void deleteFunctions(Program &P, Chunk &C);
/// Leaves uses without a definition, for defineOrphans().
void deleteInstructions(Program &P, Chunk &C);
void foldBranches(Program &P, Chunk &C);
void mergeBlocks(Program &P, Chunk &C);
void deleteDebugInfo(Program &P, Chunk &C);
void deleteIRBodies(Program &P, Chunk &C);
void deleteUnusedGlobals(Program &P, Chunk &C);

/// Gives a definition to each use that has lost its own. One that has to be
/// made up is zero if \p AsZero, and else undefined.
void defineOrphans(MachineFunction &MF, bool AsZero);

} // namespace bpfreduce
} // namespace llvm

#endif // LLVM_TOOLS_BPF_REDUCE_REDUCTIONS_H
