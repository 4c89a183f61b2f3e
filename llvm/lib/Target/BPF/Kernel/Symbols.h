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

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;
class GlobalValue;
class GlobalVariable;
class Value;

namespace bpf {

inline constexpr StringLiteral KernelSymbolSection = ".ksyms",
                               /// The maps that BTF describes.
    MapSection = ".maps", SettingSection = ".rodata",
                               ConfigurationSection = ".kconfig";

/// The kernel function that the verifier must find unreachable.
inline constexpr StringLiteral TrapFunction = "__bpf_trap";
/// The one that ends the program with an exception.
inline constexpr StringLiteral ThrowFunction = "bpf_throw";

/// Whether loaders keep \p Section in one piece, as the value of a map.
bool isDataSection(StringRef Section);
/// Whether loaders take the address of a function in \p Section for a program.
bool mayListPrograms(StringRef Section);
/// Where loaders look for the variables of an arena.
std::string getArenaSection(unsigned AddressSpace);

/// Whether \p GV is a variable or a function of the kernel's.
bool isKernelSymbol(const GlobalValue &GV);

bool isMapDefinition(const GlobalValue &GV);

/// Whether the verifier enters \p F with its caller's state. It does that for
/// a global function too, if libbpf has no BTF for it or finds it hidden.
bool isWalkedWithCaller(const Function &F);

/// Whether \p F is a program whose result the verifier may hold to a range.
bool mayHaveResultRange(const Function &F);

/// Whether the verifier wants all 64 bits of the `int` that \p F returns to lie
/// in a range, as it does for a callback and for most kinds of program.
bool hasCheckedResult(const Function &F);

/// Whether the loader may leave \p GV out, as it does a map that it is told not
/// to create. It then poisons each instruction that takes the address, and the
/// program loads only if the verifier reaches none of them.
bool isOptional(const GlobalValue &GV);

/// Whether \p GV is read-only data, which a loader may set and then follow to
/// the branches that it decides.
bool isSetting(const GlobalValue &GV);

/// Whether \p Address is a fixed place in .rodata itself. Loaders freeze that
/// before any program runs, so even a volatile setting reads the same twice.
bool isFrozen(const Value *Address);

/// Whether \p GV will hold its initializer. A loader may change a constant that
/// BTF calls volatile, even if the program casts that away.
bool hasFixedContents(const GlobalVariable &GV);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_KERNEL_SYMBOLS_H
