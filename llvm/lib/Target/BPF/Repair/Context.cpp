//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The verifier rewrites each access to the context, to a socket or to a kernel
// object. So the instruction must meet one kind of pointer only, and for the
// first two it must hold the whole offset itself. The optimizer instead merges
// accesses and chooses between their addresses; this takes them apart again.
// So it does for relocated fields, whose accesses the loader rewrites.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Helpers.h"
#include "CORE/Relocation.h"
#include "Expand/Queries.h"
#include "Kernel/Symbols.h"
#include "Repair/AddressWeb.h"
#include "Repair/Repairs.h"
#include "Support/NumberSet.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::bpf;

/// The most copies that are made of an access for its different offsets.
static constexpr unsigned MaxOffsets = 32;

/// Matches a pointer plus an offset that the loader relocates.
static GetElementPtrInst *asRelocatedField(Value *V) {
  return isRelocatedAddress(V) ? dyn_cast<GetElementPtrInst>(V) : nullptr;
}

static bool needsFixedOffset(PointerKindSet Kinds) {
  return Kinds.getKind() == PointerKind::Context ||
         Kinds.getKind() == PointerKind::Socket;
}

namespace {
/// The leaves of an address that one instruction can serve.
struct Group {
  PointerKindSet Kinds;
  /// The relocated field that they address, if it must be part of the access.
  GetElementPtrInst *Field;
  std::optional<SocketKind> View;

  Value *getRelocation() const {
    return Field ? cast<LoadInst>(Field->getOperand(1))->getPointerOperand()
                 : nullptr;
  }
  bool operator==(const Group &Other) const {
    // Less is known of a list's later elements than of its first.
    bool AreAlike =
        Kinds == Other.Kinds || (Field && Kinds.contains(PointerKind::Kernel) &&
                                 Other.Kinds.contains(PointerKind::Kernel));
    return AreAlike && View == Other.View &&
           getRelocation() == Other.getRelocation();
  }
};

class ContextRepair {
public:
  /// A copy of memory has two addresses, which take a run each.
  ContextRepair(Function &F, Repairer &R, bool AtSources)
      : F(F), R(R), AtSources(AtSources) {}
  void run();

private:
  Use &getAddress(Instruction &Access) const {
    return Access.getOperandUse(AtSources || isa<StoreInst>(Access));
  }
  AddressWeb getWeb(Value *Address, Instruction &Access);
  Group getGroup(Value *Leaf);
  SmallVector<Group, 2> getGroups(const AddressWeb &Web);
  bool needsRepair(Instruction &Access);
  void repair(Instruction &Access);
  void splitSelect(Instruction &Access, SelectInst &Select, int64_t Offset);
  void splitPhi(LoadInst &Load, PHINode &Phi, int64_t Offset);
  bool enumerateRange(Value *Offset, BasicBlock *Block,
                      NumberSetVector<int64_t> &Found);
  std::optional<SmallVector<int64_t>> findOffsets(Value *Offset,
                                                  Instruction &Access);
  SmallVector<Instruction *> dispatch(Instruction &Access, Value *Selector,
                                      ArrayRef<int64_t> Cases);

  Function &F;
  Repairer &R;
  bool AtSources;
  SmallVector<Instruction *> Worklist;
};
} // namespace

/// Whether anything that is derived from \p Pointer is compared for order, as a
/// pointer into the packet is and one to a socket has no need to be.
static bool leadsToCheck(const Value *Pointer) {
  return any_of(
      findDerived<GetElementPtrInst, PtrToIntInst, PHINode, SelectInst>(
          Pointer),
      [](const Value *V) {
        return any_of(V->users(), [](const User *U) {
          const auto *Compare = dyn_cast<ICmpInst>(U);
          return Compare && Compare->isRelational();
        });
      });
}

