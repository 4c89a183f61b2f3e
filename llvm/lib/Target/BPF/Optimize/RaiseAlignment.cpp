//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Raises the alignment of accesses to what the verifier will accept.
//
//===----------------------------------------------------------------------===//

#include "Optimize/RaiseAlignment.h"
#include "Analysis/PointerKind.h"
#include "Optimize/CompareMemory.h"
#include "Support/Options.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

static constexpr Align Widest = Align::Constant<8>(),
                       Immediate = Align::Constant<4>();

/// The alignment of an object that would make true what the accesses through
/// \p Pointer say of theirs. A cast can make them say more than the type does.
static Align findAssumed(const Value &Pointer, uint64_t Offset = 0,
                         unsigned Depth = 0) {
  constexpr unsigned Deepest = 4;
  Align Most;
  for (const Use &U : Pointer.uses()) {
    const auto *I = cast<Instruction>(U.getUser());
    const auto *Call = dyn_cast<CallBase>(I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    APInt More(64, 0);
    if (getLoadStorePointerOperand(I) == &Pointer)
      Most = std::max(Most, commonAlignment(getLoadStoreAlignment(I), Offset));
    else if (Depth == Deepest)
      continue;
    else if (const auto *Sum = dyn_cast<GetElementPtrInst>(I);
             Sum && Sum->accumulateConstantOffset(I->getDataLayout(), More))
      Most = std::max(
          Most, findAssumed(*Sum, Offset + More.getZExtValue(), Depth + 1));
    else if (Callee && U.getOperandNo() < Callee->arg_size())
      Most = std::max(Most, findAssumed(*Callee->getArg(U.getOperandNo()),
                                        Offset, Depth + 1));
  }
  return std::min(Most, Widest);
}

/// No variable is aligned beyond its size without need. Padding could take a
/// chain of frames over one of the kernel's limits, and the spills are not
/// known yet.
static void raiseVariables(Function &F) {
  for (Instruction &I : F.getEntryBlock())
    if (auto *Alloca = dyn_cast<AllocaInst>(&I))
      if (auto Size = Alloca->getAllocationSize(F.getDataLayout());
          Size && !Size->isScalable() && !Size->isZero())
        Alloca->setAlignment(std::max(
            {Alloca->getAlign(), commonAlignment(Widest, *Size),
             *Size > Alloca->getAlign().value() && *Size % Widest.value()
                 ? findAssumed(*Alloca)
                 : Align()}));
}

/// Where the verifier checks packet accesses, it takes the packet to start two
/// bytes past a boundary, as drivers arrange for the sake of the IP header.
static Align getPacketAlignment(const Value *Address, const DataLayout &DL,
                                PointerKinds &Kinds) {
  if (Kinds.getKind(Address) != PointerKind::Packet)
    return Align(1);
  APInt Offset(64, 2);
  const Value *Start = Address->stripAndAccumulateConstantOffsets(
      DL, Offset, /*AllowNonInbounds=*/true);
  if (!match(Start, m_IntToPtr(m_ZExt(m_Load(m_Value())))))
    return Align(1);
  return commonAlignment(Align(4), Offset.getZExtValue());
}

/// Fills apart the bytes before the first boundary, so that the rest can be
/// filled eight at a time.
static void splitAtBoundary(MemSetInst &Fill) {
  const DataLayout &DL = Fill.getDataLayout();
  const auto *Length = dyn_cast<ConstantInt>(Fill.getLength());
  APInt Offset(64, 0);
  const Value *Base = Fill.getRawDest()->stripAndAccumulateConstantOffsets(
      DL, Offset, /*AllowNonInbounds=*/true);
  uint64_t Head = offsetToAlignment(Offset.getZExtValue(), Widest);
  if (!Length || Fill.isVolatile() || !Head ||
      Length->getZExtValue() < Head + Widest.value() ||
      getVerifiedAlignment(Base, DL) < Widest)
    return;
  IRBuilder<> B(&Fill);
  B.CreateMemSet(B.CreatePtrAdd(Fill.getRawDest(), B.getInt64(Head)),
                 Fill.getValue(), Length->getZExtValue() - Head, Widest);
  Fill.setLength(Head);
}

/// Such a copy becomes stores of immediates, yet LLVM would take them to be as
/// little aligned as the string.
static bool copiesString(const MemTransferInst &Copy) {
  const auto *Length = dyn_cast<ConstantInt>(Copy.getLength());
  StringRef Bytes;
  return isa<MemCpyInst>(Copy) && !Copy.isVolatile() && Length &&
         !expandsMemcpyInOrder() &&
         getConstantStringInfo(Copy.getRawSource(), Bytes,
                               /*TrimAtNul=*/false) &&
         Length->getValue().ule(Bytes.size());
}

PreservedAnalyses RaiseAlignmentPass::run(Function &F,
                                          FunctionAnalysisManager &) {
  raiseVariables(F);

  // A global function is verified alone, and sees no stack but its own.
  bool MaySeeStack =
      F.hasLocalLinkage() || any_of(F.getEntryBlock(), IsaPred<AllocaInst>);
  PointerKinds Kinds;
  auto IsUnchecked = [&](const Value *Address) {
    PointerKindSet Possible = Kinds.getPossibleKinds(Address);
    if (Possible == PointerKindSet::all())
      return !MaySeeStack;
    return !Possible.overlaps(
        {PointerKind::Stack, PointerKind::Context, PointerKind::Socket});
  };
  auto Raise = [&](const Value *Address, MaybeAlign Known) {
    if (Known.valueOrOne() >= Widest)
      return *Known;
    if (AllowsMisaligned && IsUnchecked(Address))
      return Widest;
    const DataLayout &DL = F.getDataLayout();
    return std::max({Known.valueOrOne(), getVerifiedAlignment(Address, DL),
                     getPacketAlignment(Address, DL, Kinds)});
  };

  for (Instruction &I : instructions(F)) {
    if (const Value *Address = getLoadStorePointerOperand(&I))
      setLoadStoreAlignment(&I, Raise(Address, getLoadStoreAlignment(&I)));
    if (auto *Fill = dyn_cast<MemSetInst>(&I))
      splitAtBoundary(*Fill);
    if (auto *Fill = dyn_cast<MemIntrinsic>(&I))
      Fill->setDestAlignment(Raise(Fill->getRawDest(), Fill->getDestAlign()));
    if (auto *Copy = dyn_cast<MemTransferInst>(&I))
      Copy->setSourceAlignment(
          std::max(Raise(Copy->getRawSource(), Copy->getSourceAlign()),
                   copiesString(*Copy) ? Immediate : Align()));
    if (isFixedMemCmp(I))
      for (unsigned Side : {0, 1}) {
        Value *Object = I.getOperand(Side);
        Align Known = Object->getPointerAlignment(F.getDataLayout());
        cast<CallInst>(I).addParamAttr(
            Side,
            Attribute::getWithAlignment(F.getContext(), Raise(Object, Known)));
      }
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
