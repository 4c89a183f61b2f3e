//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What helpers take, as uapi/linux/bpf.h declares them.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_KERNEL_HELPERSIGNATURES_H
#define LLVM_LIB_TARGET_BPF_KERNEL_HELPERSIGNATURES_H

#include <cstdint>
#include <optional>

namespace llvm::bpf {

/// Whether \p Helper is a helper that can be called with \p Count arguments.
bool takesArguments(uint64_t Helper, unsigned Count);

/// Whether the verifier may take the result for a pointer that cannot be null.
bool mayReturnCertainPointer(unsigned Helper);

/// How a helper passes a context to the function that it calls back, before it
/// returns. The callback ends the iteration by returning 1.
struct CallbackSignature {
  /// Arguments of the helper.
  unsigned Callback, Context;
  /// The callback's parameter that receives the context.
  unsigned ContextParameter;
};

std::optional<CallbackSignature> getCallbackSignature(unsigned Helper);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_KERNEL_HELPERSIGNATURES_H
