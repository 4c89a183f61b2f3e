//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Before Linux 6.7 the verifier walks a callback once. It then believes that a
// counter which starts at 0 ends at 1, and deletes the code for other values.
// Later kernels walk on until the counter repeats, which it never does.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_RECOVER_CALLBACKSTATE_H
#define LLVM_LIB_TARGET_BPF_RECOVER_CALLBACKSTATE_H

namespace llvm {
class AllocaInst;
class Function;
class Instruction;

namespace bpf {

/// Around each call of \p F that takes a callback, makes the verifier forget
/// the numbers on the stack that the callback stores to.
void forgetCallbackState(Function &F);

/// The same around \p Call, for each number that is loaded from \p Variable.
void forgetLoadedNumbers(AllocaInst &Variable, Instruction &Call);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_RECOVER_CALLBACKSTATE_H
