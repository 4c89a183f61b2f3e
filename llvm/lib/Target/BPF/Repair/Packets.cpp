//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A check against the end of the packet covers only the pointers that are a
// constant distance from the checked one in the verifier's eyes. Adding a
// variable starts a new such family, even if the sum was computed before. The
// optimizer recomputes addresses freely, and drops checks that others imply.
//
//===----------------------------------------------------------------------===//

#include "Analysis/LinearForm.h"
#include "CORE/Relocation.h"
#include "Expand/Queries.h"
#include "Kernel/Contexts.h"
#include "Kernel/Helpers.h"
#include "Repair/Repairs.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

static constexpr unsigned MaxMergesFollowed = 4, MaxChecksTried = 16,
                          MaxEdgesTried = 64;

namespace {
/// Says that \p Pointer is at most \p End, or below it if \p IsStrict. Both may
/// be integers.
struct Check {
  Value *Pointer, *End;
  bool IsStrict;
  Instruction *Source;
};

/// An access that must be checked again.
struct Unchecked {
  Instruction *Access;
  Value *End;
};

class PacketRepair {
public:
  PacketRepair(Function &F, Repairer &R) : F(F), R(R) {}
  void run();

private:
  bool mayBePacket(Value *V);
  std::optional<Check> asCheck(Comparison C);
  SmallVector<Check> findChecks(Position At);
  Value *getFamily(Value *Pointer);
  bool isInFamily(Value *Pointer, Value *Family, unsigned Depth);
  void noteReliance(const Check &C);
  bool isCovered(Value *Pointer, const LinearForm &Size, Position At,
                 unsigned Depth);
  Value *findCheckedPointer(const LinearForm &Address, const LinearForm &Size,
                            Position At, Instruction *Before, unsigned Depth);
  Value *mergeCheckedPointers(const LinearForm &Address, const LinearForm &Size,
                              Position At, unsigned Depth);
  Value *mergeAt(BasicBlock *Join, const LinearForm &Address,
                 const LinearForm &Size, unsigned Depth);
  BinaryOperator *getLength(const Comparison &C);
  Value *findEndByLength(const LinearForm &Past, Position At);
  void visit(Use &Address, Value *Length);
  void restate(const Check &C);
  void guard(const Unchecked &U);

  Function &F;
  Repairer &R;
  DenseMap<Value *, SmallVector<std::pair<Check, BasicBlockEdge>, 2>> ByFamily;
  /// The checks that accesses rely on, in a form that the verifier ignores.
  MapVector<Instruction *, Check> Ignored;
  SmallVector<Unchecked> ToGuard;
  /// For the current access. Joins in a row multiply the ways to it.
  unsigned EdgesLeft = 0;
};
} // namespace

bool PacketRepair::mayBePacket(Value *V) {
  if (!R.Kinds.getPossibleKinds(V).contains(PointerKind::Packet))
    return false;
  if (V->getType()->isPointerTy())
    return true;
  // An integer is taken for a pointer only if the program converts it to one.
  auto IsConverted = [](User *U) {
    return isa<IntToPtrInst>(U) ||
           (isa<ZExtInst>(U) && any_of(U->users(), IsaPred<IntToPtrInst>));
  };
  return !isa<Constant>(V) && any_of(V->users(), IsConverted);
}

/// Many programs compare their pointers as `unsigned long`.
static Value *stripCast(Value *V) {
  auto *Cast = dyn_cast<PtrToIntInst>(V);
  return Cast && Cast->getType()->isIntegerTy(64) ? Cast->getPointerOperand()
                                                  : V;
}

std::optional<Check> PacketRepair::asCheck(Comparison C) {
  if (!C.Source || !CmpInst::isUnsigned(C.Predicate))
    return std::nullopt;
  if (ICmpInst::isGT(CmpInst::getStrictPredicate(C.Predicate)))
    C = C.swapped();
  if (!mayBePacket(stripCast(C.LHS)) || isa<Constant>(C.RHS) ||
      !R.Kinds.getPossibleKinds(C.RHS).contains(PointerKind::Packet))
    return std::nullopt;
  return Check{stripCast(C.LHS), C.RHS, CmpInst::isStrictPredicate(C.Predicate),
               C.Source};
}

