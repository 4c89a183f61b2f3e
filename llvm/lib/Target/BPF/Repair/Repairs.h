//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The repairs: changes that keep a program's meaning and let the verifier see
// that it is safe. They run last, since any optimization could undo them, and
// only where the analyses say that the verifier would not see it otherwise.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_REPAIR_REPAIRS_H
#define LLVM_LIB_TARGET_BPF_REPAIR_REPAIRS_H

#include "Analysis/PointerKind.h"
#include "Analysis/Ranges.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PassManager.h"
#include "llvm/IR/ValueHandle.h"

namespace llvm {
class Loop;
class TargetMachine;
} // namespace llvm

namespace llvm::bpf {

struct RepairPass : PassInfoMixin<RepairPass> {
  explicit RepairPass(const TargetMachine *TM) : TM(TM) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM);
  static bool isRequired() { return true; }

private:
  const TargetMachine *TM;
};

/// What the repairs of one module share.
class Repairer {
public:
  Repairer(FunctionAnalysisManager &FAM, unsigned JumpWidth)
      : FAM(FAM), Verifier(Truth, JumpWidth) {}

  /// Tells the user of a repair to \p I.
  void remark(const Instruction &I, StringRef Name, const Twine &Message);

  /// Notes a change, after which \p Old may have no use left.
  void retire(Value *Old) { Retired.emplace_back(Old); }
  /// Sets \p U and retires what it held.
  void replace(Use &U, Value *New);
  void replace(Instruction &Old, Value *New) {
    Old.replaceAllUsesWith(New);
    retire(&Old);
  }

  /// If \p F has changed, deletes what is dead and drops what is known of it.
  void commit(Function &F);

  FunctionAnalysisManager &FAM;
  Ranges Truth;
  Ranges Verifier;
  PointerKinds Kinds;
  bool Changed = false;

private:
  SmallVector<WeakTrackingVH> Retired;
};

/// Gives each access to the context a constant offset and one kind of pointer.
void repairContextAccesses(Function &F, Repairer &R);

/// Puts the offset of each access to the context back in the access's block.
/// It comes last, because other repairs split blocks.
void rejoinContextOffsets(Function &F, Repairer &R);
/// Passes something valid for each argument that a global function ignores.
void repairIgnoredArguments(Function &F, Repairer &R);
/// Makes the low bits of a pointer a number. It takes 32-bit registers.
void repairTruncatedPointers(Function &F, Repairer &R);
/// Makes each index into an object of the kernel's constant on each path.
void repairKernelIndices(Function &F, Repairer &R);
/// Makes a number of a pointer to such an object, where its bits are used.
void repairKernelAddresses(Function &F, Repairer &R);
/// Moves arithmetic on a pointer below the test that it is not null.
void repairNullChecks(Function &F, Repairer &R);
/// Tests a record of a ring buffer for null only once.
void rememberReservations(Function &F, Repairer &R);
/// Tests a flag for whether the packet had a header.
void flagOptionalHeaders(Function &F, Repairer &R);
/// Takes back out of a loop the casts of its limit that CodeGenPrepare put in.
void hoistLoopLimits(Function &F, Repairer &R);
/// Makes a loop that walks a pointer through an object count an offset.
void repairPointerLoops(Function &F, Repairer &R);
/// Makes a loop that ends at an equality end at an ordered comparison.
void repairLoopExits(Function &F, Repairer &R);
/// Makes a loop compare its limit with its counter, in that order.
void repairLoopOperands(Function &F, Repairer &R);
/// Adds a constant limit to a loop that has only a variable one.
void repairLoopLimits(Function &F, Repairer &R);
/// Makes a loop's counter step after the test of it.
void repairLoopSteps(Function &F, Repairer &R);
/// Makes a loop go on with the very register that it tests.
void repairNarrowCounters(Function &F, Repairer &R);
/// Makes a test of what is left of the packet a comparison with its end.
void repairPacketLengths(Function &F, Repairer &R);
/// Makes each access to the packet use a pointer that was checked.
void repairPacketAccesses(Function &F, Repairer &R);
/// Makes a check of the packet's end on a copy, if the program steps back from
/// the pointer where it fails.
void keepFailedChecksApart(Function &F, Repairer &R);
/// Lets the verifier divide a number that it knows, such as a setting.
void keepKnownQuotients(Function &F, Repairer &R);
/// Restores the bounds of indices, sizes and the limits of loops.
void repairBounds(Function &F, Repairer &R);
/// Tests once more, at the call, that a size is not zero.
void repeatNonZeroTests(Function &F, Repairer &R);
/// Keeps instruction selection from rearranging an offset.
void keepOffsets(Function &F, Repairer &R);
/// Keeps each ordered comparison in a form that the verifier follows.
void keepOrderedTests(Function &F, Repairer &R);
/// Keeps each comparison of pointers, and each choice of one, a jump.
void keepPointerTests(Function &F, Repairer &R);

/// Restates the checks on \p Needed, and on all that they are computed from, in
/// forms of the same cost that the verifier learns from.
void restateChecks(Function &F, ArrayRef<Value *> Needed, Repairer &R);
/// Whether the bounds of \p V may come from a comparison with a setting or a
/// CO-RE value.
bool isLimitedByLoader(Value *V);

/// If \p V is compared in an extended copy, makes all its users read that copy.
void extendOnce(Value *V, Repairer &R, unsigned Width = 64);
/// CodeGenPrepare gives each block a truncation of its own, even of a number
/// that it has just extended. Makes those of \p V one value again.
void rejoinTruncations(Value *V, Repairer &R);
/// One test may rely on the outcome of another, so all must read one copy.
void joinNarrowTests(Function &F, Repairer &R);

/// The number of bytes that are read or written through \p U, if it is the
/// address of a load, a store or the like.
std::optional<uint64_t> getAccessSize(const Use &U);

/// Whether \p Pointer, or one a constant away from it, is compared for order,
/// as a pointer into the packet must be before it is used.
bool isCompared(const Value *Pointer);

/// The phi in the header of \p L that \p V is, give or take casts and steps.
PHINode *findCounter(Value *V, const Loop &L);

/// The comparisons that must hold for control to stay in \p L, once with each
/// operand first.
SmallVector<Comparison> findLoopTests(const Loop &L);

/// Whether a counter that the verifier knows ends \p L at a constant.
bool hasConstantRounds(const Loop &L, Repairer &R);

/// Where to compute a new value for \p U.
Instruction *getInsertionPoint(const Use &U);

/// Adds to \p Offset the constants that were added to \p Pointer, and returns
/// what they were added to. Unlike LLVM's, it stops at the cast from an arena.
Value *stripConstantOffsets(Value *Pointer, APInt &Offset,
                            const DataLayout &DL);

/// Returns the pointer that \p Address is, or stands for as an integer.
Value *createPointer(IRBuilderBase &Builder, Value *Address);

/// Returns \p Pointer plus \p Offset bytes.
Value *createOffset(IRBuilderBase &Builder, Value *Pointer, int64_t Offset);

/// Returns \p V, or \p Limit if V is on the side of it that \p Beyond names.
Value *createClamp(IRBuilderBase &Builder, Value *V, CmpInst::Predicate Beyond,
                   int64_t Limit);

/// Replaces \p Select by branches and a phi, with a block for each choice.
PHINode *convertToBranches(SelectInst &Select);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_REPAIR_REPAIRS_H
