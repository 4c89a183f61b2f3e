//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Decides where constants and the addresses of globals and stack objects are
// built. Each use first gets its own copy, which costs no register. Then uses
// share one where that saves slots and a register is free all the way between
// them. Accesses to neighbouring globals share the address of one.
// The busiest address on the stack is shared even without a free register.
//
// Runs on SSA form, last before allocation.
//
//===----------------------------------------------------------------------===//

#include "Expand/FramePlan.h"
#include "Kernel/Symbols.h"
#include "Machine/BPFMachineFunctionInfo.h"
#include "MachinePasses/Branches.h"
#include "MachinePasses/FreeRegisters.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/StackRoom.h"
#include "MachinePasses/Utils.h"
#include "Optimize/GroupGlobals.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-share-constants"
ALWAYS_ENABLED_STATISTIC(NumShared, "Constants built once for their uses");

namespace {
/// A constant built for one use.
struct Site {
  MachineInstr *Def;
  MachineOperand *Use;

  int getSlots() const { return int(Def->getDesc().getSize()) / SlotSize; }
  /// What is saved if the constant is in a register already. A use that needs
  /// it in a particular register, or overwrites it, still takes a copy.
  int getSaving() const {
    const MachineInstr &User = *Use->getParent();
    bool IsCopied = User.isCopy() || User.isPHI() ||
                    (Use->isTied() && !User.isCommutable());
    return getSlots() - IsCopied;
  }
};

/// Sites that share one definition, which goes before `Place`.
struct Cluster {
  MachineInstr *Place;
  SmallVector<Site, 4> Sites;
  FreeRegisters::Reservation Range;
  /// No register is free for it, so it may well be reloaded from the stack.
  bool IsForced = false;

  int getSaving() const {
    int Saving = -Sites.front().getSlots();
    for (const Site &S : Sites)
      Saving += IsForced ? S.getSlots() - 1 : S.getSaving();
    return Saving - IsForced;
  }
};

/// Equal for sites that can share.
using Key = std::tuple<unsigned, const void *, int64_t, int64_t>;

class ConstantSharer {
public:
  explicit ConstantSharer(MachineFunction &MF)
      : MF(MF), Dominators(MF), Loops(Dominators), Free(MF) {
    // With every saved register taken, the allocator does not always find a way
    // to do without a spill.
    if (MF.getInfo<BPFMachineFunctionInfo>()->IsStackShort)
      Free.withholdSavedRegisters();
  }
  void plan(ArrayRef<Site> Sites);
  void apply();

private:
  bool tryToAdd(Cluster &C, const Site &S);
  SmallVector<Cluster> gather(ArrayRef<Site> Sites, bool IsForced);
  bool tryToForce(ArrayRef<Site> Sites, int SavedOtherwise);
  void tryToLeaveLoops(Cluster &C);
  void findAllowedEnds(ArrayRef<Site> Sites);
  bool mayHoistTo(const MachineBasicBlock &MBB) const {
    return !AllowedEnds || AllowedEnds->contains(&MBB);
  }

  MachineFunction &MF;
  MachineDominatorTree Dominators;
  MachineLoopInfo Loops;
  FreeRegisters Free;
  bool HasForced = false;
  SmallVector<Cluster, 0> Chosen;
  /// The blocks at whose end the current constant may be built, if not all.
  std::optional<SmallPtrSet<const MachineBasicBlock *, 8>> AllowedEnds;
};
} // namespace

/// The last place in \p MBB that every way out of it passes.
static MachineInstr &getEnd(MachineBasicBlock &MBB) {
  if (MBB.mayHaveInlineAsmBr())
    for (MachineInstr &MI : MBB)
      if (MI.getOpcode() == TargetOpcode::INLINEASM_BR)
        return MI;
  return *MBB.getFirstTerminator();
}

/// A debugger is told the constant itself, which needs no register.
static void describeDirectly(const MachineInstr &Def, MachineOperand &Use) {
  if (std::optional<int64_t> Constant = getMovedConstant(Def))
    Use.ChangeToImmediate(*Constant);
  else if (Def.getOperand(1).isFI() && getDisplacement(Def).getImm() == 0)
    Use.ChangeToFrameIndex(Def.getOperand(1).getIndex());
  else
    Use.setReg(Register());
}

static void giveEachUseItsOwn(MachineFunction &MF) {
  SmallVector<MachineInstr *> Constants;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      if (buildsConstant(MI))
        Constants.push_back(&MI);
  IntEqClasses Variables = findVariables(MF);
  for (MachineInstr *Def : Constants) {
    // A variable that leaves a block by two ways takes one copy, or it would
    // need two registers from there on.
    SmallDenseMap<std::pair<MachineInstr *, unsigned>, Register> OfVariable;
    for (MachineOperand &Use : make_early_inc_range(
             MF.getRegInfo().use_operands(Def->getOperand(0).getReg()))) {
      MachineInstr *Place = Use.getParent();
      if (Place->isDebugInstr()) {
        describeDirectly(*Def, Use);
        continue;
      }
      Register Own, *Copy = &Own;
      if (Place->isPHI()) {
        unsigned Variable =
            Variables[Place->getOperand(0).getReg().virtRegIndex()];
        Place = &getEnd(*Place->getOperand(Use.getOperandNo() + 1).getMBB());
        Copy = &OfVariable[{Place, Variable}];
      }
      if (!*Copy) {
        MachineInstr &New = rematerialize(*Def, *Place->getParent(), Place);
        New.setDebugLoc(Place->getDebugLoc());
        *Copy = New.getOperand(0).getReg();
      }
      Use.setReg(*Copy);
    }
    Def->eraseFromParent();
  }
}

