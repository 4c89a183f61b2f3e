//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Two bugs that the kernel accepts: bytes that were never written go to user
// space, or are a part of a map's key.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_CHECK_UNSETBYTES_H
#define LLVM_LIB_TARGET_BPF_CHECK_UNSETBYTES_H

#include "Explain/Message.h"
#include "llvm/ADT/StringSet.h"

namespace llvm {
class Module;

namespace bpf {
std::vector<explain::Message> findUnsetBytes(Module &M,
                                             const StringSet<> &Exempt);
} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_CHECK_UNSETBYTES_H
