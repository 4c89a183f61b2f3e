//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The three BPF targets: little endian, big endian and the host's byte order.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_TARGETINFO_BPFTARGETINFO_H
#define LLVM_LIB_TARGET_BPF_TARGETINFO_BPFTARGETINFO_H

#include <array>

namespace llvm {
class Target;

namespace bpf {
/// Returns `bpf`, `bpfel` and `bpfeb`. They share one implementation, which
/// takes the byte order from the triple.
std::array<Target *, 3> getTargets();
} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_TARGETINFO_BPFTARGETINFO_H