SmallVector<Check> PacketRepair::findChecks(Position At) {
  SmallVector<Check> Checks;
  for (const Comparison &C :
       findDominatingComparisons(At, R.Truth.getDominators(F)))
    if (std::optional<Check> Found = asCheck(C);
        Found && Checks.size() < MaxChecksTried)
      Checks.push_back(*Found);
  return Checks;
}

/// Strips from \p Pointer all that the verifier will see as adding a constant.
Value *PacketRepair::getFamily(Value *Pointer) {
  auto IsConstant = [&](Value *V) {
    return R.Verifier.isConstantOnEachPath(V);
  };
  while (true) {
    auto *I = dyn_cast<Instruction>(Pointer);
    if (Value *Source = getCopiedValue(Pointer))
      Pointer = Source;
    else if (isa<IntToPtrInst, PtrToIntInst, ZExtInst>(Pointer) ||
             ((isa<GetElementPtrInst>(Pointer) ||
               match(Pointer, m_Add(m_Value(), m_Value()))) &&
              all_of(drop_begin(I->operand_values()), IsConstant)))
      Pointer = I->getOperand(0);
    else
      return Pointer;
  }
}

bool PacketRepair::isInFamily(Value *Pointer, Value *Family, unsigned Depth) {
  Value *Found = getFamily(Pointer);
  auto *Phi = dyn_cast<PHINode>(Found);
  return Found == Family ||
         (Phi && Depth != MaxMergesFollowed &&
          all_of(Phi->incoming_values(), [&](Value *Incoming) {
            return isInFamily(Incoming, Family, Depth + 1);
          }));
}

/// Whether the constants that were added to \p Pointer may come to nothing.
static bool mayLackConstantOffset(Value *Pointer, const DataLayout &DL,
                                  unsigned Depth = 0) {
  APInt Offset(64, 0);
  while (auto *GEP = dyn_cast<GEPOperator>(Pointer)) {
    SmallMapVector<Value *, APInt, 4> Indices;
    GEP->collectOffset(DL, 64, Indices, Offset);
    Pointer = GEP->getPointerOperand();
  }
  auto *Phi = dyn_cast<PHINode>(Pointer);
  if (!Offset.isZero() || !Phi || Depth == MaxMergesFollowed)
    return !Offset.isStrictlyPositive();
  return any_of(Phi->incoming_values(), [&](Value *Incoming) {
    return mayLackConstantOffset(Incoming, DL, Depth + 1);
  });
}

/// The verifier ignores a comparison of 32 bits, and `p < end` where p has no
/// constant offset.
void PacketRepair::noteReliance(const Check &C) {
  // A global function is given plain memory, perhaps null, which takes no sum.
  if (isa<Argument>(getFamily(C.Pointer)) && !F.hasLocalLinkage() &&
      F.hasDefaultVisibility())
    return;
  // Nor does the result of a lookup that has yet to be tested.
  if (R.Kinds.getKind(C.Pointer) != PointerKind::Packet &&
      any_of(C.Pointer->users(), [&](User *U) {
        return match(U, m_ICmp(m_Value(), m_Zero())) &&
               !R.Truth.getDominators(F).dominates(cast<Instruction>(U),
                                                   C.Source);
      }))
    return;
  if (C.Pointer->getType()->isIntegerTy(32) ||
      (C.IsStrict && mayLackConstantOffset(C.Pointer, F.getDataLayout())))
    Ignored.try_emplace(C.Source, C);
}

/// The number of bytes that \p C shows to follow the access.
static LinearForm getSlack(const Check &C, const LinearForm &Address,
                           const LinearForm &Size, LinearProver &Prover) {
  return Prover.getModularForm(C.Pointer).add(C.IsStrict) - Address - Size;
}