/// Tells a context's pointer to a socket from one to the packet by its use.
static PointerKindSet getKinds(const Value *Pointer, PointerKinds &Known) {
  PointerKindSet Kinds = Known.getPossibleKinds(Pointer);
  if (Kinds == PointerKindSet{PointerKind::Socket, PointerKind::Packet})
    return {leadsToCheck(Pointer) ? PointerKind::Packet : PointerKind::Socket};
  return Kinds;
}

/// The loader resizes an access to a number only if it has the field's offset.
static bool choosesAmongFields(Instruction &Access) {
  Value *Address = getLoadStorePointerOperand(&Access);
  if (!isa_and_present<PHINode, SelectInst>(Address) ||
      !getLoadStoreType(&Access)->isIntegerTy())
    return false;
  SmallVector<const Value *> Fields, Others;
  for (Value *Choice : getChoices(Address))
    if (!isa<Constant, AllocaInst>(Choice))
      (asRelocatedField(Choice) ? Fields : Others).push_back(Choice);
  if (Fields.empty() || Others.empty())
    return !Fields.empty();
  // A cursor must stay the one that was checked.
  auto Cursors = findDerived<GetElementPtrInst, PHINode, SelectInst>(Fields);
  return none_of(Others, [&](const Value *V) { return Cursors.contains(V); }) &&
         !leadsToCheck(Address);
}

AddressWeb ContextRepair::getWeb(Value *Address, Instruction &Access) {
  bool EndsAtFields = choosesAmongFields(Access);
  return AddressWeb(Address, F.getDataLayout(), [&](Value *V) {
    if (asRelocatedField(V))
      return EndsAtFields || needsFixedOffset(R.Kinds.getPossibleKinds(V));
    return EndsAtFields && !isa<PHINode, SelectInst>(V) &&
           !needsFixedOffset(getKinds(stripOffsets(V), R.Kinds));
  });
}

/// What the verifier takes the socket \p Leaf for, if a helper has given it.
static std::optional<SocketKind> getView(const Value *Leaf) {
  const auto *Call = dyn_cast<CallBase>(Leaf);
  std::optional<ResultKinds> Result =
      Call ? getHelperResult(*Call) : std::nullopt;
  return Result ? Result->View : std::nullopt;
}

Group ContextRepair::getGroup(Value *Leaf) {
  PointerKindSet Kinds =
      getKinds(asRelocatedField(Leaf) ? Leaf : stripOffsets(Leaf), R.Kinds);
  if (!Kinds.overlaps(getRewrittenKinds()) ||
      (Kinds.contains(PointerKind::Packet) && isCompared(Leaf)))
    Kinds = {PointerKind::Stack, PointerKind::MapValue};
  return {Kinds, asRelocatedField(Leaf), getView(Leaf)};
}

SmallVector<Group, 2> ContextRepair::getGroups(const AddressWeb &Web) {
  SmallVector<Group, 2> Groups;
  for (Value *Leaf : Web.Leaves)
    if (!isa<ConstantData>(Leaf) && !is_contained(Groups, getGroup(Leaf)))
      Groups.push_back(getGroup(Leaf));
  return Groups;
}

bool ContextRepair::needsRepair(Instruction &Access) {
  if (choosesAmongFields(Access))
    return !getWeb(getAddress(Access), Access).Leaves.empty();
  APInt Offset(64, 0);
  Value *Address =
      stripConstantOffsets(getAddress(Access), Offset, F.getDataLayout());
  if (!isa<PHINode, SelectInst, GetElementPtrInst>(Address) ||
      !R.Kinds.getPossibleKinds(Address).overlaps(getRewrittenKinds()))
    return false;
  AddressWeb Web = getWeb(Address, Access);
  // SimplifyPatchable folds a relocated offset from any block.
  if (Web.Leaves.contains(Address))
    return false;
  SmallVector<Group, 2> Groups = getGroups(Web);
  return any_of(Groups, [&](const Group &G) {
    return (needsFixedOffset(G.Kinds) && (!Web.Steps.empty() || G.Field)) ||
           any_of(Groups, [&](const Group &Other) {
             return !G.Kinds.overlaps(Other.Kinds) ||
                    (G.Kinds == Other.Kinds && G.View != Other.View);
           });
  });
}

