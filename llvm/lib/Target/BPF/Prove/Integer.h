//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Integers of 128 bits that tell when they overflow. The bounds of every 64-bit
// number put LLVM's DynamicAPInt on the heap, which made proofs ten times
// slower.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_PROVE_INTEGER_H
#define LLVM_LIB_TARGET_BPF_PROVE_INTEGER_H

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/Support/raw_ostream.h"
#include <utility>

namespace llvm::bpf::prove {

class Integer {
public:
  Integer() = default;
  Integer(int64_t Value) : Value(Value) {}
  static Integer fromUnsigned(uint64_t Value) { return make(Value); }
  static Integer getPowerOfTwo(unsigned Exponent) {
    HasOverflowed |= Exponent >= 126;
    return make(Wide(1) << (Exponent < 126 ? Exponent : 0));
  }
  explicit operator int64_t() const { return int64_t(Value); }

  /// Set by a result that is wrong. Such a result is 1, so that it divides.
  static inline thread_local bool HasOverflowed = false;

  friend Integer operator+(Integer A, Integer B) {
    return check(__builtin_add_overflow(A.Value, B.Value, &A.Value), A);
  }
  friend Integer operator-(Integer A, Integer B) {
    return check(__builtin_sub_overflow(A.Value, B.Value, &A.Value), A);
  }
  friend Integer operator*(Integer A, Integer B) {
    if (A.isSmall() && B.isSmall())
      return make(Wide(int64_t(A)) * int64_t(B));
    return check(__builtin_mul_overflow(A.Value, B.Value, &A.Value), A);
  }
  Integer operator-() const { return 0 - *this; }
  Integer &operator+=(Integer B) { return *this = *this + B; }
  Integer &operator*=(Integer B) { return *this = *this * B; }

  /// \p B must be positive.
  friend Integer floorDiv(Integer A, Integer B) {
    if (B == 1 || HasOverflowed)
      return A;
    Wide Quotient = A.isSmall() && B.isSmall() ? int64_t(A) / int64_t(B)
                                               : A.Value / B.Value;
    return make(Quotient - (Quotient * B.Value > A.Value));
  }
  friend Integer floorMod(Integer A, Integer B) {
    return A - floorDiv(A, B) * B;
  }
  friend Integer abs(Integer A) { return A < 0 ? -A : A; }
  /// Neither may be negative.
  friend Integer gcd(Integer A, Integer B) {
    while (B > 1 && !HasOverflowed)
      A = std::exchange(B, floorMod(A, B));
    return B == 0 ? A : B;
  }

  friend raw_ostream &operator<<(raw_ostream &OS, Integer A) {
    return OS << APInt(128, {uint64_t(A.Value), uint64_t(A.Value >> 64)});
  }

  friend hash_code hash_value(Integer A) {
    return hash_combine(uint64_t(A.Value), uint64_t(A.Value >> 64));
  }

  friend bool operator==(Integer A, Integer B) { return A.Value == B.Value; }
  friend bool operator!=(Integer A, Integer B) { return A.Value != B.Value; }
  friend bool operator<(Integer A, Integer B) { return A.Value < B.Value; }
  friend bool operator>(Integer A, Integer B) { return B < A; }
  friend bool operator<=(Integer A, Integer B) { return !(B < A); }
  friend bool operator>=(Integer A, Integer B) { return !(A < B); }

private:
  __extension__ using Wide = __int128;

  static Integer make(Wide Value) {
    Integer Result;
    Result.Value = Value;
    return Result;
  }
  static Integer check(bool Overflows, const Integer &Result) {
    if (!Overflows)
      return Result;
    HasOverflowed = true;
    return 1;
  }
  bool isSmall() const { return int64_t(Value) == Value; }

  Wide Value = 0;
};

} // namespace llvm::bpf::prove

#endif // LLVM_LIB_TARGET_BPF_PROVE_INTEGER_H