/// Whether the verifier will allow \p Size bytes at \p Pointer.
bool PacketRepair::isCovered(Value *Pointer, const LinearForm &Size,
                             Position At, unsigned Depth) {
  Value *Family = getFamily(Pointer);
  LinearProver Prover(R.Truth, At);
  LinearForm Address = Prover.getModularForm(Pointer);
  SmallVector<Check> Candidates;
  const DominatorTree &DT = R.Truth.getDominators(F);
  if (auto Found = ByFamily.find(Family); Found != ByFamily.end())
    for (auto &[C, Edge] : Found->second)
      if (DT.dominates(Edge.getEnd(), At.Block) && DT.dominates(Edge, At.Block))
        Candidates.push_back(C);
  SmallVector<Comparison, 2> Assumed;
  findAssumedComparisons(At, Assumed);
  for (const Comparison &Test : Assumed)
    if (std::optional<Check> C = asCheck(Test);
        C && getFamily(C->Pointer) == Family)
      Candidates.push_back(*C);
  for (const Check &C : reverse(ArrayRef(Candidates).take_back(MaxChecksTried)))
    if (Prover.isNonNegative(getSlack(C, Address, Size, Prover))) {
      noteReliance(C);
      return true;
    }

  if (!isa<PHINode, SelectInst>(Family) || Depth == MaxMergesFollowed)
    return false;
  ConstantRange Reach =
      Prover.getRange((Address - Prover.getModularForm(Family)).add(Size));
  auto *Merge = cast<Instruction>(Family);
  return Reach.getMinSignedBits() <= 32 &&
         all_of(getChoiceUses(*Merge), [&](Use &U) {
           return isa<ConstantData>(U) || U == Merge ||
                  isCovered(U, Reach.getSignedMax().getSExtValue(),
                            Position::ofUse(U), Depth + 1);
         });
}

/// Returns \p Address as a constant distance from a checked pointer, or null.
Value *PacketRepair::findCheckedPointer(const LinearForm &Address,
                                        const LinearForm &Size, Position At,
                                        Instruction *Before, unsigned Depth) {
  LinearProver Prover(R.Truth, At);
  for (const Check &C : findChecks(At)) {
    LinearForm Distance = Address - Prover.getModularForm(C.Pointer);
    if (!Distance.isConstant() || !isInt<16>(Distance.Constant) ||
        !Prover.isNonNegative(getSlack(C, Address, Size, Prover)))
      continue;
    noteReliance(C);
    IRBuilder<> Builder(Before);
    Value *Pointer = C.Pointer;
    APInt Offset(64, 0);
    if (Pointer->getType()->isPointerTy())
      Pointer = stripConstantOffsets(Pointer, Offset, F.getDataLayout());
    else
      Pointer = Builder.CreateIntToPtr(Pointer, Builder.getPtrTy());
    Pointer = createOffset(Builder, Pointer,
                           Offset.getSExtValue() + Distance.Constant);
    R.retire(Pointer);
    return Pointer;
  }
  return Depth == MaxMergesFollowed
             ? nullptr
             : mergeCheckedPointers(Address, Size, At, Depth);
}

/// The same where paths that have each made their own check have met.
Value *PacketRepair::mergeCheckedPointers(const LinearForm &Address,
                                          const LinearForm &Size, Position At,
                                          unsigned Depth) {
  const DominatorTree &DT = R.Truth.getDominators(F);
  Instruction *Last = nullptr;
  for (Variable V : make_first_range(Address.Terms))
    if (auto *I = dyn_cast<Instruction>(V.getValue()))
      if (!Last || (Last->getParent() == I->getParent()
                        ? Last->comesBefore(I)
                        : DT.dominates(Last->getParent(), I->getParent())))
        Last = I;
  if (!Last || !Size.isConstant())
    return nullptr;
  if (isa<PHINode>(Last))
    if (Value *Merged = mergeAt(Last->getParent(), Address, Size, Depth))
      return Merged;
  // The arms for TCP and UDP check one address, and the optimizer has merged
  // their loads of the port.
  BasicBlock *Join = At.Block;
  while (BasicBlock *Before = Join->getUniquePredecessor())
    Join = Before;
  if (!DT.properlyDominates(Last->getParent(), Join) ||
      Join->hasNPredecessorsOrMore(EdgesLeft + 1))
    return nullptr;
  EdgesLeft -= pred_size(Join);
  return mergeAt(Join, Address, Size, Depth);
}

