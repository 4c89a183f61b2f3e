//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Calls of helpers in IR, and the sizes among their arguments.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Helpers.h"
#include "Kernel/Prototypes.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

bool bpf::hasLinuxHelpers(const Module &M) {
  return any_of(M.globals(), [](const GlobalVariable &GV) {
    return GV.getSection() == "license";
  });
}

std::optional<unsigned> bpf::getHelperNumber(const CallBase &Call) {
  uint64_t Number;
  if (match(Call.getCalledOperand(), m_IntToPtr(m_ConstantInt(Number))))
    return Number;
  return std::nullopt;
}

bool bpf::extendsResult(unsigned Helper) {
  return is_contained({ProbeRead, ProbeReadStr, ProbeReadUser, ProbeReadUserStr,
                       ProbeReadKernel, ProbeReadKernelStr, PerfEventOutput,
                       RingbufOutput, SkbLoadBytes, SkbStoreBytes, XdpLoadBytes,
                       XdpStoreBytes, GetStack, GetStackid},
                      Helper);
}

bool bpf::describesTask(unsigned Helper) {
  return is_contained(
      {GetCurrentPidTgid, GetCurrentUidGid, GetCurrentTask, CurrentTask},
      Helper);
}

bool bpf::onlyLooks(unsigned Helper) {
  return describesTask(Helper) ||
         is_contained({MapLookup, ProbeRead, ProbeReadStr, ProbeReadUser,
                       ProbeReadUserStr, ProbeReadKernel, ProbeReadKernelStr,
                       GetCurrentComm, GetCurrentCgroupId, GetSmpProcessorId},
                      Helper);
}

bool bpf::mayBeTailCall(const CallBase &Call) {
  const auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand());
  return Assembly ? StringRef(Assembly->getAsmString()).contains("call")
                  : getHelperNumber(Call) == TailCall;
}

SmallVector<SizeArgument, 2> bpf::getSizeArguments(unsigned Helper) {
  SmallVector<SizeArgument, 2> Sizes;
  if (const HelperPrototype *Prototype = getPrototype(Helper))
    for (auto [Index, Argument] : enumerate(Prototype->Arguments))
      if (Argument.Takes == HelperArgument::MemorySize)
        Sizes.push_back(
            {unsigned(Index), Argument.has(HelperArgument::MayBeNull)});
  return Sizes;
}

SmallVector<SizeArgument, 2> bpf::getSizeArguments(const CallBase &Call) {
  SmallVector<SizeArgument, 2> Sizes =
      getSizeArguments(getHelperNumber(Call).value_or(0));
  erase_if(Sizes, [&](SizeArgument Size) {
    return Size.Index >= Call.arg_size() ||
           !Call.getArgOperand(Size.Index - 1)->getType()->isPointerTy() ||
           !Call.getArgOperand(Size.Index)->getType()->isIntegerTy();
  });
  return Sizes;
}
