//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Registers the parts of the MC layer.
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/BPFMCTargetDesc.h"
#include "MCTargetDesc/BPFInstPrinter.h"
#include "MCTargetDesc/BPFMCAsmInfo.h"
#include "MCTargetDesc/Slot.h"
#include "TargetInfo/BPFTargetInfo.h"
#include "llvm/MC/MCInstrAnalysis.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/Compiler.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace llvm::bpf;

#define GET_INSTRINFO_MC_DESC
#define ENABLE_INSTR_PREDICATE_VERIFIER
#include "BPFGenInstrInfo.inc"

#define GET_SUBTARGETINFO_MC_DESC
#include "BPFGenSubtargetInfo.inc"

#define GET_REGINFO_MC_DESC
#include "BPFGenRegisterInfo.inc"

StringRef bpf::resolveCPU(StringRef Requested) {
  // Clang predefines this CPU's macros when it passes no CPU.
  if (Requested.empty())
    return "v3";
  if (Requested == "probe")
    return sys::detail::getHostCPUNameForBPF();
  return Requested;
}

namespace {
class BPFInstrAnalysis : public MCInstrAnalysis {
public:
  using MCInstrAnalysis::MCInstrAnalysis;

  bool evaluateBranch(const MCInst &Inst, uint64_t Address, uint64_t Size,
                      uint64_t &Target) const override {
    if (!isBranch(Inst) || isIndirectBranch(Inst))
      return false;
    const MCOperand &Distance = Inst.getOperand(Inst.getNumOperands() - 1);
    if (!Distance.isImm())
      return false;
    Target = Address + Size + Distance.getImm() * SlotSize;
    return true;
  }
};
} // namespace

static MCInstrInfo *createInstrInfo() {
  auto *Info = new MCInstrInfo();
  InitBPFMCInstrInfo(Info);
  return Info;
}

static MCRegisterInfo *createRegisterInfo(const Triple &) {
  auto *Info = new MCRegisterInfo();
  // No register holds the return address; DWARF needs a column for it anyway.
  InitBPFMCRegisterInfo(Info, BPF::R11);
  return Info;
}

static MCSubtargetInfo *createSubtargetInfo(const Triple &TT, StringRef CPU,
                                            StringRef Features) {
  CPU = resolveCPU(CPU);
  return createBPFMCSubtargetInfoImpl(TT, CPU, /*TuneCPU=*/CPU, Features);
}

static MCInstPrinter *createInstPrinter(const Triple &, unsigned SyntaxVariant,
                                        const MCAsmInfo &MAI,
                                        const MCInstrInfo &MII,
                                        const MCRegisterInfo &MRI) {
  return SyntaxVariant == 0 ? new BPFInstPrinter(MAI, MII, MRI) : nullptr;
}

unsigned bpf::getJumpWidth(const MCSubtargetInfo &CPU) {
  return CPU.hasFeature(BPF::FeatureJmp32) ? 32 : 64;
}

static MCInstrAnalysis *createInstrAnalysis(const MCInstrInfo *Info) {
  return new BPFInstrAnalysis(Info);
}

extern "C" LLVM_ABI LLVM_EXTERNAL_VISIBILITY void LLVMInitializeBPFTargetMC() {
  for (Target *T : getTargets()) {
    RegisterMCAsmInfo<BPFMCAsmInfo> AsmInfo(*T);
    TargetRegistry::RegisterMCInstrInfo(*T, createInstrInfo);
    TargetRegistry::RegisterMCRegInfo(*T, createRegisterInfo);
    TargetRegistry::RegisterMCSubtargetInfo(*T, createSubtargetInfo);
    TargetRegistry::RegisterMCInstPrinter(*T, createInstPrinter);
    TargetRegistry::RegisterMCInstrAnalysis(*T, createInstrAnalysis);
    TargetRegistry::RegisterMCCodeEmitter(*T, createCodeEmitter);
    TargetRegistry::RegisterMCAsmBackend(*T, createAsmBackend);
  }
}
