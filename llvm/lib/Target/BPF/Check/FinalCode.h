//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The stage that sees the whole module's final code. It holds the output back,
// runs the model of the verifier on it, has rejected programs compiled another
// way, and warns of those that remain.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_CHECK_FINALCODE_H
#define LLVM_LIB_TARGET_BPF_CHECK_FINALCODE_H

#include "llvm/Support/CodeGen.h"

namespace llvm {
class CodeGenTargetMachineImpl;
class MachineModuleInfoWrapperPass;
class raw_pwrite_stream;
namespace legacy {
class PassManagerBase;
} // namespace legacy

namespace bpf {
class Source;

/// Does what TargetMachine::addPassesToEmitFile does, with the stage around it.
bool addPassesToEmitCheckedFile(CodeGenTargetMachineImpl &TM,
                                const Source &Kept, legacy::PassManagerBase &PM,
                                raw_pwrite_stream &Out,
                                raw_pwrite_stream *DwoOut, CodeGenFileType Type,
                                bool DisableVerify,
                                MachineModuleInfoWrapperPass *MMIWP);
} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_CHECK_FINALCODE_H
