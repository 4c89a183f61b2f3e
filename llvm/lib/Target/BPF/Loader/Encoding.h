//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The parts of instructions that a loader reads and writes, as in
// uapi/linux/bpf.h.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_LOADER_ENCODING_H
#define LLVM_LIB_TARGET_BPF_LOADER_ENCODING_H

#include <cstdint>

namespace llvm::bpf::loader {

constexpr uint8_t WideLoadOpcode = 0x18, CallOpcode = 0x85;
constexpr uint8_t ClassMask = 0x07, SourceIsRegister = 0x08, WidthMask = 0x18;

enum InstructionClass : uint8_t {
  LoadClass = 1,
  StoreImmediateClass = 2,
  StoreClass = 3,
  Alu32Class = 4,
  Alu64Class = 7,
};

/// The source field of a call.
enum CallKind : uint8_t { CallsFunction = 1, CallsKfunc = 2 };

/// The source field of a 64-bit load.
enum WideLoadKind : uint8_t {
  LoadsMap = 1,
  LoadsMapValue = 2,
  LoadsKernelSymbol = 3,
  LoadsFunction = 4,
};

/// The number that users know from the kernel's "invalid func unknown#...".
constexpr int32_t PoisonHelper = 0xbad2310;

} // namespace llvm::bpf::loader

#endif // LLVM_LIB_TARGET_BPF_LOADER_ENCODING_H
