//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Turns `goto *label` into a switch where an indirect jump would not load.
//
// Labels become small numbers. LLVM's IndirectBrExpand does that too, but takes
// any other value for the first label.
//
//===----------------------------------------------------------------------===//

#include "Expand/Expansions.h"
#include "Expand/Queries.h"
#include "Expand/Stops.h"
#include "MCTargetDesc/BPFMCTargetDesc.h"
#include "Support/Options.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace llvm::bpf;

static void expandJump(IndirectBrInst &Jump,
                       const DenseMap<BasicBlock *, ConstantInt *> &Numbers) {
  IRBuilder<> B(&Jump);
  bool IsAlwaysLabel =
      all_of(getChoices(Jump.getAddress(), /*WithNull=*/true), [&](Value *V) {
        auto *Label = dyn_cast<BlockAddress>(V);
        return Label && is_contained(successors(&Jump), Label->getBasicBlock());
      });
  SmallSetVector<BasicBlock *, 8> Targets;
  for (BasicBlock *Target : successors(&Jump))
    if (!Numbers.contains(Target) || !Targets.insert(Target))
      Target->removePredecessor(Jump.getParent(), /*KeepOneInputPHIs=*/true);
  SwitchInst *Switch = B.CreateSwitch(
      B.CreatePtrToInt(Jump.getAddress(), B.getInt64Ty()),
      IsAlwaysLabel && !Targets.empty() ? Targets.pop_back_val()
                                        : createStop(B, StopReason::BadLabel));
  for (BasicBlock *Target : Targets)
    Switch->addCase(Numbers.lookup(Target), Target);
  Jump.eraseFromParent();
}

/// No loader relocates a label in a variable, unless that is a jump table.
static bool isInPlainData(const Constant *C) {
  if (const auto *Variable = dyn_cast<GlobalVariable>(C))
    return Variable->getSection() != ".jumptables";
  return any_of(C->users(), [](const User *U) {
    return isa<Constant>(U) && isInPlainData(cast<Constant>(U));
  });
}

bool bpf::expandComputedGotos(Module &M, ExpansionContext &Context) {
  bool HasIndirectJumps =
      Context.hasFeature(BPF::FeatureGotox) && getMinJumpTableEntries();
  bool Changed = false;
  for (Function &F : M) {
    SmallVector<IndirectBrInst *> Jumps;
    DenseMap<BasicBlock *, ConstantInt *> Numbers;
    for (BasicBlock &Block : F) {
      if (auto *Jump = dyn_cast<IndirectBrInst>(Block.getTerminator()))
        Jumps.push_back(Jump);
      if (Block.hasAddressTaken())
        Numbers.try_emplace(&Block,
                            ConstantInt::get(Type::getInt64Ty(M.getContext()),
                                             Numbers.size() + 1));
    }
    if (Jumps.empty() ||
        (HasIndirectJumps && none_of(Numbers.keys(), [](BasicBlock *Block) {
           return isInPlainData(BlockAddress::lookup(Block));
         })))
      continue;
    for (IndirectBrInst *Jump : Jumps)
      expandJump(*Jump, Numbers);
    for (auto [Block, Number] : Numbers) {
      BlockAddress *Label = BlockAddress::lookup(Block);
      Label->replaceAllUsesWith(
          ConstantExpr::getIntToPtr(Number, Label->getType()));
      Label->destroyConstant();
    }
    Changed = true;
  }
  return Changed;
}
