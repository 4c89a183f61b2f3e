//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What a loader makes of a global, which it decides by the section.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_KERNEL_SYMBOLS_H
#define LLVM_LIB_TARGET_BPF_KERNEL_SYMBOLS_H

namespace llvm {
class GlobalValue;

namespace bpf {

/// Whether \p GV is a variable or a function of the kernel's.
bool isKernelSymbol(const GlobalValue &GV);

bool isMapDefinition(const GlobalValue &GV);

/// Whether the loader may leave \p GV out, as it does a map that it is told not
/// to create. It then poisons each instruction that takes the address, and the
/// program loads only if the verifier reaches none of them.
bool isOptional(const GlobalValue &GV);

/// Whether \p GV is read-only data, which a loader may set and then follow to
/// the branches that it decides.
bool isSetting(const GlobalValue &GV);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_KERNEL_SYMBOLS_H
