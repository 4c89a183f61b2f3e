//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Collapses chains of casts and GEPs to a fixed point. It leaves alone an
// offset that the loader relocates and a pointer that is checked against the
// packet's end, since the loader and the verifier each look for that very
// value.
//
//===----------------------------------------------------------------------===//

#include "Repair/SimplifyPointers.h"
#include "CORE/Relocation.h"
#include "Repair/Repairs.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

namespace {
class PointerSimplifier {
public:
  PointerSimplifier(Function &F, bool OnlyIfFree)
      : F(F), DL(F.getDataLayout()), OnlyIfFree(OnlyIfFree),
        Builder(F.getContext()) {}
  bool run();

private:
  Value *simplify(Instruction &I);
  Value *simplifyCast(CastInst &Cast);
  Value *simplifySpaceCast(AddrSpaceCastInst &Cast);
  Value *mergeGEPs(GetElementPtrInst &Outer);
  Value *simplifyNew(Value *V);
  bool isCheckedPacketPointer(Value *Pointer);

  Function &F;
  const DataLayout &DL;
  bool OnlyIfFree;
  IRBuilder<> Builder;
  PointerKinds Kinds;
  SmallVector<WeakTrackingVH> Dead;
};
} // namespace

static bool isRelocated(const GEPOperator &GEP) {
  return any_of(GEP.indices(), [](Value *Index) {
    Value *Source = getCopiedValue(Index);
    return isRelocationLoad(Source ? Source : Index);
  });
}

bool PointerSimplifier::isCheckedPacketPointer(Value *Pointer) {
  return Kinds.getPossibleKinds(Pointer).contains(PointerKind::Packet) &&
         isCompared(Pointer);
}

Value *PointerSimplifier::mergeGEPs(GetElementPtrInst &Outer) {
  auto *Inner = dyn_cast<GEPOperator>(Outer.getPointerOperand());
  if (!Inner || isRelocated(*Inner) || isRelocated(cast<GEPOperator>(Outer)))
    return nullptr;
  // Adding a variable makes a pointer that earlier checks do not cover.
  if (!Inner->hasAllConstantIndices() && isCheckedPacketPointer(Inner))
    return nullptr;
  bool IsConstant =
      Inner->hasAllConstantIndices() && Outer.hasAllConstantIndices();
  if (!IsConstant && (OnlyIfFree || isCheckedPacketPointer(&Outer)))
    return nullptr;

  Value *First = emitGEPOffset(&Builder, DL, Inner);
  Value *Offset = Builder.CreateAdd(First, emitGEPOffset(&Builder, DL, &Outer));
  if (match(Offset, m_Zero()))
    return Inner->getPointerOperand();
  return simplifyNew(Builder.CreatePtrAdd(
      Inner->getPointerOperand(), Offset, "",
      Inner->getNoWrapFlags().intersectForOffsetAdd(Outer.getNoWrapFlags()) |
          (Inner->isInBounds() && Outer.isInBounds()
               ? GEPNoWrapFlags::inBounds()
               : GEPNoWrapFlags::none())));
}

Value *PointerSimplifier::simplifySpaceCast(AddrSpaceCastInst &Cast) {
  Value *Source = Cast.getPointerOperand();
  if (auto *Earlier = dyn_cast<AddrSpaceCastOperator>(Source)) {
    Value *Original = Earlier->getPointerOperand();
    return Original->getType() == Cast.getType()
               ? Original
               : simplifyNew(
                     Builder.CreateAddrSpaceCast(Original, Cast.getType()));
  }
  // A cast keeps null null, and an arena's offsets wrap at 32 bits, so in the
  // optimizer's pipeline that choice is left to the passes for arenas.
  auto *GEP = dyn_cast<GetElementPtrInst>(Source);
  if (!GEP || OnlyIfFree || isRelocated(*cast<GEPOperator>(GEP)))
    return nullptr;
  Value *Base = simplifyNew(
      Builder.CreateAddrSpaceCast(GEP->getPointerOperand(), Cast.getType()));
  return simplifyNew(Builder.CreateGEP(GEP->getSourceElementType(), Base,
                                       SmallVector<Value *>(GEP->indices()), "",
                                       GEP->getNoWrapFlags()));
}

Value *PointerSimplifier::simplifyCast(CastInst &Cast) {
  Value *Source = Cast.getOperand(0), *Original;
  if (Source->getType() == Cast.getType())
    return Source;
  if (auto *SpaceCast = dyn_cast<AddrSpaceCastInst>(&Cast))
    return simplifySpaceCast(*SpaceCast);
  if (match(&Cast, m_BitCast(m_BitCast(m_Value(Original)))))
    return Builder.CreateBitCast(Original, Cast.getType());

  // A round trip is sound if it loses no bits and stays in one address space.
  if (match(&Cast, m_CombineOr(m_IntToPtr(m_PtrToInt(m_Value(Original))),
                               m_PtrToInt(m_IntToPtr(m_Value(Original))))) &&
      Original->getType() == Cast.getType() &&
      DL.getTypeSizeInBits(Source->getType()) >=
          DL.getTypeSizeInBits(Cast.getType()))
    return Original;
  return nullptr;
}

/// Returns a simpler value for \p I, or null.
Value *PointerSimplifier::simplify(Instruction &I) {
  if (auto *Cast = dyn_cast<CastInst>(&I))
    return simplifyCast(*Cast);
  auto *GEP = dyn_cast<GetElementPtrInst>(&I);
  if (!GEP || !GEP->getType()->isPointerTy())
    return nullptr;
  return GEP->hasAllZeroIndices() ? GEP->getPointerOperand() : mergeGEPs(*GEP);
}

Value *PointerSimplifier::simplifyNew(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  Value *Simpler = I ? simplify(*I) : nullptr;
  if (!Simpler)
    return V;
  Dead.emplace_back(I);
  return Simpler;
}

bool PointerSimplifier::run() {
  // Operands come first and are then as simple as can be, so one sweep is
  // enough.
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *BB) {
      if (!isa<CastInst, GetElementPtrInst>(I))
        continue;
      Builder.SetInsertPoint(&I);
      if (Value *Simpler = simplify(I)) {
        I.replaceAllUsesWith(Simpler);
        Dead.emplace_back(&I);
      }
    }
  bool Changed = !Dead.empty();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
  return Changed;
}

PreservedAnalyses SimplifyPointersPass::run(Function &F,
                                            FunctionAnalysisManager &) {
  return PointerSimplifier(F, OnlyIfFree).run()
             ? PreservedAnalyses::allInSet<CFGAnalyses>()
             : PreservedAnalyses::all();
}

void SimplifyPointersPass::printPipeline(
    raw_ostream &OS, function_ref<StringRef(StringRef)> GetPassName) {
  OS << GetPassName(name()) << (OnlyIfFree ? "<only-if-free>" : "");
}
