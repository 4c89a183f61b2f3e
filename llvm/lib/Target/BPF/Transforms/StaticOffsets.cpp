//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The arguments of the two intrinsics, after the value that a store has first:
// base, volatile, ordering, scope, log2 of the alignment, inbounds, indices.
//
//===----------------------------------------------------------------------===//

#include "Transforms/StaticOffsets.h"
#include "CORE/AccessCall.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsBPF.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/ModRef.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::bpf;

namespace {
enum BundleArgument {
  BaseArgument,
  VolatileArgument,
  OrderingArgument,
  ScopeArgument,
  AlignmentArgument,
  InBoundsArgument,
  FirstIndexArgument
};

/// A run of getelementptrs from a marked pointer, as a single one.
struct StaticAddress {
  /// Null before the first getelementptr.
  Type *SourceType = nullptr;
  SmallVector<Value *, 4> Indices;
  APInt Offset = APInt::getZero(64);
  bool IsConstant = true;
  bool IsInBounds = true;

  void append(GetElementPtrInst &GEP);
};
} // namespace

void StaticAddress::append(GetElementPtrInst &GEP) {
  IsInBounds &= GEP.isInBounds();
  IsConstant = IsConstant && GEP.hasAllConstantIndices() &&
               GEP.accumulateConstantOffset(GEP.getDataLayout(), Offset);
  if (!IsConstant || !GEP.hasIndices())
    return;
  if (!SourceType) {
    SourceType = GEP.getSourceElementType();
    Indices.assign(GEP.idx_begin(), GEP.idx_end());
  } else if (cast<Constant>(*GEP.idx_begin())->isNullValue() &&
             GEP.getSourceElementType() ==
                 GetElementPtrInst::getIndexedType(SourceType, Indices)) {
    append_range(Indices, drop_begin(GEP.indices()));
  } else {
    SourceType = Type::getInt8Ty(GEP.getContext());
    Indices = {ConstantInt::get(GEP.getContext(), Offset)};
  }
}

static bool isCallOf(const Value *V, Intrinsic::ID ID) {
  const auto *Call = dyn_cast<IntrinsicInst>(V);
  return Call && Call->getIntrinsicID() == ID;
}

static bool isMarker(const Value *V) {
  return isCallOf(V, Intrinsic::preserve_static_offset);
}

template <typename AccessT>
static void bundle(AccessT &Access, Value *Base, const StaticAddress &Address) {
  constexpr bool IsLoad = std::is_same_v<AccessT, LoadInst>;
  IRBuilder<> Builder(&Access);
  SmallVector<Value *> Args;
  if constexpr (!IsLoad)
    Args.push_back(Access.getValueOperand());
  unsigned BasePosition = Args.size();
  Args.append({Base, Builder.getInt1(Access.isVolatile()),
               Builder.getInt8(static_cast<uint8_t>(Access.getOrdering())),
               Builder.getInt8(Access.getSyncScopeID()),
               Builder.getInt8(Log2(Access.getAlign())),
               Builder.getInt1(Address.IsInBounds)});
  append_range(Args, Address.Indices);

  auto *Call = cast<CallInst>(
      Builder.CreateIntrinsic(IsLoad ? Intrinsic::bpf_getelementptr_and_load
                                     : Intrinsic::bpf_getelementptr_and_store,
                              {getLoadStoreType(&Access)}, Args));
  Call->addParamAttr(BasePosition,
                     Attribute::get(Call->getContext(), Attribute::ElementType,
                                    Address.SourceType));
  // Without this, two calls could be merged into one with a PHI for an index.
  for (unsigned I = BasePosition + FirstIndexArgument; I != Args.size(); ++I)
    Call->addParamAttr(I, Attribute::ImmArg);
  if (Access.isUnordered()) {
    Call->setMemoryEffects(
        MemoryEffects::argMemOnly(IsLoad ? ModRefInfo::Ref : ModRefInfo::Mod));
    Call->addParamAttr(BasePosition,
                       IsLoad ? Attribute::ReadOnly : Attribute::WriteOnly);
  }
  Call->setAAMetadata(Access.getAAMetadata());
  Call->takeName(&Access);
  Access.replaceAllUsesWith(Call);
  Access.eraseFromParent();
}

/// Whether \p Step is part of the operand of __builtin_preserve_field_info.
static bool leadsToFieldInfo(const Value *Step) {
  while (Step->hasOneUse() && (isa<AccessCall>(Step) || isMarker(Step)))
    Step = Step->user_back();
  return isCallOf(Step, Intrinsic::bpf_preserve_field_info);
}

/// Turns the access calls below \p Pointer into getelementptrs, and drops the
/// markers of nested records.
static void flattenUsers(Instruction &Pointer) {
  SmallVector<User *> Worklist(Pointer.users());
  while (!Worklist.empty()) {
    auto *I = cast<Instruction>(Worklist.pop_back_val());
    auto *Step = dyn_cast<AccessCall>(I);
    if (isMarker(I)) {
      append_range(Worklist, I->users());
      I->replaceAllUsesWith(I->getOperand(0));
      I->eraseFromParent();
    } else if (Step && Step->isWellFormed() && !leadsToFieldInfo(Step)) {
      append_range(Worklist, I->users());
      Step->replaceWithPlainAddress();
    } else if (isa<GetElementPtrInst>(I)) {
      append_range(Worklist, I->users());
    }
  }
}