/// The group of the global that \p S only loads from or stores to.
static std::optional<unsigned> getAccessedGroup(const Site &S) {
  const MachineInstr &User = *S.Use->getParent();
  const MachineOperand &Address = S.Def->getOperand(1);
  if (!Address.isGlobal() || Address.getOffset() ||
      !InstrFacts(User).accessesMemory() || S.Use != &getBase(User) ||
      !getDisplacement(User).isImm())
    return std::nullopt;
  return getGlobalGroup(*Address.getGlobal(), getDisplacement(User).getImm());
}

static Key getKey(const Site &S) {
  enum { Number, Group, Global, Object };
  const MachineOperand &Value = S.Def->getOperand(1);
  if (std::optional<int64_t> Constant = getMovedConstant(*S.Def))
    return {Number, nullptr, *Constant, 0};
  if (std::optional<unsigned> Index = getAccessedGroup(S))
    return {Group, nullptr, *Index, 0};
  if (Value.isGlobal())
    return {Global, Value.getGlobal(), Value.getOffset(), 0};
  return {Object, nullptr, Value.getIndex(), getDisplacement(*S.Def).getImm()};
}

/// An address that may be poisoned can be built early only where every path
/// goes on to build it. Loaders look for that of a setting beside its test.
void ConstantSharer::findAllowedEnds(ArrayRef<Site> Sites) {
  const MachineInstr &Def = *Sites.front().Def;
  bool IsSetting = !getAccessedGroup(Sites.front()) &&
                   Def.getOperand(1).isGlobal() &&
                   isSetting(*Def.getOperand(1).getGlobal());
  AllowedEnds.reset();
  if (IsSetting || mayBePoisoned(Def))
    AllowedEnds.emplace();
  if (IsSetting || !AllowedEnds)
    return;
  SmallSetVector<const MachineBasicBlock *, 8> Builds;
  for (const Site &S : Sites)
    Builds.insert(S.Def->getParent());
  for (size_t Next = 0; Next != Builds.size(); ++Next)
    for (const MachineBasicBlock *Pred : Builds[Next]->predecessors())
      if (all_of(Pred->successors(), [&](const MachineBasicBlock *Succ) {
            return Builds.contains(Succ);
          })) {
        AllowedEnds->insert(Pred);
        Builds.insert(Pred);
      }
}

bool ConstantSharer::tryToAdd(Cluster &C, const Site &S) {
  // The coalescer takes quadratic time in the uses of a value.
  constexpr size_t MostSites = 100;
  if (C.Sites.size() == MostSites)
    return false;
  MachineBasicBlock *Old = C.Place->getParent(), *New = S.Def->getParent();
  MachineBasicBlock *Common = Dominators.findNearestCommonDominator(Old, New);
  if (Common != Old && !mayHoistTo(*Common))
    return false;
  // The definition must not run more often than those it replaces.
  if (const MachineLoop *Loop = Loops.getLoopFor(Common);
      Loop && !Loop->contains(Old) && !Loop->contains(New))
    return false;
  MachineInstr *Place = Common == Old ? C.Place : &getEnd(*Common);
  if (!C.IsForced && !Free.reserve(C.Range, *Place, {C.Place, S.Def}))
    return false;
  C.Place = Place;
  C.Sites.push_back(S);
  return true;
}

void ConstantSharer::tryToLeaveLoops(Cluster &C) {
  while (const MachineLoop *Loop = Loops.getLoopFor(C.Place->getParent())) {
    MachineInstr &Place =
        getEnd(*Dominators.getNode(Loop->getHeader())->getIDom()->getBlock());
    if (Loops.getLoopDepth(Place.getParent()) >= Loop->getLoopDepth() ||
        !mayHoistTo(*Place.getParent()) ||
        !Free.reserve(C.Range, Place, C.Place))
      return;
    C.Place = &Place;
  }
}

/// \p Sites are in reverse post-order.
SmallVector<Cluster> ConstantSharer::gather(ArrayRef<Site> Sites,
                                            bool IsForced) {
  constexpr size_t MostAttempts = 3;
  SmallVector<Cluster> Clusters;
  for (const Site &S : Sites) {
    auto Recent = MutableArrayRef(Clusters).take_back(MostAttempts);
    if (none_of(reverse(Recent), [&](Cluster &C) { return tryToAdd(C, S); }))
      Clusters.push_back({S.Def, {S}, {}, IsForced});
  }
  return Clusters;
}

