//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Both passes move getelementptrs from one address space to another.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Arenas.h"
#include "Analysis/ObjectExtent.h"
#include "Kernel/Maps.h"
#include "Kernel/Symbols.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::bpf;

/// Repeats \p GEP on \p Base, next to the original.
static Value *rebase(GEPOperator &GEP, Value *Base) {
  SmallVector<Value *> Indices(GEP.indices());
  auto *I = dyn_cast<Instruction>(&GEP);
  if (!I)
    return ConstantExpr::getGetElementPtr(GEP.getSourceElementType(),
                                          cast<Constant>(Base), Indices,
                                          GEP.getNoWrapFlags());
  return IRBuilder<>(I).CreateGEP(GEP.getSourceElementType(), Base, Indices,
                                  GEP.getName(), GEP.getNoWrapFlags());
}

static bool foldRoundTrip(AddrSpaceCastInst &Back) {
  SmallSetVector<GEPOperator *, 4> GEPs;
  Value *Pointer = Back.getPointerOperand();
  // Unreachable code can have a cycle.
  while (isa<GEPOperator>(Pointer) && GEPs.insert(cast<GEPOperator>(Pointer)))
    Pointer = GEPs.back()->getPointerOperand();
  auto *Out = dyn_cast<AddrSpaceCastOperator>(Pointer);
  if (!Out || Out->getPointerOperand()->getType() != Back.getType() ||
      Out->getPointerOperand() == &Back)
    return false;

  Pointer = Out->getPointerOperand();
  for (GEPOperator *GEP : reverse(GEPs))
    Pointer = rebase(*GEP, Pointer);
  Back.replaceAllUsesWith(Pointer);
  return true;
}

PreservedAnalyses SimplifyArenaCastsPass::run(Function &F,
                                              FunctionAnalysisManager &) {
  SmallVector<WeakTrackingVH> Folded;
  for (Instruction &I : instructions(F))
    if (auto *Cast = dyn_cast<AddrSpaceCastInst>(&I))
      if (foldRoundTrip(*Cast))
        Folded.emplace_back(Cast);
  if (Folded.empty())
    return PreservedAnalyses::all();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Folded);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

/// The operands through which \p I reads or writes memory.
static SmallVector<Use *, 2> getAddressOperands(Instruction &I) {
  if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(I))
    return {&I.getOperandUse(0)};
  if (isa<StoreInst>(I))
    return {&I.getOperandUse(StoreInst::getPointerOperandIndex())};
  if (auto *Transfer = dyn_cast<AnyMemTransferInst>(&I))
    return {&Transfer->getRawDestUse(), &Transfer->getRawSourceUse()};
  if (isa<AnyMemSetInst, MemSetPatternInst>(I))
    return {&I.getOperandUse(0)};
  return {};
}

static SmallVector<Use *> findArenaAddresses(Function &F) {
  SmallVector<Use *> Addresses;
  for (Instruction &I : instructions(F))
    for (Use *Address : getAddressOperands(I))
      if (Address->get()->getType()->getPointerAddressSpace())
        Addresses.push_back(Address);
  return Addresses;
}

/// Makes \p Call call the overload that takes its present arguments.
static void updateOverload(IntrinsicInst &Call) {
  SmallVector<Type *> Parameters;
  for (Value *Argument : Call.args())
    Parameters.push_back(Argument->getType());
  Call.setCalledFunction(Intrinsic::getOrInsertDeclaration(
      Call.getModule(), Call.getIntrinsicID(), Call.getType(), Parameters));
}

namespace {
/// Casts the base under the getelementptrs, once, so that displacements and
/// CO-RE offsets still fold into the access.
class KernelPointers {
public:
  explicit KernelPointers(Function &F) : F(F) {}
  Value *get(Value *Pointer, Instruction &Access);

private:
  Value *castBase(Value *Base);

  Function &F;
  DenseMap<Value *, Value *> Known;
};
} // namespace

