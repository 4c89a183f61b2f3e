//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Code that changes no value, but changes what the verifier knows of one.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_RECOVER_DISGUISES_H
#define LLVM_LIB_TARGET_BPF_RECOVER_DISGUISES_H

#include "Expand/Stops.h"

namespace llvm::bpf {

/// A 64-bit copy of \p Number, of which the verifier knows nothing.
Value *createForgotten(IRBuilderBase &B, Value *Number);

/// The same for the low 32 bits. It takes four bytes of stack, but no
/// privilege.
Value *createForgottenWord(IRBuilderBase &B, Value *Number);

/// Whether createForgotten made \p Call, which names r10 but needs no frame.
bool isForgetting(const CallBase &Call);
/// A flag should not be forgotten: it may be all that tells the verifier of a
/// null check.
bool mayBeFlag(Value &V);

/// The size of a chosen object must never be forgotten, since it is all that
/// bounds an access. Paths that differ in it differ in the object too.
void markAsExtent(Value *Size);
bool isExtent(const Value *V);

/// Gives the users of the number \p I a forgotten copy, unless it is an extent.
void forgetAfterDefinition(Instruction &I);

/// A 64-bit copy of \p Number that the verifier knows to be from \p Min to
/// \p Max. The program stops if it is not.
Value *createBounded(IRBuilderBase &B, Value *Number, int64_t Min, int64_t Max,
                     StopReason Reason);

/// A copy of \p Number, which is from 0 to \p Max and a multiple of \p Stride.
/// The verifier walks a path for each value, and knows it there.
Value *createExact(IRBuilderBase &B, Value *Number, uint64_t Max,
                   uint64_t Stride);

/// Stops the program if the kernel says that it has looped for too long. The
/// verifier then need not see the loop end.
void stopIfOutOfRounds(IRBuilderBase &B);

/// Returns the offset of the new byte.
uint64_t addSpareByte(AllocaInst &Variable);
/// Makes the verifier forget what \p Variable holds before its \p Spare byte.
void forgetContents(IRBuilderBase &B, Value *Variable, uint64_t Spare);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_RECOVER_DISGUISES_H
