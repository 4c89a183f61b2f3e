//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Loads a value again where it is needed, if keeping it would fill the stack.
//
// The optimiser reads each location once and keeps the value, however far off
// its next use is. In unrolled code that makes dozens of values live at once,
// and each takes eight bytes of the frame.
//
//===----------------------------------------------------------------------===//

#include "Expand/Expansions.h"
#include "Expand/FramePlan.h"
#include "Expand/Queries.h"
#include "Support/Options.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::bpf;

constexpr uint64_t SpillSize = 8;
/// With fewer values to keep than this, they are not what fills the frame.
constexpr int64_t FewestValues = 12;
/// A use this many instructions behind the one before is worth a load.
constexpr unsigned FarDistance = 24;
/// The most writes to look at between a load and its use.
constexpr unsigned MaxWrites = 256;

namespace {
class LoadRepeater {
public:
  explicit LoadRepeater(Function &F);

  /// The most values, of those that could be loaded again, live at one time.
  int64_t getPressure() const;
  bool repeatLoads(AAResults &Aliases);

private:
  struct Point {
    unsigned Position;
    /// The last instruction before this one that may change memory. Where paths
    /// with different ones meet, that block stands in.
    Value *LastWrite;
  };
  /// A load, or the extension that is its only use.
  struct Candidate {
    LoadInst *Load;
    Instruction *Value;
    SmallVector<Use *, 2> Uses = {};
  };

  void findTwins(ArrayRef<LoadInst *> Loads);
  void addCandidate(LoadInst &Load);
  Point getPoint(const Value *I) const { return Points.lookup(I); }
  bool isUnchanged(LoadInst &Load, Instruction &At, AAResults &Aliases) const;

  DenseMap<const Value *, Point> Points;
  SmallVector<Candidate> Candidates;
  /// Loads that instruction selection would merge with an earlier, far one.
  SmallVector<std::pair<LoadInst *, LoadInst *>> Twins;
};
} // namespace

/// A pointer would have to be checked again, and a CO-RE value is no real load.
static bool isRepeatable(const LoadInst &Load) {
  return Load.isSimple() && Load.getType()->isIntegerTy() &&
         !isa<GlobalVariable>(Load.getPointerOperand());
}

LoadRepeater::LoadRepeater(Function &F) {
  SmallVector<LoadInst *> Loads;
  for (BasicBlock *Block : ReversePostOrderTraversal(&F)) {
    SmallPtrSet<Value *, 2> Incoming;
    for (BasicBlock *Previous : predecessors(Block)) {
      Instruction *End = Previous->getTerminator();
      Incoming.insert(End->mayWriteToMemory() ? End : getPoint(End).LastWrite);
    }
    Value *LastWrite =
        Incoming.size() == 1 && *Incoming.begin() ? *Incoming.begin() : Block;
    for (Instruction &I : *Block) {
      Points[&I] = {Points.size(), LastWrite};
      if (I.mayWriteToMemory())
        LastWrite = &I;
      else if (auto *Load = dyn_cast<LoadInst>(&I))
        Loads.push_back(Load);
    }
  }
  findTwins(Loads);
  for (LoadInst *Load : Loads)
    addCandidate(*Load);
}

void LoadRepeater::findTwins(ArrayRef<LoadInst *> Loads) {
  DenseMap<std::tuple<Value *, int64_t, Value *>, LoadInst *> Latest;
  for (LoadInst *Load : Loads) {
    int64_t Offset;
    Value *Base = GetPointerBaseWithConstantOffset(
        Load->getPointerOperand(), Offset, Load->getDataLayout());
    Point Here = getPoint(Load);
    LoadInst *Earlier =
        std::exchange(Latest[{Base, Offset, Here.LastWrite}], Load);
    if (Earlier && isRepeatable(*Load) &&
        Earlier->getParent() == Load->getParent() &&
        Here.Position - getPoint(Earlier).Position >= FarDistance)
      Twins.emplace_back(Earlier, Load);
  }
}

