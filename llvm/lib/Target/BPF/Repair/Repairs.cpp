//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The order of the repairs, and their common tools.
//
//===----------------------------------------------------------------------===//

#include "Repair/Repairs.h"
#include "CORE/Relocation.h"
#include "Compat/MC.h"
#include "MCTargetDesc/BPFMCTargetDesc.h"
#include "Repair/Barriers.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-repair"
ALWAYS_ENABLED_STATISTIC(NumRepairs, "Repairs made");

namespace {
enum Repair { Context, Null, Loops, Packets, Bounds };
} // namespace

static cl::bits<Repair> Disabled(
    "bpf-disable-repair", cl::CommaSeparated,
    cl::desc("BPF: do not make these repairs for the verifier"),
    cl::values(clEnumValN(Context, "context", "accesses to the context"),
               clEnumValN(Null, "null", "arithmetic above a null check"),
               clEnumValN(Loops, "loops", "exits of loops"),
               clEnumValN(Packets, "packets", "accesses to the packet"),
               clEnumValN(Bounds, "bounds", "bounds of indices and sizes")));

/// The optimizer freezes what it hoists from a path that may never run. The
/// flags that went into that are no facts, yet the ranges would take them so.
static bool dropFrozenPromises(Function &F) {
  SmallSetVector<Instruction *, 8> Frozen;
  Frozen.insert_range(make_filter_range(make_pointer_range(instructions(F)),
                                        IsaPred<FreezeInst>));
  for (size_t Next = 0; Next != Frozen.size(); ++Next)
    for (Value *Operand : Frozen[Next]->operand_values())
      if (auto *I = dyn_cast<Instruction>(Operand);
          I && I->getType()->isIntegerTy() && !programUndefinedIfPoison(I) &&
          !isGuaranteedNotToBePoison(I) && Frozen.insert(I))
        I->dropPoisonGeneratingAnnotations();
  return !Frozen.empty();
}

PreservedAnalyses RepairPass::run(Module &M, ModuleAnalysisManager &MAM) {
  const MCSubtargetInfo &CPU = compat::deref(TM->getMCSubtargetInfo());
  Repairer R(MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager(),
             getJumpWidth(CPU));
  // Ranges cross calls, so this comes first for all. Code that cannot be
  // reached may define a value in terms of itself.
  for (Function &F : M)
    if (!F.isDeclaration()) {
      R.Changed |= EliminateUnreachableBlocks(F);
      R.Changed |= dropFrozenPromises(F);
      R.Changed |= reloadRelocations(F);
    }
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    auto Run = [&](Repair Kind, void (*Step)(Function &, Repairer &)) {
      if (!Disabled.isSet(Kind))
        Step(F, R);
      R.commit(F);
    };
    Run(Bounds, keepKnownQuotients);
    Run(Loops, hoistLoopLimits);
    Run(Loops, repairPointerLoops);
    Run(Loops, repairLoopExits);
    Run(Loops, repairLoopOperands);
    Run(Loops, repairLoopLimits);
    Run(Loops, repairLoopSteps);
    Run(Loops, repairNarrowCounters);
    Run(Context, repairIgnoredArguments);
    Run(Context, repairContextAccesses);
    Run(Context, repairKernelIndices);
    Run(Context, repairKernelAddresses);
    Run(Packets, repairPacketLengths);
    Run(Packets, repairPacketAccesses);
    Run(Bounds, repairBounds);
    Run(Bounds, joinNarrowTests);
    Run(Bounds, repeatNonZeroTests);
    Run(Bounds, keepOffsets);
    Run(Null, repairNullChecks);
    Run(Null, rememberReservations);
    Run(Null, flagOptionalHeaders);
    Run(Bounds, keepOrderedTests);
    Run(Null, keepPointerTests);
    Run(Packets, keepFailedChecksApart);
    if (CPU.hasFeature(BPF::FeatureAlu32))
      Run(Context, repairTruncatedPointers);
    Run(Context, rejoinContextOffsets);
  }
  return R.Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

void Repairer::remark(const Instruction &I, StringRef Name,
                      const Twine &Message) {
  noteRewrite(NumRepairs, I);
  OptimizationRemark Remark("bpf-verifier", Name, &I);
  I.getContext().diagnose(Remark << Message.str());
}

void Repairer::replace(Use &U, Value *New) {
  retire(U.get());
  U.set(New);
  // A phi may list a block several times, always with the same value.
  if (auto *Phi = dyn_cast<PHINode>(U.getUser()))
    Phi->setIncomingValueForBlock(Phi->getIncomingBlock(U), New);
}

