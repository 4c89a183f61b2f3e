//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The eight bytes that code is made of, and how byte order arranges them.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_MCTARGETDESC_SLOT_H
#define LLVM_LIB_TARGET_BPF_MCTARGETDESC_SLOT_H

#include "llvm/Support/Endian.h"
#include <cstdint>

namespace llvm::bpf {

/// The unit in which instructions and jumps are measured, in bytes.
constexpr int SlotSize = 8;

/// The fields of an instruction.
struct Slot {
  uint8_t Opcode = 0;
  uint8_t Src = 0;
  uint8_t Dst = 0;
  int16_t Off = 0;
  int32_t Imm = 0;

  /// Unpacks `Inst` of ISA/Formats.td.
  static Slot fromBits(uint64_t Bits) {
    return {uint8_t(Bits >> 56), uint8_t(Bits >> 52 & 0xf),
            uint8_t(Bits >> 48 & 0xf), int16_t(Bits >> 32), int32_t(Bits)};
  }

  uint64_t toBits() const {
    return uint64_t(Opcode) << 56 | uint64_t(Src) << 52 | uint64_t(Dst) << 48 |
           uint64_t(uint16_t(Off)) << 32 | uint32_t(Imm);
  }

  static Slot read(const uint8_t *Bytes, endianness Order) {
    uint8_t High = Bytes[1] >> 4, Low = Bytes[1] & 0xf;
    bool Little = Order == endianness::little;
    return {Bytes[0], Little ? High : Low, Little ? Low : High,
            support::endian::read<int16_t>(Bytes + 2, Order),
            support::endian::read<int32_t>(Bytes + 4, Order)};
  }

  void write(uint8_t *Bytes, endianness Order) const {
    Bytes[0] = Opcode;
    Bytes[1] = Order == endianness::little ? Src << 4 | Dst : Dst << 4 | Src;
    support::endian::write(Bytes + 2, Off, Order);
    support::endian::write(Bytes + 4, Imm, Order);
  }
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_MCTARGETDESC_SLOT_H
