//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the verifier takes the result of a helper to point to.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Helpers.h"
#include "Analysis/ObjectExtent.h"
#include "Kernel/Limits.h"
#include "Kernel/Prototypes.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf;

unsigned bpf::getHelper(const Value *V) {
  const auto *Call = dyn_cast<CallBase>(V);
  return Call ? getHelperNumber(*Call).value_or(0) : 0;
}

bool bpf::callsHelper(const CallBase &Call, unsigned Wanted) {
  using namespace PatternMatch;
  Value *Callee = Call.getCalledOperand(), *Address;
  if (match(Callee, m_Load(m_Value(Address))))
    if (auto *GV = dyn_cast<GlobalVariable>(Address);
        GV && GV->hasInitializer())
      Callee = GV->getInitializer();
  return match(Callee, m_IntToPtr(m_SpecificInt(Wanted)));
}

std::optional<ResultKinds> bpf::getHelperResult(const CallBase &Call) {
  std::optional<unsigned> Number = getHelperNumber(Call);
  if (const Function *F = Call.getCalledFunction();
      F && F->hasFnAttribute(WrappedHelper))
    Number = F->getFnAttributeAsParsedInteger(WrappedHelper);
  if (!Number)
    return std::nullopt;
  const HelperPrototype *Prototype = getPrototype(*Number);
  switch (Prototype ? Prototype->Result.Gives : HelperResult::Number) {
  case HelperResult::MapValue:
    if (*Number == MapLookup && !Call.arg_empty() &&
        mayHoldSockets(Call.getArgOperand(0)))
      return ResultKinds{
          {PointerKind::Socket}, /*IsAligned=*/false, SocketKind::Full};
    return ResultKinds{{PointerKind::MapValue}, /*IsAligned=*/true};
  case HelperResult::RingbufRecord:
    return ResultKinds{{PointerKind::Memory}, /*IsAligned=*/true};
  case HelperResult::DynptrData:
    return ResultKinds{{PointerKind::Memory}};
  case HelperResult::Socket:
    return ResultKinds{
        {PointerKind::Socket}, /*IsAligned=*/false, Prototype->Result.View};
  default:
    break;
  }
  if (Call.getType()->isPointerTy())
    return ResultKinds{{PointerKind::Kernel, PointerKind::Memory}};
  // task_pt_regs is declared to return an integer.
  return *Number == TaskPtRegs ? ResultKinds{{PointerKind::Kernel}}
                               : ResultKinds{};
}

bool bpf::holdsDynptr(const Value &Address, unsigned Depth) {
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
    const HelperPrototype *Helper = getPrototype(getHelper(Call));
    return Helper && Helper->Arguments[Index].Takes == HelperArgument::Dynptr;
  });
}

bool bpf::hasDynptrVariable(const Function &F) {
  return any_of(F.getEntryBlock(), [](const Instruction &I) {
    return isa<AllocaInst>(I) && holdsDynptr(I);
  });
}