/// Returns null if no one place after \p Base serves all its uses.
Value *KernelPointers::castBase(Value *Base) {
  IRBuilder<> Builder(F.getContext());
  if (auto *I = dyn_cast<Instruction>(Base)) {
    if (I->isTerminator())
      return nullptr;
    Builder.SetInsertPoint(*I->getInsertionPointAfterDef());
    Builder.SetCurrentDebugLocation(I->getDebugLoc());
  } else {
    Builder.SetInsertPointPastAllocas(&F);
  }
  return Builder.CreateAddrSpaceCast(Base, Builder.getPtrTy());
}

Value *KernelPointers::get(Value *Pointer, Instruction &Access) {
  SmallVector<GEPOperator *> GEPs;
  Value *Base = Pointer;
  // A cast of null is null, which the kernel would not know for an arena's.
  while (!Known.contains(Base) && isa<GEPOperator>(Base) &&
         !isa<ConstantPointerNull>(cast<GEPOperator>(Base)->getOperand(0))) {
    GEPs.push_back(cast<GEPOperator>(Base));
    Base = GEPs.back()->getPointerOperand();
  }
  Value *Result = Known.lookup(Base);
  if (!Result)
    Result = castBase(Base);
  if (!Result)
    return IRBuilder<>(&Access).CreateAddrSpaceCast(
        Pointer, PointerType::getUnqual(F.getContext()));

  Known[Base] = Result;
  for (GEPOperator *GEP : reverse(GEPs))
    Known[GEP] = Result = rebase(*GEP, Result);
  return Result;
}

static bool castAddresses(Function &F) {
  if (findArenaAddresses(F).empty())
    return false;
  // In unreachable code an address can be computed from itself.
  EliminateUnreachableBlocks(F);

  KernelPointers Pointers(F);
  SmallVector<WeakTrackingVH> Replaced;
  for (Use *Address : findArenaAddresses(F)) {
    auto *Access = cast<Instruction>(Address->getUser());
    Replaced.emplace_back(Address->get());
    Address->set(Pointers.get(Address->get(), *Access));
    if (auto *Call = dyn_cast<IntrinsicInst>(Access))
      updateOverload(*Call);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced);
  return true;
}

static bool assignSection(GlobalVariable &GV) {
  if (!GV.getAddressSpace() || GV.hasSection())
    return false;
  GV.setSection(bpf::getArenaSection(GV.getAddressSpace()));
  // All of the section must have the same flags, and user space can write it.
  GV.setConstant(false);
  return true;
}

static constexpr StringLiteral CastsMarker = "bpf.arena.casts";

bool bpf::hasArenaCasts(const Module &M) {
  return M.getNamedMetadata(CastsMarker);
}

static bool isCast(const Value *V) {
  return isa<AddrSpaceCastOperator>(V) ||
         (isa<ConstantExpr>(V) &&
          any_of(cast<User>(V)->operand_values(), isCast));
}

static bool hasCast(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    return isCast(&I) || any_of(I.operand_values(), isCast);
  });
}

/// For an older assembler, a cast is written as data.
static bool mayCastInAssembly(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || !Call->isInlineAsm())
      return false;
    StringRef Text = cast<InlineAsm>(Call->getCalledOperand())->getAsmString();
    return Text.contains("addr_space_cast") || Text.contains("byte") ||
           Text.contains(".quad") || Text.contains(".long");
  });
}

bool bpf::usesArena(const Module &M) {
  auto IsArena = [](const GlobalVariable &GV) {
    return isMapDefinition(GV) &&
           MapType(getMapNumber(&GV, "type")) == MapType::Arena;
  };
  return any_of(M, hasCast) ||
         (any_of(M.globals(), IsArena) && any_of(M, mayCastInAssembly));
}

PreservedAnalyses LowerArenasPass::run(Module &M, ModuleAnalysisManager &) {
  bool Changed = false;
  for (GlobalVariable &GV : M.globals())
    Changed |= assignSection(GV);
  for (Function &F : M)
    Changed |= castAddresses(F);
  if (usesArena(M))
    M.getOrInsertNamedMetadata(CastsMarker);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
