//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The kinds of reason for which the verifier refuses a program.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_VERIFIER_FAULT_H
#define LLVM_LIB_TARGET_BPF_VERIFIER_FAULT_H

#include <cstdint>

namespace llvm::bpf::model {

enum class Fault : uint8_t {
  /// An instruction that the kernel lacks, a bad jump, dead code.
  Malformed,
  /// The loader gives up, or has poisoned the instruction.
  Unresolved,
  UndefinedSymbol,
  UnsetValue,
  UnsetStack,
  NullPointer,
  NotAPointer,
  StalePacket,
  UseAfterRelease,
  PointerArithmetic,
  /// A number without a lower bound is added to a pointer.
  UnboundedOffset,
  PacketBounds,
  /// An offset that is too great for any check to help.
  PacketOffset,
  /// Of a map's value, or of other memory with a size.
  MemoryBounds,
  StackBounds,
  StackEscape,
  Misaligned,
  ReadOnly,
  ContextAccess,
  KernelAccess,
  /// Of a lock, timer, dynptr or the like, as if it were plain bytes.
  SpecialField,
  /// One instruction sees two kinds of pointer.
  MixedPointers,
  BadArgument,
  Untrusted,
  GlobalSignature,
  BadSize,
  Unavailable,
  NotGPL,
  Leak,
  Lock,
  Sleep,
  BadResult,
  StackDepth,
  CallDepth,
  Trap,
  EndlessLoop,
  TooManyBranches,
  TooComplex,
  /// The kernel takes the program, but deletes code that a callback makes live.
  MisjudgedCallback,
};

} // namespace llvm::bpf::model

#endif // LLVM_LIB_TARGET_BPF_VERIFIER_FAULT_H
