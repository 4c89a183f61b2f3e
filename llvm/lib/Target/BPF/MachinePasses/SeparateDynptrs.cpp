//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The verifier remembers a dynptr after its scope has ended. It refuses a
// helper that would write over one, and takes a store there for the end of the
// dynptr's slices. So a dynptr shares its slot only with other dynptrs.
//
// LLVM's stack colouring never merges objects of different stacks. The first
// pass here runs before it, and the second after.
//
//===----------------------------------------------------------------------===//

#include "Expand/Room.h"
#include "Kernel/Helpers.h"
#include "Kernel/Prototypes.h"
#include "MachinePasses/Passes.h"
#include "Support/Rewrites.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-separate-dynptrs"
ALWAYS_ENABLED_STATISTIC(NumDynptrs, "Variables that hold a dynptr");

/// Whether a call is given a dynptr at \p Address, or in a field there.
static bool holdsDynptr(const Value &Address, unsigned Depth = 0) {
  constexpr unsigned Deepest = 3;
  return any_of(Address.uses(), [&](const Use &U) {
    if (isa<GetElementPtrInst>(U.getUser()))
      return holdsDynptr(*U.getUser(), Depth);
    const auto *Call = dyn_cast<CallInst>(U.getUser());
    unsigned Index = U.getOperandNo();
    if (!Call || Index >= NumArgumentRegisters)
      return false;
    if (const Function *Callee = Call->getCalledFunction())
      return Callee->isDeclaration()
                 ? Callee->getName().contains("dynptr") &&
                       !(Callee->getName().contains("slice") && Index)
                 : Depth != Deepest && Index < Callee->arg_size() &&
                       holdsDynptr(*Callee->getArg(Index), Depth + 1);
    const HelperPrototype *Helper =
        getPrototype(getHelperNumber(*Call).value_or(0));
    return Helper && Helper->Arguments[Index].Takes == HelperArgument::Dynptr;
  });
}

bool bpf::separateDynptrs(MachineFunction &MF) {
  // A large record would cost too much room.
  constexpr int64_t DynptrSize = 16, LargestRecord = 64;
  MachineFrameInfo &Frame = MF.getFrameInfo();
  bool Changed = false;
  for (int FI : seq(Frame.getObjectIndexEnd()))
    if (const AllocaInst *Variable = Frame.getObjectAllocation(FI);
        Variable && !Frame.isDeadObjectIndex(FI) &&
        Frame.getObjectSize(FI) >= DynptrSize &&
        Frame.getObjectSize(FI) <= LargestRecord && holdsDynptr(*Variable)) {
      if (!Changed && !hasStackToSpare(MF.getFunction()))
        return false;
      noteRewrite(NumDynptrs, *Variable);
      Frame.setStackID(FI, TargetStackID::NoAlloc);
      Changed = true;
    }
  return Changed;
}

bool bpf::rejoinDynptrs(MachineFunction &MF) {
  MachineFrameInfo &Frame = MF.getFrameInfo();
  for (int FI : seq(Frame.getObjectIndexEnd()))
    Frame.setStackID(FI, TargetStackID::Default);
  return true;
}
