//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The sizes beyond which the verifier refuses a program.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_KERNEL_LIMITS_H
#define LLVM_LIB_TARGET_BPF_KERNEL_LIMITS_H

#include <cstdint>

namespace llvm::bpf {

/// Bytes of stack, for a function and for a whole chain of calls.
constexpr int MaxStackSize = 512;
/// The same for the callers of a function that makes a tail call.
constexpr int MaxStackBeforeTailCall = 256;
/// Older kernels round each frame up to this, even an empty one.
constexpr int FrameGranule = 32;
constexpr unsigned MaxCallFrames = 8;
constexpr unsigned MaxFunctions = 256;
constexpr unsigned MaxUsedMaps = 64;
/// Of one call of bpf_loop().
constexpr unsigned MaxLoopRounds = 1 << 23;
/// The greatest number of an error.
constexpr int64_t MaxError = 4095;
constexpr unsigned MaxCpus = 8192;
constexpr unsigned NumArgumentRegisters = 5;
/// Those that have no register go in slots below r11.
constexpr unsigned MaxKfuncArguments = 12;
/// Of a name in BTF: KSYM_NAME_LEN, less the terminator.
constexpr unsigned MaxNameLength = 511;
/// Instructions in a program, and instructions that the verifier processes.
constexpr unsigned MaxInstructions = 1000000;
/// Branches whose other side is still to be walked.
constexpr unsigned MaxPendingBranches = 8192;
/// Of what may be added to a pointer.
constexpr int64_t MaxPointerOffset = 1 << 29;
/// Of a pointer into a packet, if a comparison is to bound it.
constexpr int64_t MaxPacketOffset = 0xffff;
/// The registers and slots that one comparison bounds through their scalar id.
constexpr unsigned MaxLinkedValues = 6;

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_KERNEL_LIMITS_H