static int sumSavings(ArrayRef<Cluster> Clusters) {
  int Sum = 0;
  for (const Cluster &C : Clusters)
    Sum += std::max(C.getSaving(), 0);
  return Sum;
}

/// Keeps one address on the stack of each function at all costs, such as that
/// of the buffer of its probe reads. Even a reload is one slot in place of two.
bool ConstantSharer::tryToForce(ArrayRef<Site> Sites, int SavedOtherwise) {
  // Eight bytes of stack are worth this many slots, and this part of the code.
  constexpr int LeastSaving = 8, LeastPart = 40;
  if (HasForced || !Sites.front().Def->getOperand(1).isFI() ||
      int(Sites.size()) < SavedOtherwise + LeastSaving)
    return false;
  SmallVector<Cluster> Forced = gather(Sites, /*IsForced=*/true);
  int Saving = sumSavings(Forced) - SavedOtherwise, Length = 0;
  for (const MachineBasicBlock &MBB : MF)
    Length += count_if(MBB, [](auto &MI) { return !MI.isTransient(); });
  if (Saving < std::max(LeastSaving, Length / LeastPart) ||
      getSpareStack(MF, LikelySpills) <
          LikelySpills + 2 * SlotSize * Free.getShortage())
    return false;
  copy_if(Forced, std::back_inserter(Chosen),
          [](const Cluster &C) { return C.getSaving() > 0; });
  return HasForced = true;
}

void ConstantSharer::plan(ArrayRef<Site> Sites) {
  findAllowedEnds(Sites);
  SmallVector<Cluster> Clusters = gather(Sites, /*IsForced=*/false);
  if (tryToForce(Sites, sumSavings(Clusters))) {
    for (Cluster &C : Clusters)
      Free.release(C.Range);
    return;
  }
  for (Cluster &C : Clusters) {
    int Saving = C.getSaving();
    if (Saving >= 0)
      tryToLeaveLoops(C);
    bool LeftLoop = Loops.getLoopDepth(C.Place->getParent()) <
                    Loops.getLoopDepth(C.Sites.front().Def->getParent());
    if (Saving > 0 || (Saving == 0 && LeftLoop))
      Chosen.push_back(std::move(C));
    else
      Free.release(C.Range);
  }
}

/// Makes the access of \p S relative to the global \p Anchor.
static void rebase(const Site &S, const GlobalValue &Anchor) {
  MachineInstr &Access = *S.Use->getParent();
  MachineOperand &Displacement = getDisplacement(Access);
  Displacement.ChangeToGA(S.Def->getOperand(1).getGlobal(),
                          Displacement.getImm());
  Access.addOperand(MachineOperand::CreateMCSymbol(
      Access.getMF()->getTarget().getSymbol(&Anchor)));
}

void ConstantSharer::apply() {
  SmallVector<std::pair<Site, const GlobalValue *>> Rebased;
  for (Cluster &C : Chosen) {
    MachineInstr &Shared =
        rematerialize(*C.Sites.front().Def, *C.Place->getParent(), C.Place);
    Shared.setDebugLoc(C.Place->getDebugLoc());
    if (C.IsForced)
      Shared.setFlag(MachineInstr::NoMerge);
    noteRewrite(NumShared, Shared);
    const MachineOperand &Value = Shared.getOperand(1);
    for (const Site &S : C.Sites) {
      assert(Dominators.dominates(Shared.getParent(), S.Def->getParent()) &&
             "a path to the use misses the constant");
      S.Use->setReg(Shared.getOperand(0).getReg());
      if (Value.isGlobal() && !Value.isIdenticalTo(S.Def->getOperand(1)))
        Rebased.emplace_back(S, Value.getGlobal());
    }
  }
  // Last, because adding an operand moves the others.
  for (auto [S, Anchor] : Rebased)
    rebase(S, *Anchor);
  for (Cluster &C : Chosen)
    for (const Site &S : C.Sites)
      S.Def->eraseFromParent();
}

bool bpf::shareConstants(MachineFunction &MF) {
  writeOutJumps(MF);
  giveEachUseItsOwn(MF);

  MapVector<Key, SmallVector<Site, 4>> Groups;
  for (MachineBasicBlock *MBB :
       ReversePostOrderTraversal<MachineFunction *>(&MF))
    for (MachineInstr &MI : *MBB)
      if (buildsConstant(MI) &&
          MF.getRegInfo().hasOneUse(MI.getOperand(0).getReg())) {
        Site S{&MI, &*MF.getRegInfo().use_begin(MI.getOperand(0).getReg())};
        if (S.getSaving() > 0)
          Groups[getKey(S)].push_back(S);
      }

  // The most profitable get the free registers first.
  SmallVector<std::pair<int, size_t>> Order;
  for (auto [Index, Group] : enumerate(Groups)) {
    int Saving = 0;
    for (const Site &S : Group.second)
      Saving += S.getSaving();
    Order.emplace_back(-Saving, Index);
  }
  sort(Order);
  ConstantSharer Sharer(MF);
  for (size_t Index : make_second_range(Order))
    Sharer.plan(Groups.begin()[Index].second);
  Sharer.apply();
  return true;
}
