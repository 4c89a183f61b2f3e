//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the target machine needs of emission.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_EMIT_EMIT_H
#define LLVM_LIB_TARGET_BPF_EMIT_EMIT_H

namespace llvm {
class PassRegistry;

namespace bpf {
void registerAsmPrinterPass(PassRegistry &Registry);
} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_EMIT_EMIT_H