/// The variables of \p Address are defined before \p Join, or are its phis.
Value *PacketRepair::mergeAt(BasicBlock *Join, const LinearForm &Address,
                             const LinearForm &Size, unsigned Depth) {
  SmallDenseMap<BasicBlock *, Value *> Incoming;
  for (BasicBlock *From : predecessors(Join)) {
    Position Edge = Position::onEdge(From, Join);
    LinearProver Prover(R.Truth, Edge);
    LinearForm Translated(Address.Constant);
    for (auto [V, Scale] : Address.Terms) {
      Value *Source = V.getValue()->DoPHITranslation(Join, From);
      if (Source == V.getValue() && !isa<PHINode>(Source)) {
        Translated.add(LinearForm(V), Scale);
        continue;
      }
      if (isa<UndefValue>(Source) ||
          V.getWidth() !=
              F.getDataLayout().getTypeSizeInBits(Source->getType()))
        return nullptr;
      Translated.add(Source->getType()->isIntegerTy() &&
                             Source->getType()->getIntegerBitWidth() < 64
                         ? Prover.getExactForm(Source, V.isSigned())
                         : Prover.getModularForm(Source),
                     Scale);
    }
    if (!(Incoming[From] = findCheckedPointer(
              Translated, Size, Edge, From->getTerminator(), Depth + 1)))
      return nullptr;
  }
  IRBuilder<> Builder(Join, Join->begin());
  PHINode *Phi = Builder.CreatePHI(Builder.getPtrTy(), Incoming.size());
  for (BasicBlock *From : predecessors(Join))
    Phi->addIncoming(Incoming[From], From);
  R.retire(Phi);
  return Phi;
}

/// The difference of two pointers into the packet that \p C tests, if any.
BinaryOperator *PacketRepair::getLength(const Comparison &C) {
  Value *Length = C.LHS, *End, *Start;
  // In fewer bits a negative length could pass for a positive one.
  if (Length->getType()->isIntegerTy(32))
    match(Length, m_Trunc(m_Value(Length)));
  return match(Length, m_Sub(m_Value(End), m_Value(Start))) &&
                 R.Kinds.getKind(End) == PointerKind::Packet &&
                 R.Kinds.getKind(Start) == PointerKind::Packet
             ? dyn_cast<BinaryOperator>(Length)
             : nullptr;
}

/// Whether \p Bound, which points into the packet, is that field of the
/// context.
static bool isField(Value *Bound, ContextField::Kind Wanted) {
  return all_of(getChoices(stripCast(Bound), /*WithNull=*/true), [&](Value *V) {
    while (isa<CastInst>(V))
      V = cast<CastInst>(V)->getOperand(0);
    auto *Load = dyn_cast<LoadInst>(V);
    if (!Load)
      return false;
    const DataLayout &DL = Load->getDataLayout();
    int64_t Offset = 0;
    Value *Base =
        GetPointerBaseWithConstantOffset(Load->getPointerOperand(), Offset, DL);
    if (const GetElementPtrInst *Sum = findRelocatedSum(Base))
      if (auto Field = readRelocation(cast<GlobalVariable>(
              *getLoadStorePointerOperand(Sum->getOperand(1)))))
        Offset += Field->Value;
    return isInSomeContext(
        Wanted, {Offset, unsigned(DL.getTypeStoreSize(Load->getType())),
                 /*IsWrite=*/false});
  });
}

/// The verifier learns nothing from `end - p >= n`. Returns the end if such a
/// test shows that \p Past is within it.
Value *PacketRepair::findEndByLength(const LinearForm &Past, Position At) {
  LinearProver Prover(R.Truth, At);
  for (const Comparison &C :
       findDominatingComparisons(At, R.Truth.getDominators(F))) {
    BinaryOperator *Length = getLength(C);
    if (!Length)
      continue;
    // The packet's start never lies behind its end. The metadata's does only in
    // a driver that has none, and then the program must not go on.
    Value *Start = Length->getOperand(1);
    ConstantRange Known = R.Truth.getRange(C.LHS, At);
    auto AreFields = [&](ContextField::Kind First, ContextField::Kind Last) {
      return isField(Start, First) && isField(Length->getOperand(0), Last);
    };
    if (!Known.isAllNonNegative() &&
        !AreFields(ContextField::Packet, ContextField::PacketEnd) &&
        !AreFields(ContextField::PacketMeta, ContextField::Packet))
      continue;
    LinearForm Room(Known.getUnsignedMin().getLimitedValue(UINT16_MAX));
    if (Prover.isNonNegative(Room.add(Prover.getModularForm(Start)) - Past))
      return Length->getOperand(0);
  }
  return nullptr;
}

