//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the verifier knows of a number: some of its bits, and signed and
// unsigned bounds of the whole and of the lower half. LLVM's KnownBits and
// ConstantRange would know more than the kernel in some places and less in
// others.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_VERIFIER_NUMBER_H
#define LLVM_LIB_TARGET_BPF_VERIFIER_NUMBER_H

#include "Kernel/Capabilities.h"
#include "Verifier/Opcodes.h"
#include <algorithm>
#include <limits>

namespace llvm::bpf::model {

/// A tristate number. A bit is unknown if it is in Mask, and else as in Ones.
struct Bits {
  uint64_t Ones = 0, Mask = ~uint64_t(0);

  static Bits between(uint64_t Min, uint64_t Max);

  uint64_t getMax() const { return Ones | Mask; }
  Bits keep(uint64_t Kept) const { return {Ones & Kept, Mask & Kept}; }
  Bits low() const { return keep(UINT32_MAX); }
  Bits withLow(Bits Low) const {
    Bits High = keep(~uint64_t(UINT32_MAX));
    return {High.Ones | uint32_t(Low.Ones), High.Mask | uint32_t(Low.Mask)};
  }
  Bits intersect(Bits Other) const {
    uint64_t Unknown = Mask & Other.Mask;
    return {(Ones | Other.Ones) & ~Unknown, Unknown};
  }
  bool contains(Bits Other) const {
    return !(Other.Mask & ~Mask) && (Other.Ones & ~Mask) == Ones;
  }
  bool operator==(Bits Other) const {
    return Ones == Other.Ones && Mask == Other.Mask;
  }
};

template <typename UnsignedType> struct Bounds {
  using Unsigned = UnsignedType;
  using Signed = std::make_signed_t<Unsigned>;
  static constexpr unsigned Width = sizeof(Unsigned) * 8;

  Unsigned UMin = 0, UMax = std::numeric_limits<Unsigned>::max();
  Signed SMin = std::numeric_limits<Signed>::min(),
         SMax = std::numeric_limits<Signed>::max();

  static Bounds exactly(Unsigned Value) {
    return {Value, Value, Signed(Value), Signed(Value)};
  }

  void limitUnsigned(Unsigned Min, Unsigned Max) {
    UMin = std::max(UMin, Min);
    UMax = std::min(UMax, Max);
  }
  void limitSigned(Signed Min, Signed Max) {
    SMin = std::max(SMin, Min);
    SMax = std::min(SMax, Max);
  }
  /// Counting up from \p First reaches \p Last. That bounds each reading of the
  /// number in which it does not wrap.
  void limitArc(Unsigned First, Unsigned Last) {
    if (First <= Last)
      limitUnsigned(First, Last);
    if (Signed(First) <= Signed(Last))
      limitSigned(First, Last);
  }
  bool isEmpty() const { return UMin > UMax || SMin > SMax; }
  bool contains(const Bounds &Other) const {
    return UMin <= Other.UMin && UMax >= Other.UMax && SMin <= Other.SMin &&
           SMax >= Other.SMax;
  }
};

struct Number {
  Bits Known;
  Bounds<uint64_t> Wide;
  Bounds<uint32_t> Low;

  static Number exactly(uint64_t Value) {
    return {{Value, 0},
            Bounds<uint64_t>::exactly(Value),
            Bounds<uint32_t>::exactly(Value)};
  }
  static Number between(int64_t Min, int64_t Max);
  /// Any number of so many bytes.
  static Number ofSize(unsigned Bytes);

  bool isConstant() const { return !Known.Mask; }
  bool isZero() const { return !Known.getMax(); }
  uint64_t getConstant() const { return Known.Ones; }
  bool fitsIn(unsigned Bytes) const {
    return Bytes == 8 || !(Wide.UMax >> 8 * Bytes);
  }
  bool contains(const Number &Other) const {
    return Wide.contains(Other.Wide) && Low.contains(Other.Low) &&
           Known.contains(Other.Known);
  }
  bool isEmpty() const { return Wide.isEmpty() || Low.isEmpty(); }
  bool isUnbounded() const { return contains(Number()); }

  /// Lets the bits and the bounds learn from each other.
  void tighten(KernelVersion Kernel);
  /// What old kernels do after an instruction has bounded the lower half, or
  /// the whole: they replace the other bounds by what follows from those.
  void deriveFromLow();
  void deriveFromWide();
  void truncate(unsigned Bytes, KernelVersion Kernel);
  void signExtend(unsigned Bytes);
};

/// The result of an arithmetic instruction other than a move.
Number compute(Slot Instruction, const Number &Left, const Number &Right,
               KernelVersion Kernel);
/// A 64-bit sum or difference.
Number add(const Number &Left, const Number &Right, KernelVersion Kernel);
Number subtract(const Number &Left, const Number &Right, KernelVersion Kernel);
/// The bounds of a number that lies \p Distance above \p Checked.
Number shiftBounds(const Number &Checked, int64_t Distance,
                   KernelVersion Kernel);

struct Condition {
  JumpOp Op;
  bool Is32Bit;

  Condition negated() const;
  /// The same with its operands exchanged.
  Condition swapped() const;
};

/// Whether \p Test holds, if the verifier can tell.
std::optional<bool> decide(Condition Test, const Number &Left,
                           const Number &Right, KernelVersion Kernel);
/// Narrows the operands as the verifier does where \p Test holds.
void assume(Condition Test, Number &Left, Number &Right, KernelVersion Kernel);

} // namespace llvm::bpf::model

#endif // LLVM_LIB_TARGET_BPF_VERIFIER_NUMBER_H
