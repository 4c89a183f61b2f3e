//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What kernels have learnt over time. The backend asks for an ability by name;
// only the tables in this folder know version numbers.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_KERNEL_CAPABILITIES_H
#define LLVM_LIB_TARGET_BPF_KERNEL_CAPABILITIES_H

#include "llvm/ADT/StringRef.h"
#include <optional>

namespace llvm::bpf {

enum class Capability : uint8_t {
#define CAPABILITY(Name, Major, Minor) Name,
#include "Kernel/Capabilities.def"
};

class KernelVersion {
public:
  constexpr KernelVersion() = default;
  constexpr KernelVersion(uint8_t Major, uint8_t Minor)
      : Code(Major << 8 | Minor) {}

  /// Reads X.Y, and ignores a third number.
  static std::optional<KernelVersion> parse(StringRef Text);
  std::string str() const;

  static constexpr KernelVersion firstWith(Capability Wanted) {
    switch (Wanted) {
#define CAPABILITY(Name, Major, Minor)                                         \
  case Capability::Name:                                                       \
    return {Major, Minor};
#include "Kernel/Capabilities.def"
    }
    return {};
  }

  constexpr bool has(Capability Wanted) const {
    return *this >= firstWith(Wanted);
  }

  constexpr unsigned getMajor() const { return Code >> 8; }
  constexpr unsigned getMinor() const { return Code & 0xff; }
  constexpr bool operator<(KernelVersion O) const { return Code < O.Code; }
  constexpr bool operator>=(KernelVersion O) const { return Code >= O.Code; }
  constexpr bool operator==(KernelVersion O) const { return Code == O.Code; }

private:
  uint16_t Code = 0;
};

/// The kernels that the tables and the model are held against, oldest first.
inline constexpr KernelVersion TestedKernels[] = {
    {5, 10}, {6, 1}, {6, 12}, {7, 3}};
inline constexpr KernelVersion OldestKernel = TestedKernels[0],
                               NewestKernel = std::end(TestedKernels)[-1];

/// The kernel that -bpf-min-kernel names.
std::optional<KernelVersion> getPromisedKernel();

/// Whether every kernel that must load the program has \p Wanted. The oldest is
/// the one that -bpf-min-kernel names, or the first to run code for \p CPU.
bool kernelHas(Capability Wanted, StringRef CPU = "");

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_KERNEL_CAPABILITIES_H
