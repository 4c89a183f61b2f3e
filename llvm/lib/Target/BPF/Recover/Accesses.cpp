//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A helper's prototype tells the memory that it takes.
//
//===----------------------------------------------------------------------===//

#include "Recover/Accesses.h"
#include "Analysis/ObjectExtent.h"
#include "Analysis/PointerKind.h"
#include "Expand/Queries.h"
#include "Kernel/Contexts.h"
#include "Kernel/Helpers.h"
#include "Kernel/Kfuncs.h"
#include "Optimize/CompareMemory.h"
#include "Recover/EmptyCopies.h"
#include "Repair/Repairs.h"
#include "Support/Remedies.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::bpf;
using prove::Access;

static const HelperPrototype *findPrototype(const CallBase &Call) {
  std::optional<unsigned> Id = getHelperNumber(Call);
  return Id ? getPrototype(*Id, {}, NewestKernel) : nullptr;
}

/// The callback may be a choice among functions, or a parameter.
static bool takesCallback(const HelperPrototype &Helper) {
  return any_of(Helper.Arguments, [](const HelperArgument &Argument) {
    return Argument.Takes == HelperArgument::Callback;
  });
}

bool bpf::mayMovePacket(const CallBase &Call) {
  if (const HelperPrototype *Helper = findPrototype(Call))
    return Helper->has(HelperPrototype::MovesPacket) ||
           getHelperNumber(Call) == DynptrWrite || takesCallback(*Helper);
  const Function *Callee = Call.getCalledFunction();
  if (Callee && Callee->isDeclaration())
    if (auto Traits = getKfuncTraits(Callee->getName(), NewestKernel))
      return Traits->has(KfuncTraits::MovesPacket);
  if (const auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand()))
    return StringRef(Assembly->getAsmString()).contains("call");
  return !isa<IntrinsicInst>(Call) && !Call.onlyReadsMemory() &&
         !Call.doesNotReturn();
}

/// Returns whether the accesses are all that \p Call writes through its
/// arguments.
static bool findArguments(CallBase &Call, const HelperPrototype &Helper,
                          function_ref<bool(Access)> Add) {
  bool IsComplete = !takesCallback(Helper);
  Type *Int64 = Type::getInt64Ty(Call.getContext());
  for (auto [Pointer, Wanted] : zip(Call.args(), Helper.Arguments)) {
    bool Writes = Wanted.has(HelperArgument::Writes);
    unsigned Next = Pointer.getOperandNo() + 1;
    Access A = {&Pointer, nullptr, nullptr, nullptr, nullptr, Writes};
    if (Wanted.Takes == HelperArgument::MapKey ||
        Wanted.Takes == HelperArgument::MapValue) {
      if (uint64_t Size = getMapPartSize(
              Call.getArgOperand(0),
              Wanted.Takes == HelperArgument::MapKey ? "key" : "value"))
        A.Size = ConstantInt::get(Int64, Size);
    } else if (Wanted.Takes == HelperArgument::Memory && Wanted.Size) {
      A.Size = ConstantInt::get(Int64, Wanted.Size);
    } else if (Wanted.Takes == HelperArgument::Memory &&
               Next < Call.arg_size() &&
               Call.getArgOperand(Next)->getType()->isIntegerTy()) {
      A.Size = Call.getArgOperand(Next);
      A.MayBeEmpty = Helper.Arguments[Next].has(HelperArgument::MayBeNull) ||
                     (canBypassIfEmpty(Call) && !isa<Constant>(A.Size));
    } else if (Wanted.Takes == HelperArgument::Anything &&
               !isa<Constant, AllocaInst>(Pointer)) {
      A.Size = ConstantInt::get(Int64, 0);
      A.MayBeEmpty = A.IsOnlyAddress = true;
    }
    // No check may stop a null that the helper allows.
    A.MayBeNull = Wanted.has(HelperArgument::MayBeNull);
    if (A.MayBeNull && any_of(getChoices(Pointer, /*WithNull=*/true),
                              IsaPred<ConstantPointerNull>))
      A.Size = nullptr;
    IsComplete &=
        (A.Size && Pointer->getType()->isPointerTy() && Add(A)) || !Writes;
  }
  return IsComplete;
}

