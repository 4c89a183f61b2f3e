//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What an expansion does when it meets undefined behaviour: it stops the
// program, and never invents a result. docs/stopping.md is the user's view.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_EXPAND_STOPS_H
#define LLVM_LIB_TARGET_BPF_EXPAND_STOPS_H

#include "llvm/IR/IRBuilder.h"

namespace llvm::bpf {

/// User space reads these numbers, so they never change.
enum class StopReason : uint16_t {
  BadFunctionPointer = 1,
  IndexOutsideTable = 2,
  UnterminatedString = 3,
  StringTooLong = 4,
  BadLabel = 5,
  BadLength = 6,
  FailedAssertion = 7,
  Abort = 8,
  Panic = 9,
  OutsidePacket = 10,
  OutsideObject = 11,
  NullPointer = 12,
  TooManyRounds = 13,
  BadResult = 14,
  Unreachable = 15,
};

/// A new block that stops the program, at the source line where \p B stands.
/// Its content is a placeholder until expandStops.
BasicBlock *createStop(IRBuilderBase &B, StopReason Reason);

/// Stops the program if \p Condition holds. \p B may stand at the end of an
/// unfinished block.
void stopIf(IRBuilderBase &B, Value *Condition, StopReason Reason);

/// The function that placeholders call with their reason, if there are any.
Function *getStopPlaceholder(const Module &M);

/// The variable in which user space reads where a program stopped last.
class StopRecord {
public:
  explicit StopRecord(Module &M);
  static StringRef getSection();

  /// The number that emitUpdate stores for a placeholder.
  ConstantInt *encode(const CallInst &Placeholder) const;
  void emitUpdate(IRBuilderBase &B, Value *Place) const;
  /// Whether any program of the object has ever stopped.
  Value *emitHasStopped(IRBuilderBase &B) const;

private:
  void describe(uint64_t NamesSize);

  GlobalVariable *Variable;
  StringMap<uint16_t> NameOffsets;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_EXPAND_STOPS_H