static Value *createMatch(IRBuilderBase &Builder, Value *Selector,
                          int64_t Case) {
  auto *Select = dyn_cast<SelectInst>(Selector);
  if (Select && isa<ConstantInt>(Select->getFalseValue()) &&
      Select->getFalseValue() != Builder.getInt64(Case) &&
      Select->getTrueValue() == Builder.getInt64(Case))
    Selector = Select->getCondition();
  // A comparison must be in the block of its branch to become one with it.
  if (auto *Compare = dyn_cast<ICmpInst>(Selector))
    return Builder.Insert(Compare->clone());
  return Selector->getType()->isIntegerTy(1)
             ? Selector
             : Builder.CreateICmpEQ(Selector, Builder.getInt64(Case));
}

/// Makes a copy of \p Access for each value of \p Selector in \p Cases, which
/// are all that it can have. The copies still have the old address.
SmallVector<Instruction *> ContextRepair::dispatch(Instruction &Access,
                                                   Value *Selector,
                                                   ArrayRef<int64_t> Cases) {
  if (Cases.size() == 1)
    return {&Access};
  BasicBlock *Test = Access.getParent();
  BasicBlock *Join = Test->splitBasicBlock(&Access);
  Test->getTerminator()->eraseFromParent();
  IRBuilder<> Builder(&Access);
  PHINode *Result = isa<LoadInst>(Access)
                        ? Builder.CreatePHI(Access.getType(), Cases.size())
                        : nullptr;
  SmallVector<Instruction *> Copies;
  for (int64_t Case : Cases) {
    BasicBlock *Arm = Test;
    if (Case != Cases.back()) {
      Arm = BasicBlock::Create(F.getContext(), "", &F, Join);
      Builder.SetInsertPoint(Test);
      Test = BasicBlock::Create(F.getContext(), "", &F, Join);
      Builder.CreateCondBr(createMatch(Builder, Selector, Case), Arm, Test);
    }
    Builder.SetInsertPoint(Arm);
    Copies.push_back(Builder.Insert(Access.clone()));
    Builder.CreateBr(Join);
    if (Result)
      Result->addIncoming(Copies.back(), Arm);
  }
  if (Result)
    Access.replaceAllUsesWith(Result);
  Access.eraseFromParent();
  return Copies;
}

void ContextRepair::splitSelect(Instruction &Access, SelectInst &Select,
                                int64_t Offset) {
  Value *Choices[] = {Select.getTrueValue(), Select.getFalseValue()};
  for (auto [Copy, Choice] :
       zip(dispatch(Access, Select.getCondition(), {1, 0}), Choices)) {
    IRBuilder<> Builder(Copy);
    APInt Inner(64, 0);
    Value *Base = stripConstantOffsets(Choice, Inner, F.getDataLayout());
    R.replace(getAddress(*Copy),
              createOffset(Builder, Base, Offset + Inner.getSExtValue()));
    Worklist.push_back(Copy);
  }
}

/// Whether each way into the block of \p Phi can make \p Load at its end.
static bool canLoadEarlier(LoadInst &Load, PHINode &Phi) {
  constexpr unsigned Lookback = 8;
  auto Between =
      make_range(Phi.getParent()->getFirstNonPHIIt(), Load.getIterator());
  return Load.getParent() == Phi.getParent() && Load.isSimple() &&
         Phi.hasOneUse() && Phi.getNumIncomingValues() <= MaxOffsets &&
         !hasNItemsOrMore(Between, Lookback) &&
         none_of(Between, std::mem_fn(&Instruction::mayHaveSideEffects)) &&
         all_of(Phi.incoming_values(), [&](const Use &Choice) {
           BasicBlock *From = Phi.getIncomingBlock(Choice);
           return !isa<PHINode, SelectInst, ConstantData>(
                      getUnderlyingObject(Choice, /*MaxLookup=*/0)) &&
                  isa<BranchInst>(From->getTerminator()) &&
                  count(Phi.blocks(), From) == 1 && From != Phi.getParent();
         });
}

