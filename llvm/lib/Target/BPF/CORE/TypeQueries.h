//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The CO-RE intrinsics that ask about a whole type or about an enumerator.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_CORE_TYPEQUERIES_H
#define LLVM_LIB_TARGET_BPF_CORE_TYPEQUERIES_H

#include "CORE/Relocation.h"
#include "llvm/Support/Error.h"

namespace llvm {
class IntrinsicInst;

namespace bpf {
/// \p Call is llvm.bpf.btf.type.id, llvm.bpf.preserve.type.info or
/// llvm.bpf.preserve.enum.value.
Expected<Relocation> relocateTypeQuery(const IntrinsicInst &Call);
} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_CORE_TYPEQUERIES_H
