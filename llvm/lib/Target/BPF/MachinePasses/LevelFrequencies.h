//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM gives even odds to each of a program's many early exits. The allocator
// then takes all that follows them to be so rare that any number of spills and
// copies there are cheaper than one at the top. But each is a slot, and the
// verifier walks them all. So only loops make one block weigh much more than
// another.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_MACHINEPASSES_LEVELFREQUENCIES_H
#define LLVM_LIB_TARGET_BPF_MACHINEPASSES_LEVELFREQUENCIES_H

namespace llvm {
class Pass;

namespace bpf {
/// Must come just before the allocator, or the frequencies are computed anew.
Pass *createLevelFrequenciesPass();
} // namespace bpf

} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_MACHINEPASSES_LEVELFREQUENCIES_H
