//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Short ways to write the loops and the arithmetic that expansions are made of.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_EXPAND_BUILDERS_H
#define LLVM_LIB_TARGET_BPF_EXPAND_BUILDERS_H

#include "llvm/IR/IRBuilder.h"

namespace llvm::bpf {

/// A 64-bit number of bytes, which is constant or below 2^63.
struct BoundedLength {
  Value *Bytes;
  /// Its largest value. The optimiser may have left the test that shows this on
  /// a related value only, so the verifier needs to be told again.
  uint64_t Bound;

  /// No loop with more rounds than this can be verified.
  bool hasUsefulBound() const { return Bound <= 1 << 20; }
};

/// Builds a loop where a builder stands. The builder is in the loop's body
/// from construction on, and behind the loop after close().
class LoopBuilder {
public:
  /// The loop has one variable for each of \p InitialValues.
  LoopBuilder(IRBuilderBase &B, ArrayRef<Value *> InitialValues);

  /// A variable's value in this round.
  Value *operator[](unsigned Index) const { return Variables[Index]; }

  /// Leaves the loop if \p Condition holds. All exits give as many results.
  void exitIf(Value *Condition, ArrayRef<Value *> Results = {});

  /// Leaves the loop if \p Offset has reached \p Length.
  void exitAtEnd(Value *Offset, BoundedLength Length,
                 ArrayRef<Value *> Results = {});

  /// Goes round again with \p NextValues. Returns the results of the exits.
  SmallVector<Value *> close(ArrayRef<Value *> NextValues);

private:
  IRBuilderBase &B;
  BasicBlock *Header, *Exit;
  SmallVector<PHINode *> Variables, ResultPhis;
};

/// A 64-bit value whose operators emit instructions, none of them a branch.
///
/// The verifier walks both sides of every branch on a value it does not know,
/// and BPF has no conditional move. So a condition is a mask here: all ones if
/// it holds, and zero if not.
class Word {
public:
  Word(IRBuilderBase &B, Value *V) : B(&B), V(V) {}

  Value *get() const { return V; }
  IRBuilderBase &getBuilder() const { return *B; }
  Word constant(uint64_t Number) const { return {*B, B->getInt64(Number)}; }

#define BPF_WORD_OPERATOR(Symbol, Name)                                        \
  Word operator Symbol(Word Right) const {                                     \
    return {*B, B->Create##Name(V, Right.V)};                                  \
  }                                                                            \
  Word operator Symbol(uint64_t Right) const {                                 \
    return *this Symbol constant(Right);                                       \
  }                                                                            \
  friend Word operator Symbol(uint64_t Left, Word Right) {                     \
    return Right.constant(Left) Symbol Right;                                  \
  }
  BPF_WORD_OPERATOR(+, Add)
  BPF_WORD_OPERATOR(-, Sub)
  BPF_WORD_OPERATOR(*, Mul)
  BPF_WORD_OPERATOR(/, UDiv)
  BPF_WORD_OPERATOR(%, URem)
  BPF_WORD_OPERATOR(&, And)
  BPF_WORD_OPERATOR(|, Or)
  BPF_WORD_OPERATOR(^, Xor)
  BPF_WORD_OPERATOR(<<, Shl)
  BPF_WORD_OPERATOR(>>, LShr)
#undef BPF_WORD_OPERATOR
  Word operator~() const { return {*B, B->CreateNot(V)}; }
  Word operator-() const { return {*B, B->CreateNeg(V)}; }

  Word shiftRightSigned(uint64_t Count) const {
    return {*B, B->CreateAShr(V, Count)};
  }
  Word isNegative() const { return shiftRightSigned(63); }

  // For the rest, numbers must be less than 2^63 apart.
  template <typename T> Word isBelow(T Other) const {
    return (*this - Other).isNegative();
  }
  template <typename T> Word isAbove(T Other) const {
    return (Other - *this).isNegative();
  }
  template <typename T> Word atMost(T Limit) const {
    Word Excess = *this - Limit;
    return (Excess & Excess.isNegative()) + Limit;
  }

  /// With this as the mask: \p IfSet or \p IfClear.
  template <typename T> Word choose(T IfSet, Word IfClear) const {
    return ((IfClear ^ IfSet) & *this) ^ IfClear;
  }
  Word negatedIf(Word Mask) const { return (*this ^ Mask) - Mask; }

private:
  IRBuilderBase *B;
  Value *V;
};

/// Moves what follows \p B to a new block, and returns that. \p B is left at
/// the end of the old block, which has no terminator.
BasicBlock *splitBlockAt(IRBuilderBase &B, const Twine &Name);

/// Moves \p B behind the PHIs of \p Block. It keeps its source location.
void moveToStart(IRBuilderBase &B, BasicBlock *Block);

/// Replaces \p Old by \p New, if it has a value, and erases it.
void replaceInstruction(Instruction &Old, Value *New);

/// A new variable in the frame of the function in which \p B stands.
AllocaInst *createStackSlot(IRBuilderBase &B, uint64_t Size, Align Alignment,
                            const Twine &Name);

/// \p Base plus a number of bytes.
Value *createAddress(IRBuilderBase &B, Value *Base, uint64_t Offset);

/// Inline assembly with one operand, which stays where it is put.
Value *createAssembly(IRBuilderBase &B, Type *Result, StringRef Text,
                      StringRef Constraints, Value *Operand);
/// Converts 64 bits to the machine's own order of bytes. No JIT emits that, but
/// the verifier takes the result for a number, whose bounds it has forgotten.
Value *createConversionInPlace(IRBuilderBase &B, Value *V);
/// A copy that the code generator cannot tell from another value.
Value *createOpaqueCopy(IRBuilderBase &B, Value *V);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_EXPAND_BUILDERS_H