void Repairer::commit(Function &F) {
  if (Retired.empty())
    return;
  // A phi may be kept alive only by its own cycle.
  SmallVector<WeakTrackingVH> Operands;
  auto NoteOperands = [&](Value *Dead) {
    for (Value *Operand : cast<Instruction>(Dead)->operand_values())
      if (isa<PHINode>(Operand))
        Operands.emplace_back(Operand);
  };
  for (Value *V : Retired)
    if (isa_and_nonnull<PHINode>(V))
      Operands.emplace_back(V);
  for (Value *V : Retired)
    if (V)
      RecursivelyDeleteTriviallyDeadInstructions(V, nullptr, nullptr,
                                                 NoteOperands);
  for (Value *V : Operands)
    if (auto *Phi = dyn_cast_or_null<PHINode>(V))
      RecursivelyDeleteDeadPHINode(Phi);
  Retired.clear();

  Truth.forget(F);
  Verifier.forget(F);
  Kinds = PointerKinds();
  FAM.invalidate(F, PreservedAnalyses::none());
  Changed = true;
}

std::optional<uint64_t> bpf::getAccessSize(const Use &U) {
  auto *I = cast<Instruction>(U.getUser());
  if (auto *Call = dyn_cast<MemIntrinsic>(I)) {
    auto *Length = dyn_cast<ConstantInt>(Call->getLength());
    if (Length && Call->isArgOperand(&U) && U->getType()->isPointerTy())
      return Length->getLimitedValue(INT32_MAX);
    return std::nullopt;
  }
  if (!isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I) ||
      U.getOperandNo() != (isa<StoreInst>(I) ? 1 : 0))
    return std::nullopt;
  return I->getDataLayout()
      .getTypeStoreSize(I->getAccessType())
      .getKnownMinValue();
}

bool bpf::isCompared(const Value *Pointer) {
  return !isa<Constant>(Pointer) && any_of(Pointer->users(), [](const User *U) {
    auto *GEP = dyn_cast<GetElementPtrInst>(U);
    if (isa<PtrToIntInst>(U) || (GEP && GEP->hasAllConstantIndices()))
      return isCompared(U);
    return isa<ICmpInst>(U) && cast<ICmpInst>(U)->isRelational();
  });
}

Instruction *bpf::getInsertionPoint(const Use &U) {
  auto *Phi = dyn_cast<PHINode>(U.getUser());
  return Phi ? Phi->getIncomingBlock(U)->getTerminator()
             : cast<Instruction>(U.getUser());
}

Value *bpf::stripConstantOffsets(Value *Pointer, APInt &Offset,
                                 const DataLayout &DL) {
  // CodeGenPrepare makes a cast of an offset of zero.
  while (isa<GEPOperator, BitCastInst>(Pointer)) {
    APInt Step(Offset.getBitWidth(), 0);
    if (auto *GEP = dyn_cast<GEPOperator>(Pointer);
        GEP && !GEP->accumulateConstantOffset(DL, Step))
      break;
    Offset += Step;
    Pointer = cast<User>(Pointer)->getOperand(0);
  }
  return Pointer;
}

Value *bpf::createPointer(IRBuilderBase &Builder, Value *Address) {
  if (Address->getType()->isPointerTy())
    return Address;
  if (auto *Cast = dyn_cast<PtrToIntInst>(Address);
      Cast && Cast->getType()->isIntegerTy(64) &&
      !Cast->getPointerAddressSpace())
    return Cast->getPointerOperand();
  return Builder.CreateIntToPtr(
      Builder.CreateZExt(Address, Builder.getInt64Ty()), Builder.getPtrTy());
}

Value *bpf::createOffset(IRBuilderBase &Builder, Value *Pointer,
                         int64_t Offset) {
  return Offset ? Builder.CreatePtrAdd(Pointer, Builder.getInt64(Offset))
                : Pointer;
}

Value *bpf::createClamp(IRBuilderBase &Builder, Value *V,
                        CmpInst::Predicate Beyond, int64_t Limit) {
  Value *Copy = createPassthrough(Builder, V);
  Value *Bound = ConstantInt::getSigned(V->getType(), Limit);
  return Builder.CreateSelect(createExactCompare(Builder, Beyond, Copy, Bound),
                              Bound, Copy);
}

PHINode *bpf::convertToBranches(SelectInst &Select) {
  Instruction *Then, *Else;
  SplitBlockAndInsertIfThenElse(Select.getCondition(), Select.getIterator(),
                                &Then, &Else);
  PHINode *Phi = IRBuilder<>(&Select).CreatePHI(Select.getType(), 2);
  Phi->addIncoming(Select.getTrueValue(), Then->getParent());
  Phi->addIncoming(Select.getFalseValue(), Else->getParent());
  Select.replaceAllUsesWith(Phi);
  Select.eraseFromParent();
  return Phi;
}