void LoadRepeater::addCandidate(LoadInst &Load) {
  if (!isRepeatable(Load))
    return;
  Candidate Found{&Load, &Load};
  if (Load.hasOneUse() && isa<ZExtInst, SExtInst>(Load.user_back()))
    Found.Value = Load.user_back();
  for (Use &U : Found.Value->uses()) {
    // What the verifier learns from a comparison holds for that copy only.

    if (!isa<BinaryOperator, StoreInst, ZExtInst, SExtInst, TruncInst>(
            U.getUser()) ||
        any_of(U.getUser()->users(), IsaPred<ICmpInst, IntToPtrInst>))
      return;
    if (Points.contains(U.getUser()))
      Found.Uses.push_back(&U);
  }
  sort(Found.Uses, [&](Use *Left, Use *Right) {
    return getPoint(Left->getUser()).Position <
           getPoint(Right->getUser()).Position;
  });
  if (!Found.Uses.empty())
    Candidates.push_back(std::move(Found));
}

int64_t LoadRepeater::getPressure() const {
  SmallVector<int> Changes(Points.size() + 1);
  for (const Candidate &C : Candidates) {
    ++Changes[getPoint(C.Load).Position];
    --Changes[getPoint(C.Uses.back()->getUser()).Position];
  }
  for (auto [Earlier, Later] : Twins) {
    ++Changes[getPoint(Earlier).Position];
    --Changes[getPoint(Later).Position];
  }
  int64_t Live = 0, Most = 0;
  for (int Change : Changes)
    Most = std::max(Most, Live += Change);
  return Most;
}

bool LoadRepeater::isUnchanged(LoadInst &Load, Instruction &At,
                               AAResults &Aliases) const {
  // A store of another type may replace what was loaded.
  MemoryLocation Location = MemoryLocation::get(&Load).getWithoutAATags();
  // A call may invalidate a pointer without writing through it.
  bool StaysValid =
      isa<AllocaInst, GlobalVariable>(getUnderlyingObject(Location.Ptr));
  Value *Write = getPoint(&At).LastWrite;
  for (unsigned Count = 0; Write != getPoint(&Load).LastWrite; ++Count) {
    if (Count == MaxWrites || isa<BasicBlock>(Write) ||
        (!StaysValid && isa<CallBase>(Write) && !isa<IntrinsicInst>(Write)) ||
        isModSet(Aliases.getModRefInfo(cast<Instruction>(Write), Location)))
      return false;
    Write = getPoint(Write).LastWrite;
  }
  return true;
}

bool LoadRepeater::repeatLoads(AAResults &Aliases) {
  SmallVector<WeakTrackingVH> Originals;
  for (const Candidate &C : Candidates) {
    Instruction *Current = C.Value;
    unsigned Previous = getPoint(C.Load).Position;
    for (Use *U : C.Uses) {
      auto *User = cast<Instruction>(U->getUser());
      unsigned Position = getPoint(User).Position;
      bool IsFar = Position - std::exchange(Previous, Position) >= FarDistance;
      if (Current->getParent() != User->getParent())
        Current = C.Value;
      if (IsFar && isUnchanged(*C.Load, *User, Aliases)) {
        auto *Again = cast<LoadInst>(C.Load->clone());
        // Otherwise instruction selection would merge the two again.
        Again->setVolatile(true);
        Again->setAAMetadata(AAMDNodes());
        Again->insertBefore(User->getIterator());
        Current = Again;
        if (C.Value != C.Load) {
          Current = C.Value->clone();
          Current->setOperand(0, Again);
          Current->insertBefore(User->getIterator());
        }
        Originals.push_back(C.Value);
      }
      U->set(Current);
    }
  }
  for (auto [Earlier, Later] : Twins)
    Later->setVolatile(true);
  bool Changed = !Originals.empty() || !Twins.empty();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Originals);
  return Changed;
}

bool bpf::repeatDistantLoads(Module &M, ExpansionContext &Context) {
  bool Changed = false;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    // Half of the room is left for other values and for the functions called.
    int64_t Room = int64_t(getStackLimit()) - FramePlan::getUnsharedSize(F);
    int64_t TooMany = std::max(FewestValues, Room / int64_t(2 * SpillSize));
    if (count_if(instructions(F), IsaPred<LoadInst>) < TooMany)
      continue;
    LoadRepeater Repeater(F);
    if (Repeater.getPressure() >= TooMany)
      Changed |= Repeater.repeatLoads(Context.analyze<AAManager>(F));
  }
  return Changed;
}
