//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Questions about the IR that several expansions ask.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_EXPAND_QUERIES_H
#define LLVM_LIB_TARGET_BPF_EXPAND_QUERIES_H

#include "Analysis/Helpers.h"
#include "Kernel/HelperSignatures.h"
#include "Kernel/Limits.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include <optional>

namespace llvm {
class IRBuilderBase;
class LazyValueInfo;

namespace bpf {

/// How many registers a value of type \p Ty takes in a call.
uint64_t countRegisters(Type *Ty, const DataLayout &DL);

/// The calls that name \p F as their callee, with its own type.
SmallVector<CallBase *> getDirectCalls(Function &F);

/// Whether all that is done with \p F is to call it, in this module.
bool areAllCallsKnown(const Function &F);

/// The name of the C library's routine that \p Call calls, if the compiler may
/// supply that routine; otherwise an empty string.
StringRef getLibraryRoutine(const CallBase &Call);

/// The instructions in \p F, of class \p T, that satisfy \p Wanted.
template <typename T, typename Predicate>
SmallVector<T *> findInstructions(Function &F, Predicate Wanted) {
  SmallVector<T *> Found;
  for (Instruction &I : instructions(F))
    if (auto *Match = dyn_cast<T>(&I); Match && Wanted(*Match))
      Found.push_back(Match);
  return Found;
}

/// The calls of each declared function that satisfies \p Wanted, by caller.
/// This is quicker than a look at every instruction.
SmallMapVector<Function *, SmallVector<CallInst *>, 4>
findCallsOfDeclarations(Module &M, function_ref<bool(CallInst &)> Wanted);

/// Whether \p Store may write back some bytes as they were loaded. The combiner
/// narrows such a store.
bool replacesSomeBytes(const StoreInst &Store);

/// The largest value that the integer in \p U can have there.
uint64_t getUpperBound(const Use &U, LazyValueInfo &Ranges);

/// \p Pointer without any of the `getelementptr`s that lead to it.
Value *stripOffsets(Value *Pointer);
/// Computes the distance in bytes from stripOffsets(Pointer) to \p Pointer.
Value *emitOffsetFromBase(IRBuilderBase &B, Value *Pointer);

/// The values among which PHIs and selects choose \p V. Null and undefined
/// values are left out unless \p WithNull.
SmallVector<Value *> getChoices(Value *V, bool WithNull = false);
/// \p Roots, their users that are of the \p Kinds, the like users of those, and
/// so on. Constant numbers and null are left out: LLVM keeps no users for them.
template <typename... Kinds>
SmallSetVector<const Value *, 16> findDerived(ArrayRef<const Value *> Roots) {
  SmallSetVector<const Value *, 16> Found(
      from_range, make_filter_range(Roots, std::mem_fn(&Value::hasUseList)));
  for (size_t Next = 0; Next != Found.size(); ++Next)
    for (const User *U : Found[Next]->users())
      if (isa<Kinds...>(U))
        Found.insert(U);
  return Found;
}
/// The operands that the phi or select \p I chooses among.
inline auto getChoiceUses(Instruction &I) {
  return drop_begin(I.operands(), isa<SelectInst>(I));
}

/// Whether \p F takes a spin lock, under which old verifiers allow no call.
bool mayHoldLock(const Function &F);

/// What the function that \p Call names returns, if its body is known.
SmallVector<Value *, 2> getReturnedValues(const CallBase &Call);

/// The signature of the helper that \p Call calls, if that calls back.
std::optional<CallbackSignature> getCallbackSignature(const CallBase &Call);

/// Collects the instructions that access memory through \p Object. Returns
/// false if the address may be kept, so that there may be others.
bool findAccesses(Value &Object, SmallVectorImpl<Instruction *> &Accesses);

/// Whether an access may need the bounds that the tests of \p Number show.
bool mayNeedBounds(const Value &Number);

/// Whether \p Flag, an instruction, goes into a PHI without being tested in its
/// own block.
bool isCarriedFlag(const Value &Flag);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_EXPAND_QUERIES_H