/// That takes no second test of which way was taken.
void ContextRepair::splitPhi(LoadInst &Load, PHINode &Phi, int64_t Offset) {
  for (BasicBlock *From : to_vector(Phi.blocks()))
    if (!From->getSingleSuccessor())
      SplitBlockPredecessors(Phi.getParent(), From, "");
  PHINode *Result =
      IRBuilder<>(&Phi).CreatePHI(Load.getType(), Phi.getNumIncomingValues());
  for (auto [From, Choice] : zip(Phi.blocks(), Phi.incoming_values())) {
    IRBuilder<> Builder(From->getTerminator());
    Builder.SetCurrentDebugLocation(Load.getDebugLoc());
    Value *Address = createOffset(Builder, Choice, Offset);
    Instruction *Copy = Builder.Insert(Load.clone());
    getAddress(*Copy).set(Address);
    Result->addIncoming(Copy, From);
    Worklist.push_back(Copy);
  }
  R.replace(Load, Result);
}

/// Adds the values of \p V if it only chooses between constants and adds them.
static bool enumerateConstants(Value *V, int64_t Added, unsigned Depth,
                               NumberSetVector<int64_t> &Found) {
  auto *I = dyn_cast<Instruction>(V);
  if (auto *C = dyn_cast<ConstantInt>(V))
    Found.insert(C->getSExtValue() + uint64_t(Added));
  else if (!I || Depth == 4)
    return false;
  else if (isa<PHINode, SelectInst>(I))
    return all_of(getChoiceUses(*I), [&](Value *Choice) {
      return enumerateConstants(Choice, Added, Depth + 1, Found);
    });
  else if (I->getOpcode() != Instruction::Add)
    return false;
  else if (auto *Step = dyn_cast<ConstantInt>(I->getOperand(1)))
    return enumerateConstants(I->getOperand(0),
                              Step->getSExtValue() + uint64_t(Added), Depth + 1,
                              Found);
  else
    return false;
  return Found.size() <= MaxOffsets;
}

/// Adds the values that \p Offset may have in \p Block, unless they are many.
bool ContextRepair::enumerateRange(Value *Offset, BasicBlock *Block,
                                   NumberSetVector<int64_t> &Found) {
  ConstantRange Range = R.Truth.getRange(Offset, {Block});
  // The last offset is taken without a test, so none that can occur may be left
  // out. The alignment that the access claims proves nothing.
  uint64_t Step =
      uint64_t(1) << std::min(
          computeKnownBits(Offset, F.getDataLayout()).countMinTrailingZeros(),
          15u);
  if (Range.isEmptySet() || Range.getActiveBits() > 15 ||
      Range.isSizeLargerThan(MaxOffsets * Step))
    return false;
  for (uint64_t Next = alignTo(Range.getUnsignedMin().getZExtValue(), Step);
       Range.getUnsignedMax().uge(Next); Next += Step)
    Found.insert(Next);
  return !Found.empty();
}

std::optional<SmallVector<int64_t>>
ContextRepair::findOffsets(Value *Offset, Instruction &Access) {
  NumberSetVector<int64_t> Found;
  if (enumerateConstants(Offset, 0, 0, Found))
    return SmallVector<int64_t>(Found.getArrayRef());
  R.Truth.forget(F);
  Found.clear();
  // The choices may be few, though far apart.
  auto AddChoice = [&](Value *Choice) {
    auto *I = dyn_cast<Instruction>(Choice);
    return enumerateRange(Choice, (I ? I : &Access)->getParent(), Found) &&
           Found.size() <= MaxOffsets;
  };
  if (!enumerateRange(Offset, Access.getParent(), Found) &&
      !(all_of(getChoices(Offset), AddChoice) && !Found.empty()))
    return std::nullopt;
  return SmallVector<int64_t>(Found.getArrayRef());
}

