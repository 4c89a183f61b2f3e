//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The BPF target machine, and the choice of CPU and features.
//
//===----------------------------------------------------------------------===//

#include "BPFTargetMachine.h"
#include "BPFTargetTransformInfo.h"
#include "ISel/ISel.h"
#include "MCTargetDesc/BPFMCAsmInfo.h"
#include "Machine/BPFMachineFunctionInfo.h"
#include "TargetInfo/BPFTargetInfo.h"
#include "llvm/CodeGen/TargetLoweringObjectFileImpl.h"
#include "llvm/MC/TargetRegistry.h"

#include "llvm/TargetParser/SubtargetFeature.h"

using namespace llvm;

/// Each takes the feature of the same name out of the CPU.
static cl::opt<bool> DisabledFeatures[] = {
    cl::opt<bool>("disable-ldsx", cl::desc("BPF: no sign-extending loads")),
    cl::opt<bool>("disable-movsx", cl::desc("BPF: no sign-extending moves")),
    cl::opt<bool>("disable-bswap", cl::desc("BPF: no bswap instructions")),
    cl::opt<bool>("disable-sdiv-smod", cl::desc("BPF: no signed division")),
    cl::opt<bool>("disable-gotol", cl::desc("BPF: no 32-bit jump distances")),
    cl::opt<bool>("disable-storeimm", cl::desc("BPF: no immediate stores")),
    cl::opt<bool>("disable-load-acq-store-rel",
                  cl::desc("BPF: no acquiring loads or releasing stores")),
    cl::opt<bool>("disable-gotox", cl::desc("BPF: no indirect jumps"))};

static std::string chooseFeatures(StringRef Requested) {
  SubtargetFeatures Features(Requested);
  for (const cl::opt<bool> &Disabled : DisabledFeatures)
    if (Disabled)
      Features.AddFeature(Disabled.ArgStr.split('-').second, false);
  return Features.getString();
}

BPFTargetMachine::BPFTargetMachine(const Target &T, const Triple &TT,
                                   StringRef CPU, StringRef Features,
                                   const TargetOptions &Options,
                                   std::optional<Reloc::Model> RM,
                                   std::optional<CodeModel::Model> CM,
                                   CodeGenOptLevel Level, bool)
    : CodeGenTargetMachineImpl(
          T, TT.computeDataLayout(), TT, bpf::resolveCPU(CPU),
          chooseFeatures(Features), Options, RM.value_or(Reloc::PIC_),
          getEffectiveCodeModel(CM, CodeModel::Small), Level),
      ObjectFile(std::make_unique<TargetLoweringObjectFileELF>()),
      Subtarget(*this, bpf::createSelection) {
  initAsmInfo();
  static_cast<bpf::BPFMCAsmInfo &>(const_cast<MCAsmInfo &>(*AsmInfo))
      .setDwarfUsesRelocationsAcrossSections(!Subtarget.hasDwarfRIS());
}

BPFTargetMachine::~BPFTargetMachine() = default;

TargetTransformInfo
BPFTargetMachine::getTargetTransformInfo(const Function &F) const {
  return TargetTransformInfo(std::make_unique<BPFTTIImpl>(*this, F));
}

MachineFunctionInfo *BPFTargetMachine::createMachineFunctionInfo(
    BumpPtrAllocator &Allocator, const Function &F,
    const TargetSubtargetInfo *STI) const {
  return MachineFunctionInfo::create<BPFMachineFunctionInfo>(Allocator, F, STI);
}

extern "C" LLVM_ABI LLVM_EXTERNAL_VISIBILITY void LLVMInitializeBPFTarget() {
  for (Target *T : bpf::getTargets())
    RegisterTargetMachine<BPFTargetMachine> Registered(*T);
  [[maybe_unused]] static const bool Once =
      (BPFTargetMachine::registerLegacyPasses(), true);
}