void PacketRepair::visit(Use &Address, Value *Length) {
  auto &Access = *cast<Instruction>(Address.getUser());
  if (Address->getType()->getPointerAddressSpace() ||
      Length->getType()->getIntegerBitWidth() > 64 || !mayBePacket(Address))
    return;
  Position At{Access.getParent()};
  LinearProver Prover(R.Truth, At);
  LinearForm Size = Prover.getExactForm(Length, false);
  if (isCovered(Address, Size, At, 0))
    return;

  LinearForm Form = Prover.getModularForm(Address);
  EdgesLeft = MaxEdgesTried;
  if (Value *Checked = findCheckedPointer(Form, Size, At, &Access, 0)) {
    // Then it is the verifier that knows which path has made which check.
    if (isInFamily(Checked, getFamily(Address), 0))
      return;
    R.remark(Access, "RebasedOnCheckedPointer",
             "made an access to the packet use the pointer that was checked");
    return R.replace(Address, Checked);
  }
  // The caller may have checked what a function is given.
  if (!isa<LoadInst, StoreInst>(Access) || isa<Argument>(getFamily(Address)) ||
      R.Kinds.getKind(Address) != PointerKind::Packet)
    return;
  for (const Check &C : findChecks(At))
    // A guard that rests on a sum that wraps would fail, and skip the access.
    if (LinearForm Slack = getSlack(C, Form, Size, Prover);
        Prover.isNonNegative(Slack) &&
        Prover.getRange(Slack).getMinSignedBits() < 63)
      return ToGuard.push_back({&Access, C.End});
  if (Value *End = findEndByLength(LinearForm(Form).add(Size), At))
    ToGuard.push_back({&Access, End});
}

void PacketRepair::restate(const Check &C) {
  R.remark(*C.Source, "RestatedPacketCheck",
           "restated a check of the packet's end in a form that the verifier "
           "follows");
  IRBuilder<> Builder(C.Source);
  Value *Past =
      createOffset(Builder, createPointer(Builder, C.Pointer), C.IsStrict);
  Comparison Written = *matchComparison(C.Source);
  bool IsInside =
      (stripCast(Written.LHS) == C.Pointer) ==
      ICmpInst::isLT(CmpInst::getStrictPredicate(Written.Predicate));
  R.replace(*C.Source,
            Builder.CreateICmp(IsInside ? CmpInst::ICMP_ULE : CmpInst::ICMP_UGT,
                               Past, createPointer(Builder, C.End)));
}

/// Puts the access under a check of its own, which always passes.
void PacketRepair::guard(const Unchecked &U) {
  Instruction &Access = *U.Access;
  R.remark(
      Access, "PacketCheckRestored",
      "checked an access to the packet that another check implies is safe");
  IRBuilder<> Builder(&Access);
  Use &Address = Access.getOperandUse(isa<StoreInst>(Access));
  Value *End = createPointer(Builder, U.End);
  Value *Past = createOffset(Builder, Address, *getAccessSize(Address));
  BasicBlock *Head = Access.getParent();
  Instruction *Inside = SplitBlockAndInsertIfThen(
      Builder.CreateICmpULE(Past, End), Access.getIterator(), false);
  if (isa<LoadInst>(Access)) {
    PHINode *Result = IRBuilder<>(&Access).CreatePHI(Access.getType(), 2);
    Access.replaceAllUsesWith(Result);
    Result->addIncoming(&Access, Inside->getParent());
    Result->addIncoming(Constant::getNullValue(Access.getType()), Head);
  }
  Access.moveBefore(Inside->getIterator());
  R.retire(Past);
}

void PacketRepair::run() {
  bool TestsLength = false;
  for (auto [Test, Edge] : findBranchComparisons(F))
    if (std::optional<Check> C = asCheck(Test))
      ByFamily[getFamily(C->Pointer)].push_back({*C, Edge});
    else
      TestsLength |= getLength(Test) != nullptr;
  if (ByFamily.empty() && !TestsLength)
    return;

  for (Instruction &I : instructions(F)) {
    for (Use &U : I.operands())
      if (std::optional<uint64_t> Size = getAccessSize(U))
        visit(U, ConstantInt::get(Type::getInt64Ty(F.getContext()), *Size));
    if (auto *Call = dyn_cast<CallBase>(&I))
      for (SizeArgument Size : getSizeArguments(*Call))
        visit(Call->getArgOperandUse(Size.Index - 1),
              Call->getArgOperand(Size.Index));
  }
  for (const Check &C : make_second_range(Ignored))
    restate(C);
  for (const Unchecked &U : ToGuard)
    guard(U);
}

void bpf::repairPacketAccesses(Function &F, Repairer &R) {
  PacketRepair(F, R).run();
}
