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

/// A plugin is loaded after the tool has registered targets of these names.
/// The registry cannot drop a target, so the backend fills in those.
static Target *findRegistered(StringRef Name, Target &Otherwise) {
  for (const Target &Registered : TargetRegistry::targets())
    if (Name == Registered.getName())
      return const_cast<Target *>(&Registered);
  return &Otherwise;
}

std::array<Target *, 3> bpf::getTargets() {
  static Target HostEndian, LittleEndian, BigEndian;
  return {findRegistered("bpf", HostEndian),
          findRegistered("bpfel", LittleEndian),
          findRegistered("bpfeb", BigEndian)};
}

extern "C" LLVM_ABI LLVM_EXTERNAL_VISIBILITY void
LLVMInitializeBPFTargetInfo() {
  auto [HostEndian, LittleEndian, BigEndian] = bpf::getTargets();
  // The triple parser resolves `bpf` to one of the others, so only -march
  // reaches this one.
  TargetRegistry::RegisterTarget(
      *HostEndian, "bpf", "BPF (host endian)", "BPF",
      [](Triple::ArchType) { return false; }, /*HasJIT=*/true);
  RegisterTarget<Triple::bpfel, /*HasJIT=*/true> Little(
      *LittleEndian, "bpfel", "BPF (little endian)", "BPF");
  RegisterTarget<Triple::bpfeb, /*HasJIT=*/true> Big(*BigEndian, "bpfeb",
                                                     "BPF (big endian)", "BPF");
}
