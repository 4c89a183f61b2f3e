//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An IR or MIR file in memory. Each candidate is parsed afresh from the best
// text so far, which is simpler than copying machine functions and as good.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TOOLS_BPF_REDUCE_PROGRAM_H
#define LLVM_TOOLS_BPF_REDUCE_PROGRAM_H

#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/Target/TargetMachine.h"

namespace llvm::bpfreduce {

class Program {
public:
  /// The suffix of the buffer's name says which language it is in.
  static Expected<std::unique_ptr<Program>> parse(MemoryBufferRef Text);

  bool isMIR() const { return MMI != nullptr; }
  Module &getModule() { return *M; }
  SmallVector<MachineFunction *> getFunctions() const;
  /// Leaves a declaration.
  void deleteBody(Function &F);

  unsigned countInstructions() const;
  bool passesVerifier() const;
  std::string print();

private:
  Error parseIR(MemoryBufferRef Text);
  Error parseMIR(MemoryBufferRef Text);

  LLVMContext Context;
  std::unique_ptr<TargetMachine> TM;
  std::unique_ptr<Module> M;
  std::unique_ptr<MachineModuleInfo> MMI;
};

} // namespace llvm::bpfreduce

#endif // LLVM_TOOLS_BPF_REDUCE_PROGRAM_H
