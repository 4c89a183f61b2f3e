//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The features of the chosen CPU.
//
//===----------------------------------------------------------------------===//

#include "Machine/BPFSubtarget.h"
#include "Support/Options.h"
#include "llvm/Target/TargetMachine.h"

#define DEBUG_TYPE "bpf-subtarget"

#define GET_SUBTARGETINFO_TARGET_DESC
#define GET_SUBTARGETINFO_CTOR
#include "BPFGenSubtargetInfo.inc"

using namespace llvm;

BPFSubtarget::BPFSubtarget(const TargetMachine &TM,
                           SelectionFactory &CreateSelection)
    : BPFGenSubtargetInfo(TM.getTargetTriple(), TM.getTargetCPU(),
                          TM.getTargetCPU(), TM.getTargetFeatureString()),
      InstrInfo(*this, RegisterInfo) {
  ParseSubtargetFeatures(getCPU(), getTuneCPU(), getFeatureString());
  ISel = CreateSelection(TM, *this);
}

void BPFSubtarget::initLibcallLoweringInfo(LibcallLoweringInfo &Info) const {
  // The legaliser expands these in line when there is no routine to call.
  for (RTLIB::Libcall Call :
       {RTLIB::MUL_I128, RTLIB::MULO_I32, RTLIB::MULO_I64, RTLIB::MULO_I128,
        RTLIB::SHL_I128, RTLIB::SRL_I128, RTLIB::SRA_I128, RTLIB::CTPOP_I128})
    Info.setLibcallImpl(Call, RTLIB::Unsupported);
}

bool BPFSubtarget::usesJumpTables() const {
  return hasGotox() && bpf::getMinJumpTableEntries();
}
