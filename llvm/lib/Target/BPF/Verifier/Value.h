//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the verifier knows of the contents of a register or a stack slot.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_VERIFIER_VALUE_H
#define LLVM_LIB_TARGET_BPF_VERIFIER_VALUE_H

#include "Verifier/Marks.h"
#include "Verifier/Number.h"

namespace llvm::bpf::model {

enum class ValueKind : uint8_t {
  Unset,
  Scalar,
  Context,
  /// For these three, Target is the map.
  Map,
  MapKey,
  MapValue,
  /// Target is the frame.
  Stack,
  /// For these two, Extent is how many bytes from the pointer's variable part
  /// are known to lie in the packet.
  Packet,
  PacketMeta,
  PacketEnd,
  FlowKeys,
  /// Target is a SocketKind.
  Socket,
  /// Target is a type of the kernel's, or 0 if those are not given. With the
  /// flag Allocated, it is one of the object's.
  Object,
  /// Extent bytes of anything.
  Memory,
  /// Memory whose size is checked when the program is attached.
  Buffer,
  /// Target is its index.
  Function,
  Arena,
  /// These two have the slot that loaded the table as their Target.
  JumpTable,
  JumpTarget,
  /// In a register, a pointer to one. Target is a DynptrKind.
  Dynptr,
  /// These two are only on the stack. An iterator's Target stands for its type,
  /// its Extent is 1 when it is drained, and its Offset counts its rounds.
  Iterator,
  IrqFlags,
};

enum class DynptrKind : uint8_t { Local, Ringbuf, Skb, Xdp, Other };

struct Value {
  enum Flag : uint32_t {
    MaybeNull = 1 << 0,
    ReadOnly = 1 << 1,
    RingbufRecord = 1 << 2,
    Trusted = 1 << 3,
    Untrusted = 1 << 4,
    Rcu = 1 << 5,
    PerCpu = 1 << 6,
    UserMemory = 1 << 7,
    Allocated = 1 << 8,
    /// A node that a list or tree owns, which is good while the lock is held.
    NonOwning = 1 << 9,
    /// Memory that is void once the packet moves.
    PacketSlice = 1 << 10,
    /// A number that is Offset more than the others with its Id.
    LinkedWithOffset = 1 << 11,
    /// The same, in 32 bits.
    LinkedWithOffset32 = 1 << 12,
    /// A number that depends on what only the loader knows.
    FromLoader = 1 << 13,
    /// A number that may be a pointer, for all that the model knows without the
    /// kernel's types.
    MaybePointer = 1 << 14,
    /// A number that was a pointer until the call in slot Source.
    Stale = 1 << 15,
    Released = 1 << 16,
    /// An argument of a function that is verified without its callers.
    Argument = 1 << 17,
    /// A zero from the stack, or made from one, since the last checkpoint. Old
    /// kernels take it to be precise, and so what it is combined with.
    BornPrecise = 1 << 18,
    OnlyForMessages = Stale | Released | Argument,
  };
  /// Values of a packet pointer's Extent: it is known to be at or past the end.
  enum : int32_t { AtPacketEnd = -1, BeyondPacketEnd = -2 };

  /// A number, or the variable part of a pointer's offset.
  Number Range;
  ValueKind Kind = ValueKind::Unset;
  uint32_t Flags : 24;
  int32_t Offset = 0;
  uint32_t Target = 0;
  int32_t Extent = 0;
  /// What a comparison shows of one value holds for all with its id.
  uint32_t Id = 0;
  /// The reference or the dynptr whose release makes the pointer void.
  uint32_t Reference = 0, Dynptr = 0;
  /// The slot of the instruction that made it. Copies and sums keep that.
  uint32_t Source = 0;
  /// For a pointer: one more than the Source of the last variable added to it.
  uint32_t IndexSource = 0;
  /// Set if the bounds of the number matter.
  Marks::Mark Precise = 0;
  /// Set if the register or slot is read. It belongs to the place.
  Marks::Mark Read = 0;

  Value() : Flags(0) {}

  static Value scalar(const Number &Range = {}, uint32_t Flags = 0) {
    Value Result;
    Result.Kind = ValueKind::Scalar;
    Result.Range = Range;
    Result.Flags = Flags;
    return Result;
  }
  static Value constant(uint64_t Constant) {
    return scalar(Number::exactly(Constant));
  }
  static Value pointer(ValueKind Kind, uint32_t Target = 0,
                       uint32_t Flags = 0) {
    Value Result = scalar(Number::exactly(0), Flags);
    Result.Kind = Kind;
    Result.Target = Target;
    return Result;
  }
  static Value memory(int32_t Size, uint32_t Flags = 0) {
    Value Result = pointer(ValueKind::Memory, 0, Flags);
    Result.Extent = Size;
    return Result;
  }

  bool is(ValueKind Wanted) const { return Kind == Wanted; }
  bool has(uint32_t AnyOf) const { return Flags & AnyOf; }
  bool isScalar() const { return is(ValueKind::Scalar); }
  bool isConstant() const { return isScalar() && Range.isConstant(); }
  bool isZero() const { return isScalar() && Range.isZero(); }
  bool isInPacket() const {
    return is(ValueKind::Packet) || is(ValueKind::PacketMeta);
  }
  bool hasLinkOffset() const {
    return has(LinkedWithOffset | LinkedWithOffset32);
  }

  void unlink() {
    Id = Offset = 0;
    Flags &= ~(LinkedWithOffset | LinkedWithOffset32);
  }

  /// Changes what is known, which does not count as a write to the place.
  void become(const Value &Other) {
    Marks::Mark Place = Read;
    *this = Other;
    Read = Place;
  }
};

} // namespace llvm::bpf::model

#endif // LLVM_LIB_TARGET_BPF_VERIFIER_VALUE_H
