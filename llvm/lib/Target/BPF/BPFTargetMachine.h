//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The BPF target machine.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_BPFTARGETMACHINE_H
#define LLVM_LIB_TARGET_BPF_BPFTARGETMACHINE_H

#include "Check/Source.h"
#include "Machine/BPFSubtarget.h"
#include "llvm/CodeGen/CodeGenTargetMachineImpl.h"

namespace llvm {

class BPFTargetMachine final : public CodeGenTargetMachineImpl {
public:
  BPFTargetMachine(const Target &T, const Triple &TT, StringRef CPU,
                   StringRef Features, const TargetOptions &Options,
                   std::optional<Reloc::Model> RM,
                   std::optional<CodeModel::Model> CM, CodeGenOptLevel Level,
                   bool JIT);
  ~BPFTargetMachine() override;

  /// A program is loaded as a whole, so functions cannot choose their CPU.
  const BPFSubtarget *getSubtargetImpl(const Function &) const override {
    return &Subtarget;
  }
  TargetLoweringObjectFile *getObjFileLowering() const override {
    return ObjectFile.get();
  }
  TargetTransformInfo getTargetTransformInfo(const Function &F) const override;
  MachineFunctionInfo *
  createMachineFunctionInfo(BumpPtrAllocator &Allocator, const Function &F,
                            const TargetSubtargetInfo *STI) const override;

  // In BPFPipeline.cpp.
  void registerPassBuilderCallbacks(PassBuilder &PB) override;
  TargetPassConfig *createPassConfig(PassManagerBase &PM) override;
  bool addPassesToEmitFile(PassManagerBase &PM, raw_pwrite_stream &Out,
                           raw_pwrite_stream *DwoOut, CodeGenFileType Type,
                           bool DisableVerify,
                           MachineModuleInfoWrapperPass *MMIWP) override;
  static void registerLegacyPasses();

private:
  std::unique_ptr<TargetLoweringObjectFile> ObjectFile;
  BPFSubtarget Subtarget;
  bpf::Source KeptSource;
};

} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_BPFTARGETMACHINE_H