/// Bundles the loads and stores at a constant offset from \p Marker.
static void bundleAccesses(Instruction &Marker, bool WarnIfVariable) {
  Value *Base = Marker.getOperand(0);
  SmallVector<std::pair<Instruction *, StaticAddress>> Pointers = {
      {&Marker, {}}};
  for (unsigned Next = 0; Next != Pointers.size(); ++Next) {
    auto [Pointer, Address] = Pointers[Next];
    for (User *U : SmallSetVector<User *, 4>(from_range, Pointer->users())) {
      auto *GEP = dyn_cast<GetElementPtrInst>(U);
      if (GEP && GEP->getType()->isPointerTy()) {
        Pointers.emplace_back(GEP, Address).second.append(*GEP);
      } else if (getLoadStorePointerOperand(U) != Pointer) {
        continue;
      } else if (!Address.IsConstant) {
        if (WarnIfVariable)
          reportWarning(*cast<Instruction>(U),
                        "the offset of this access to a preserve_static_offset "
                        "type is not constant, so the kernel may reject it");
      } else if (Address.Offset.isZero()) {
        U->replaceUsesOfWith(Pointer, Base);
      } else if (auto *Load = dyn_cast<LoadInst>(U)) {
        bundle(*Load, Base, Address);
      } else {
        bundle(*cast<StoreInst>(U), Base, Address);
      }
    }
  }
  for (auto &[Pointer, Address] : reverse(drop_begin(Pointers))) {
    if (!Pointer->use_empty())
      continue;
    salvageDebugInfo(*Pointer);
    Pointer->eraseFromParent();
  }
}

PreservedAnalyses PreserveStaticOffsetPass::run(Function &F,
                                                FunctionAnalysisManager &) {
  Function *Declaration = Intrinsic::getDeclarationIfExists(
      F.getParent(), Intrinsic::preserve_static_offset);
  if (!Declaration || Declaration->use_empty())
    return PreservedAnalyses::all();

  if (none_of(instructions(F), [](Instruction &I) { return isMarker(&I); }))
    return PreservedAnalyses::all();
  // In unreachable code an address can be computed from itself.
  EliminateUnreachableBlocks(F);

  // Outer markers come first, and erase the ones below them.
  SmallVector<WeakVH> Markers;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      if (isMarker(&I))
        Markers.emplace_back(&I);

  for (Value *Handle : Markers) {
    auto *Marker = cast_or_null<Instruction>(Handle);
    if (!Marker)
      continue;
    flattenUsers(*Marker);
    bundleAccesses(*Marker, /*WarnIfVariable=*/!AllowPartial);
    if (!AllowPartial || Marker->use_empty() || leadsToFieldInfo(Marker)) {
      Marker->replaceAllUsesWith(Marker->getOperand(0));
      Marker->eraseFromParent();
    }
  }
  return PreservedAnalyses::none();
}

static bool isLoad(const CallInst &Bundle) {
  return Bundle.getIntrinsicID() == Intrinsic::bpf_getelementptr_and_load;
}

static uint64_t getConstant(const CallInst &Bundle, BundleArgument Argument) {
  return cast<ConstantInt>(Bundle.getArgOperand(!isLoad(Bundle) + Argument))
      ->getZExtValue();
}

/// Returns the load or store that \p Call stands for, or null if there is none.
static Instruction *unbundle(CallInst &Call) {
  unsigned BasePosition = !isLoad(Call);
  Type *SourceType = Call.getParamElementType(BasePosition);
  SmallVector<Value *> Indices(
      drop_begin(Call.args(), BasePosition + FirstIndexArgument));
  if (!SourceType || !SourceType->isSized() ||
      !all_of(Indices, IsaPred<ConstantInt>) ||
      !GetElementPtrInst::getIndexedType(SourceType, Indices) ||
      getConstant(Call, AlignmentArgument) > Value::MaxAlignmentExponent ||
      !isValidAtomicOrdering(getConstant(Call, OrderingArgument)))
    return nullptr;

  IRBuilder<> Builder(&Call);
  Value *Address = Builder.CreateGEP(
      SourceType, Call.getArgOperand(BasePosition + BaseArgument), Indices, "",
      getConstant(Call, InBoundsArgument) ? GEPNoWrapFlags::inBounds()
                                          : GEPNoWrapFlags::none());
  bool IsVolatile = getConstant(Call, VolatileArgument);
  Align Alignment(uint64_t(1) << getConstant(Call, AlignmentArgument));
  auto Ordering =
      static_cast<AtomicOrdering>(getConstant(Call, OrderingArgument));
  SyncScope::ID Scope = getConstant(Call, ScopeArgument);
  if (isLoad(Call))
    return Builder.Insert(new LoadInst(Call.getType(), Address, "", IsVolatile,
                                       Alignment, Ordering, Scope));
  return Builder.Insert(new StoreInst(Call.getArgOperand(0), Address,
                                      IsVolatile, Alignment, Ordering, Scope));
}

PreservedAnalyses ExpandStaticOffsetsPass::run(Module &M,
                                               ModuleAnalysisManager &) {
  SmallVector<CallInst *> Calls;
  for (Function &F : M)
    if (F.getIntrinsicID() == Intrinsic::bpf_getelementptr_and_load ||
        F.getIntrinsicID() == Intrinsic::bpf_getelementptr_and_store)
      for (User *U : F.users())
        if (!OnlyAtomic || getConstant(*cast<CallInst>(U), OrderingArgument))
          Calls.push_back(cast<CallInst>(U));

  for (CallInst *Call : Calls) {
    if (Instruction *Access = unbundle(*Call)) {
      Access->setAAMetadata(Call->getAAMetadata());
      Access->takeName(Call);
      Call->replaceAllUsesWith(Access);
    } else {
      reportError(*Call, "the arguments of this call of '" +
                             Call->getCalledFunction()->getName() +
                             "' do not describe an access");
      if (!Call->use_empty())
        Call->replaceAllUsesWith(Constant::getNullValue(Call->getType()));
    }
    Call->eraseFromParent();
  }
  return Calls.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}
