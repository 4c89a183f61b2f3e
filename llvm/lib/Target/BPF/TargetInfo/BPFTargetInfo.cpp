//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Registers the three BPF targets.
//
//===----------------------------------------------------------------------===//

#include "TargetInfo/BPFTargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/Compiler.h"

using namespace llvm;

static Target HostEndian, LittleEndian, BigEndian;

std::array<Target *, 3> bpf::getTargets() {
  return {&HostEndian, &LittleEndian, &BigEndian};
}

extern "C" LLVM_ABI LLVM_EXTERNAL_VISIBILITY void
LLVMInitializeBPFTargetInfo() {
  // The triple parser resolves `bpf` to one of the others, so only -march
  // reaches this one.
  TargetRegistry::RegisterTarget(
      HostEndian, "bpf", "BPF (host endian)", "BPF",
      [](Triple::ArchType) { return false; }, /*HasJIT=*/true);
  RegisterTarget<Triple::bpfel, /*HasJIT=*/true> Little(
      LittleEndian, "bpfel", "BPF (little endian)", "BPF");
  RegisterTarget<Triple::bpfeb, /*HasJIT=*/true> Big(BigEndian, "bpfeb",
                                                     "BPF (big endian)", "BPF");
}