/// What a helper may change besides its buffers.
static std::optional<prove::Claims::Reach> getReach(const CallBase &Call) {
  switch (*getHelperNumber(Call)) {
  case DynptrWrite:
    return prove::Claims::Anything;
  case MapUpdate:
  case MapDelete:
    return prove::Claims::Map;
  case SkbEcnSetCe:
  case XdpStoreBytes:
    return prove::Claims::Packet;
  case TakeSpinLock:
  case SpinUnlock:
    return prove::Claims::NoVariable;
  default:
    return mayMovePacket(Call) ? std::optional(prove::Claims::Packet)
                               : std::nullopt;
  }
}

/// The length of the whole packet, which may be in several parts.
static bool isWholeLength(Instruction &I, PointerKinds &Kinds) {
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return getHelperNumber(*Call) == XdpGetBuffLen;
  std::optional<ProgramKind> Kind =
      getProgramKind(getSectionOfProgram(*I.getFunction()));
  return isa<LoadInst>(I) && I.getType()->isIntegerTy(32) &&
         isa<Argument>(I.getOperand(0)) && Kind &&
         getContextName(Kind->Type) == "__sk_buff" &&
         Kinds.getKind(I.getOperand(0)) == PointerKind::Context;
}

static bool movesPacket(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    return isa<CallBase>(I) && mayMovePacket(cast<CallBase>(I));
  });
}

void bpf::unifyWholeLength(Function &F) {
  PointerKinds Kinds;
  SmallVector<Instruction *> Loads;
  for (Instruction &I : instructions(F))
    if (isa<LoadInst>(I) && !I.isVolatile() && isWholeLength(I, Kinds))
      Loads.push_back(&I);
  if (Loads.empty() || movesPacket(F))
    return;
  Instruction *First = Loads[0]->clone();
  First->insertBefore(F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (Instruction *Load : Loads)
    Load->replaceAllUsesWith(First);
}

void bpf::findAccesses(Function &F, prove::Claims &Found,
                       function_ref<bool(Access &)> Locate) {
  PointerKinds Kinds;
  auto Add = [&](Access A) {
    if (!Locate(A) || (A.IsOnlyAddress && A.IsInPacket)) {
      Found.HasOtherAccesses |=
          !A.IsOnlyAddress &&
          Kinds.getPossibleKinds(A.Pointer->get())
              .overlaps({PointerKind::Stack, PointerKind::MapValue,
                         PointerKind::Packet});
      return false;
    }
    Found.Accesses.push_back(A);
    return true;
  };
  bool IsFixed = !movesPacket(F);
  for (Instruction &I : instructions(F)) {
    if (isWholeLength(I, Kinds)) {
      Found.Lengths.insert(&I);
      if (IsFixed && !Found.WholeLength && !I.use_empty())
        Found.WholeLength = &I;
    }
    auto *Call = dyn_cast<CallBase>(&I);
    bool IsComplete = !I.mayWriteToMemory() || isa<LoadInst>(I) ||
                      I.isLifetimeStartOrEnd() || I.isDroppable();
    if (const HelperPrototype *Helper = Call ? findPrototype(*Call) : nullptr) {
      IsComplete = findArguments(*Call, *Helper, Add);
      if (std::optional<prove::Claims::Reach> Far = getReach(*Call))
        Found.WritesElsewhere[&I] = *Far;
    } else if (isFixedMemCmp(I)) {
      for (unsigned Side : {0, 1})
        Add({&I.getOperandUse(Side), nullptr, nullptr, I.getOperand(2), nullptr,
             false, /*MayBeEmpty=*/true});
    } else if (isa<StoreInst>(I) &&
               Kinds.getKind(I.getOperand(1)) == PointerKind::Context) {
      IsComplete = true;
    } else {
      for (Use &U : I.operands())
        if (std::optional<uint64_t> Size = getAccessSize(U)) {
          bool Writes = !isa<LoadInst>(I) && !(Call && U.getOperandNo());
          bool IsFound =
              Add({&U, nullptr, nullptr,
                   ConstantInt::get(Type::getInt64Ty(F.getContext()), *Size),
                   nullptr, Writes, /*MayBeEmpty=*/true});
          IsComplete |= Writes && IsFound;
        }
    }
    if (!IsComplete)
      Found.WritesElsewhere[&I] = prove::Claims::Anything;
  }
}
