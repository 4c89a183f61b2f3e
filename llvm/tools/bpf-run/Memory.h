//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The interpreted program's address space. Every object has 4 GiB to itself,
// so neither an overrun nor a truncated pointer lands in another object.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TOOLS_BPF_RUN_MEMORY_H
#define LLVM_TOOLS_BPF_RUN_MEMORY_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Endian.h"
#include <deque>
#include <string>
#include <vector>

namespace llvm::bpfrun {

/// What the verifier checks an access against: a section, a stack frame, a map
/// value, the context or the packet.
struct Region {
  enum Kind { Data, Constant, Code, Stack, Context, Map };

  std::string Name;
  Kind RegionKind;
  uint64_t Address;
  std::vector<uint8_t> Bytes;

  uint64_t end() const { return Address + Bytes.size(); }
};

class Memory {
public:
  explicit Memory(endianness Order) : Order(Order) {}

  /// Adds a region of \p Size zero bytes. The reference stays valid.
  Region &add(StringRef Name, Region::Kind Kind, size_t Size) {
    // Bit 31 makes a sign-extended pointer as wrong as a zero-extended one.
    uint64_t Address = (Regions.size() + 1) << 32 | 1u << 31;
    Regions.push_back({Name.str(), Kind, Address, std::vector<uint8_t>(Size)});
    return Regions.back();
  }

  /// The region that \p Address is in or near, or null.
  Region *regionAt(uint64_t Address) {
    uint64_t Index = (Address >> 32) - 1;
    return Index < Regions.size() ? &Regions[Index] : nullptr;
  }

  uint64_t decode(const uint8_t *From, unsigned Size) const {
    uint64_t Value = 0;
    for (unsigned I = 0; I != Size; ++I)
      Value |= uint64_t(From[I]) << shiftOfByte(I, Size);
    return Value;
  }

  void encode(uint8_t *To, unsigned Size, uint64_t Value) const {
    for (unsigned I = 0; I != Size; ++I)
      To[I] = Value >> shiftOfByte(I, Size);
  }

  bool isBigEndian() const { return Order == endianness::big; }

private:
  unsigned shiftOfByte(unsigned Index, unsigned Size) const {
    return 8 * (isBigEndian() ? Size - 1 - Index : Index);
  }

  endianness Order;
  std::deque<Region> Regions;
};

} // namespace llvm::bpfrun

#endif // LLVM_TOOLS_BPF_RUN_MEMORY_H
