//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Signatures follow from the prototypes.
//
//===----------------------------------------------------------------------===//

#include "Kernel/HelperSignatures.h"
#include "Kernel/Helpers.h"
#include "Kernel/Prototypes.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace llvm::bpf;

/// The index of the first such argument, or the number of registers.
static unsigned findArgument(const HelperPrototype &Prototype,
                             HelperArgument::Kind Wanted) {
  return find_if(Prototype.Arguments,
                 [&](const HelperArgument &A) { return A.Takes == Wanted; }) -
         Prototype.Arguments;
}

bool bpf::takesArguments(uint64_t Helper, unsigned Count) {
  const HelperPrototype *Prototype =
      isUInt<32>(Helper) ? getPrototype(Helper) : nullptr;
  if (!Prototype)
    return false;
  unsigned Checked = findArgument(*Prototype, HelperArgument::Unused);
  // These two are declared with arguments that the verifier ignores.
  if (Helper == TracePrintk)
    return Count >= Checked;
  return Count == Checked + (Helper == GetBranchSnapshot);
}

bool bpf::mayReturnCertainPointer(unsigned Helper) {
  const HelperPrototype *Prototype = getPrototype(Helper);
  if (!Prototype)
    return false;
  switch (Prototype->Result.Gives) {
  case HelperResult::Number:
  case HelperResult::Nothing:
    return false;
  // Its type follows from the variable.
  case HelperResult::PerCpuVariable:
    return true;
  default:
    return !Prototype->Result.MayBeNull;
  }
}

std::optional<CallbackSignature> bpf::getCallbackSignature(unsigned Helper) {
  auto PassesContextIn = [&](unsigned Parameter) {
    const HelperPrototype &Prototype = *getPrototype(Helper);
    return CallbackSignature{
        findArgument(Prototype, HelperArgument::Callback),
        findArgument(Prototype, HelperArgument::StackPointer), Parameter};
  };
  switch (Helper) {
  case ForEachMapElem:
    return PassesContextIn(3);
  case FindVma:
    return PassesContextIn(2);
  case RunLoop:
  case UserRingbufDrain:
    return PassesContextIn(1);
  default:
    return std::nullopt;
  }
}