/// Whether only constants and settings go into \p V, so that the verifier knows
/// its value.
static bool isKnownAtLoad(const Value *V, unsigned Depth = 0) {
  constexpr unsigned Deepest = 6;
  if (const auto *Load = dyn_cast<LoadInst>(V))
    return isFrozen(Load->getPointerOperand());
  return isa<ConstantInt>(V) ||
         (isa<BinaryOperator, CastInst, FreezeInst>(V) && Depth != Deepest &&
          all_of(cast<User>(V)->operand_values(), [&](const Value *Operand) {
            return isKnownAtLoad(Operand, Depth + 1);
          }));
}

/// Stands for every offset that has no case of its own.
static constexpr int64_t OtherOffsets = INT64_MIN;

/// The first offsets that a setting may choose. The verifier walks only one.
static SmallVector<int64_t> guessOffsets(Value *Offset, const DataLayout &DL) {
  unsigned Shift =
      std::min(computeKnownBits(Offset, DL).countMinTrailingZeros(), 3u);
  SmallVector<int64_t> Offsets;
  for (int64_t Index : seq(MaxOffsets))
    Offsets.push_back(Index << Shift);
  Offsets.push_back(OtherOffsets);
  return Offsets;
}

void ContextRepair::repair(Instruction &Access) {
  APInt Outer(64, 0);
  Value *Choice =
      stripConstantOffsets(getAddress(Access), Outer, F.getDataLayout());
  if (auto *Select = dyn_cast<SelectInst>(Choice);
      // Choices of choices share their arms, which this would unfold.
      Select &&
      !(choosesAmongFields(Access) &&
        any_of(getChoiceUses(*Select), IsaPred<PHINode, SelectInst>))) {
    R.remark(Access, "SplitAccess",
             "gave each choice of address an access of its own");
    return splitSelect(Access, *Select, Outer.getSExtValue());
  }

  if (auto *Phi = dyn_cast<PHINode>(Choice);
      Phi && isa<LoadInst>(Access) &&
      canLoadEarlier(cast<LoadInst>(Access), *Phi)) {
    R.remark(Access, "SplitAccess",
             "gave each choice of address an access of its own");
    return splitPhi(cast<LoadInst>(Access), *Phi, Outer.getSExtValue());
  }

  // The verifier sees that twins agree only if one branch sets them all.
  if (AddressWeb Web = getWeb(getAddress(Access), Access);
      getGroups(Web).size() > 1) {
    for (Instruction *Merge : Web.Merges)
      if (auto *Select = dyn_cast<SelectInst>(Merge))
        R.retire(convertToBranches(*Select));
    R.Kinds = PointerKinds();
  }

  Value *Address = getAddress(Access);
  AddressWeb Web = getWeb(Address, Access);
  SmallVector<Group, 2> Groups = getGroups(Web);
  if (Groups.empty())
    return;
  auto Moved = map_to_vector(Web.findMovedLeaves(),
                             [&](Value *Leaf) { return getGroup(Leaf); });
  Value *Offset = Web.buildOffset(Address);
  bool HasFixed =
      any_of(Groups, [](const Group &G) { return needsFixedOffset(G.Kinds); });
  std::optional<SmallVector<int64_t>> Offsets =
      HasFixed ? findOffsets(Offset, Access) : SmallVector<int64_t>();
  if (!Offsets && isKnownAtLoad(Offset))
    Offsets = guessOffsets(Offset, F.getDataLayout());
  scope_exit RetireBuilt([&] {
    for (Value *V : Web.Built)
      R.retire(V);
  });
  if (!Offsets)
    return;

  R.remark(Access, "SplitAccess",
           HasFixed ? "gave each offset in the context an access of its own"
                    : "gave each kind of pointer an access of its own");
  auto GetBase = [](Value *Leaf) {
    GetElementPtrInst *Field = asRelocatedField(Leaf);
    return Field ? Field->getPointerOperand() : Leaf;
  };
  Value *Base = GetBase(Web.Leaves.front());
  if (!isa<Argument>(Base) || !all_equal(map_range(Web.Leaves, GetBase)))
    Base = Web.buildChoice(Address, GetBase);
  Value *Which = Web.buildChoice(Address, [&](Value *Leaf) {
    return ConstantInt::get(Offset->getType(),
                            find(Groups, getGroup(Leaf)) - Groups.begin());
  });

  auto AddField = [&](IRBuilder<> &Builder, const Group &G) {
    if (!G.Field)
      return Base;
    return Builder.CreatePtrAdd(Base, reloadOffset(Builder, *G.Field));
  };
  auto Numbers = to_vector(seq<int64_t>(Groups.size()));
  for (auto [Copy, G] : zip(dispatch(Access, Which, Numbers), Groups)) {
    if (!needsFixedOffset(G.Kinds)) {
      IRBuilder<> Builder(Copy);
      Value *Pointer = AddField(Builder, G);
      R.replace(getAddress(*Copy), is_contained(Moved, G)
                                       ? Builder.CreatePtrAdd(Pointer, Offset)
                                       : Pointer);
      continue;
    }
    for (auto [Fixed, Bytes] :
         zip(dispatch(*Copy, Offset, *Offsets), *Offsets)) {
      IRBuilder<> Builder(Fixed);
      Value *Pointer = AddField(Builder, G);
      R.replace(getAddress(*Fixed),
                Bytes == OtherOffsets ? Builder.CreatePtrAdd(Pointer, Offset)
                                      : createOffset(Builder, Pointer, Bytes));
    }
  }
}

