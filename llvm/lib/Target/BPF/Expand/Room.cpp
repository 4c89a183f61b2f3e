//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Functions are compiled one at a time, so other frames are judged by their IR.
//
//===----------------------------------------------------------------------===//

#include "Expand/Room.h"
#include "Expand/FramePlan.h"
#include "Kernel/Helpers.h"
#include "Kernel/Limits.h"
#include "Support/Options.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::bpf;

/// The frames below one that makes a tail call must stay under the limit.
static constexpr int64_t MostBelowTailCall =
    MaxStackBeforeTailCall - FrameGranule;

namespace {
class RoomFinder {
public:
  explicit RoomFinder(int64_t Spills) : Spills(Spills) {}

  /// The most bytes that the callers of \p F take.
  int64_t getTaken(Function &F);
  /// The most bytes that \p F and its callers may take.
  int64_t getAllowed(Function &F);

private:
  int64_t getFrame(Function &F);

  int64_t Spills;
  DenseMap<Function *, int64_t> Frames, Taken, Allowed;
};
} // namespace

static bool makesTailCall(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return false;
  const auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand());
  return Asm ? Asm->getAsmString().contains("call 12")
             : getHelperNumber(*Call) == TailCall;
}

int64_t RoomFinder::getFrame(Function &F) {
  auto [Entry, IsNew] = Frames.try_emplace(&F);
  if (IsNew)
    Entry->second = estimateFrame(F, Spills);
  return Entry->second;
}

int64_t RoomFinder::getTaken(Function &F) {
  if (auto [Entry, IsNew] = Taken.try_emplace(&F); !IsNew)
    return Entry->second;
  int64_t Most = 0;
  for (User *U : F.users())
    if (auto *Call = dyn_cast<CallBase>(U))
      Most = std::max(Most, getTaken(*Call->getFunction()) +
                                getFrame(*Call->getFunction()));
  return Taken[&F] = Most;
}

int64_t RoomFinder::getAllowed(Function &F) {
  int64_t Least = getStackLimit();
  if (auto [Entry, IsNew] = Allowed.try_emplace(&F, Least); !IsNew)
    return Entry->second;
  SmallPtrSet<Function *, 8> Callees;
  // A callback is an operand too.
  for (Instruction &I : instructions(F))
    for (Value *Operand : I.operands())
      if (auto *Callee = dyn_cast<Function>(Operand);
          Callee && !Callee->isDeclaration() && Callees.insert(Callee).second) {
        Least = std::min(Least, getAllowed(*Callee) - getFrame(*Callee));
        if (any_of(instructions(*Callee), makesTailCall))
          Least = std::min(Least, MostBelowTailCall);
      }
  return Allowed[&F] = Least;
}

int64_t bpf::estimateRoom(Function &F, int64_t Spills) {
  RoomFinder Finder(Spills);
  return Finder.getAllowed(F) - Finder.getTaken(F);
}

bool bpf::hasStackToSpare(Function &F) {
  constexpr int64_t ManySpills = 176;
  int64_t Room = estimateRoom(F, LikelySpills) - ManySpills;
  return int64_t(FramePlan::getUnsharedSize(F)) <= Room ||
         int64_t(estimateFrame(F, 0)) <= Room;
}
