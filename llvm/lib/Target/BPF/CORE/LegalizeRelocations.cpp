//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An optimizer that merges two loads leaves a PHI or select of their addresses,
// of which some may be real. So the fiction is made real too: the relocated
// value goes into a stack slot, whose address takes the global's place. That
// happens only on the path that chose the global, since the loader poisons the
// relocation of a field that does not exist.
//
//===----------------------------------------------------------------------===//

#include "CORE/LegalizeRelocations.h"
#include "CORE/Relocation.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::bpf;

/// Returns the type of the plain loads that all uses of \p U end in, looking
/// through PHIs and selects, or null if there is any other use.
static Type *getLoadedType(User *U, Type *Default) {
  Type *Ty = nullptr;
  SmallSetVector<User *, 8> Users;
  Users.insert(U);
  for (unsigned I = 0; I != Users.size(); ++I) {
    if (isa<PHINode, SelectInst>(Users[I])) {
      Users.insert_range(Users[I]->users());
      continue;
    }
    auto *Load = dyn_cast<LoadInst>(Users[I]);
    if (!Load || !Load->isSimple() || (Ty && Ty != Load->getType()))
      return nullptr;
    Ty = Load->getType();
  }
  Ty = Ty ? Ty : Default;
  return Ty->isIntegerTy(32) || Ty->isIntegerTy(64) ? Ty : nullptr;
}

/// Returns a place that is reached only if the PHI or select chooses \p U.
static Instruction *splitChoice(Use &U) {
  if (auto *Phi = dyn_cast<PHINode>(U.getUser())) {
    BasicBlock *From = Phi->getIncomingBlock(U);
    BasicBlock *Edge = SplitCriticalEdge(From, Phi->getParent(),
                                         CriticalEdgeSplittingOptions()
                                             .setMergeIdenticalEdges()
                                             .setKeepOneInputPHIs());
    return (Edge ? Edge : From)->getTerminator();
  }
  auto *Select = cast<SelectInst>(U.getUser());
  if (&U == &Select->getOperandUse(1))
    return SplitBlockAndInsertIfThen(Select->getCondition(), Select, false);
  return SplitBlockAndInsertIfElse(Select->getCondition(), Select, false);
}

static void chooseStackSlot(GlobalVariable &GV, Instruction &Choice, Type *Ty) {
  IRBuilder<> Builder(Choice.getContext());
  Builder.SetInsertPointPastAllocas(Choice.getFunction());
  Value *Slot = Builder.CreateAlloca(Ty);
  // Splitting an edge can move a PHI's operands.
  for (Use *U; (U = find(Choice.operands(), &GV)) != Choice.op_end();) {
    U->set(Slot);
    Builder.SetInsertPoint(splitChoice(*U));
    Builder.CreateStore(Builder.CreateLoad(Ty, &GV), Slot);
  }
}

static void reject(GlobalVariable &GV, User &U, const Twine &Problem) {
  std::string Message =
      ("the CO-RE relocation '" + GV.getName() + "' " + Problem).str();
  if (auto *I = dyn_cast<Instruction>(&U))
    reportError(*I, Message);
  else
    GV.getContext().emitError(Message);
  GV.replaceAllUsesWith(Constant::getNullValue(GV.getType()));
}

static bool legalize(GlobalVariable &GV) {
  bool Changed = convertUsersOfConstantsToInstructions({&GV});
  if (GV.use_empty())
    return Changed;
  if (!GV.hasMetadata(LLVMContext::MD_preserve_access_index)) {
    reject(GV, *GV.user_back(),
           "has lost its type; keep the debug information until the object "
           "file is written");
    return true;
  }
  if (!readRelocation(GV) || GV.getAddressSpace()) {
    reject(GV, *GV.user_back(), "is malformed");
    return true;
  }
  for (User *U : SmallSetVector<User *, 8>(from_range, GV.users())) {
    Type *Ty = getLoadedType(U, Type::getInt64Ty(GV.getContext()));
    if (!Ty) {
      reject(GV, *U, "has no address: it can only be loaded, as i32 or i64");
      return true;
    }
    if (!isa<LoadInst>(U)) {
      chooseStackSlot(GV, *cast<Instruction>(U), Ty);
      Changed = true;
    }
  }
  return Changed;
}

PreservedAnalyses LegalizeRelocationsPass::run(Module &M,
                                               ModuleAnalysisManager &) {
  bool Changed = false;
  for (GlobalVariable &GV : M.globals())
    if (isRelocationGlobal(&GV))
      Changed |= legalize(GV);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