void ContextRepair::run() {
  for (Instruction &I : instructions(F))
    if ((AtSources ? isa<MemTransferInst>(I)
                   : isa<LoadInst, StoreInst, MemIntrinsic>(I)) &&
        !getAddress(I)->getType()->getPointerAddressSpace())
      Worklist.push_back(&I);
  while (!Worklist.empty()) {
    Instruction &Access = *Worklist.pop_back_val();
    if (needsRepair(Access)) {
      repair(Access);
      R.Kinds = PointerKinds();
    }
  }
}

void bpf::repairContextAccesses(Function &F, Repairer &R) {
  for (bool AtSources : {false, true})
    ContextRepair(F, R, AtSources).run();
}

/// Instruction selection folds an offset only within a block.
static bool hasDistantOffset(const Use &Address, const Value *Base) {
  for (auto *Step = dyn_cast<Instruction>(Address); Step && Step != Base;
       Step = dyn_cast<Instruction>(Step->getOperand(0)))
    if (Step->getParent() != cast<Instruction>(Address.getUser())->getParent())
      return true;
  return false;
}

void bpf::rejoinContextOffsets(Function &F, Repairer &R) {
  for (Instruction &I : instructions(F))
    for (Use &Address : I.operands()) {
      if (!Address->getType()->isPointerTy() ||
          Address->getType()->getPointerAddressSpace() ||
          !getAccessSize(Address))
        continue;
      APInt Offset(64, 0);
      Value *Base = stripConstantOffsets(Address, Offset, F.getDataLayout());
      if (!hasDistantOffset(Address, Base) ||
          !needsFixedOffset(getKinds(Base, R.Kinds)))
        continue;
      IRBuilder<> Builder(&I);
      R.replace(Address, createOffset(Builder, Base, Offset.getSExtValue()));
    }
}
