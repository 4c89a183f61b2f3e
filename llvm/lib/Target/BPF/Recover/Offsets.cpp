//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An integer may carry an address too. Each value is some multiple of a root's
// address plus an offset, and where that multiple is zero, the offset takes its
// place.
//
//===----------------------------------------------------------------------===//

#include "Recover/Offsets.h"
#include "Analysis/ObjectExtent.h"
#include "Analysis/PointerKind.h"
#include "Expand/Queries.h"
#include "Recover/Accesses.h"
#include "Recover/Packet.h"
#include "Recover/PointerArrays.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include <map>

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

/// The offset that stands for null, in an object that is never at zero. It is
/// next to the valid ones, so that a test for null leaves just those.
constexpr int64_t NullOffset = -1;

namespace {
struct Address {
  /// Null for a value that has no known root.
  Value *Root = nullptr;
  int Times = 0;

  bool operator==(Address Other) const {
    return Root == Other.Root && Times == Other.Times;
  }
};

class Splitter {
public:
  Splitter(Function &F, SplitPointers &Result, bool MayLackPacket)
      : F(F), Layout(F.getDataLayout()), Dominators(F), Result(Result),
        MayLackPacket(MayLackPacket),
        B(F.getContext(), InstSimplifyFolder(Layout)) {}

  void addPacket(const PacketBounds &Packet);
  void run();

private:
  Value *getExtent(Value *Root);
  Value *getStart(Value *Root) const { return Starts.lookup_or(Root, Root); }
  bool isInPacket(Value *Root) const {
    return Result.PacketEnds.contains(Root) || PacketChoices.contains(Root);
  }
  bool isTested(Value *Pointer, Instruction &At) const;
  bool isNeverNull(Value *Root, Instruction &At) const {
    return Choosers.contains(Root)
               ? !DoubtfulChoices.contains(Root)
               : (isInPacket(Root) && !MayLackPacket) || isTested(Root, At);
  }
  bool mayBeNull(Use &Pointer) const;
  bool mayPassForNull(Value *V) const;
  /// Nothing for a value that has not been reached yet.
  std::optional<Address> find(Value *V);
  std::optional<Address> inferChoice(Instruction &I);
  std::optional<Address> inferRoot(Instruction &I);
  std::optional<Address> infer(Instruction &I);
  void inferAll(ArrayRef<Instruction *> Order);
  void addObjects(Value *Root, SmallSetVector<Value *, 4> &Objects);
  void buildRoot(Instruction &I);
  void finishRoot(Instruction &I);
  Value *getOffset(Value *V);
  Value *getOffsetOfChoice(Use &Choice);
  Value *createSelect(Value *Condition, Value *Then, Value *Else);
  Value *buildOffset(Instruction &I);
  bool mayBeDistance(Value *V);
  void rewrite(ICmpInst &Test);

  Function &F;
  const DataLayout &Layout;
  DominatorTree Dominators;
  SplitPointers &Result;
  bool MayLackPacket;
  IRBuilder<InstSimplifyFolder> B;
  DenseMap<Value *, Address> Addresses;
  DenseMap<Value *, Value *> Offsets, Extents;
  DenseSet<Value *> Given;
  /// Their offset is NullOffset if they are null, or were computed from null.
  DenseSet<Value *> Nullable;
  /// The choices among several objects. Each stands for a root, which is the
  /// same choice among their starts.
  DenseSet<Value *> Choosers, PacketChoices, DoubtfulChoices;
  DenseMap<Value *, Value *> Starts;
  DenseMap<Value *, SmallSetVector<Value *, 4>> ObjectsOf;
  /// Two choices that are made together, among the same roots, share a root.
  std::map<SmallVector<Value *>, Value *> Twins;
  bool Changed = true;
};
} // namespace

void Splitter::addPacket(const PacketBounds &Packet) {
  Result.PacketEnds[Packet.Start] = Packet.End;
  Result.Claims.Lengths.insert(Packet.Length);
  Extents[Packet.Start] = Offsets[Packet.End] = Packet.Length;
  for (Value *Bound : {Packet.Start, Packet.End})
    Addresses[Bound] = {Packet.Start, 1};
  Addresses[Packet.Length] = {};
  Given.insert_range(ArrayRef{Packet.Start, Packet.End, Packet.Length});
}

/// Null unless \p Root is the start of an object whose size is known.
Value *Splitter::getExtent(Value *Root) {
  auto [Place, IsNew] = Extents.try_emplace(Root);
  if (!IsNew || !Root->getType()->isPointerTy() ||
      Root->getType()->getPointerAddressSpace() ||
      isa<PHINode, SelectInst, GetElementPtrInst>(Root))
    return Place->second;
  const auto *Global = dyn_cast<GlobalVariable>(Root);
  if (Global &&
      (Global->isDeclaration() || Global->getSection().contains("maps")))
    return nullptr;
  if (std::optional<ObjectExtent> Room = getObjectExtent(Root, Layout);
      Room && !Room->Before)
    Place->second = B.getInt64(Room->After);
  return Place->second;
}

std::optional<Address> Splitter::find(Value *V) {
  if (isa<Instruction>(V)) {
    auto Found = Addresses.find(V);
    return Found == Addresses.end() ? std::nullopt
                                    : std::optional(Found->second);
  }
  Value *Pointer = V;
  if (V->getType()->isIntegerTy(64))
    match(V, m_PtrToInt(m_Value(Pointer)));
  if (!Pointer->getType()->isPointerTy())
    return Address();
  APInt Offset(64, 0);
  Value *Root =
      Pointer->stripAndAccumulateConstantOffsets(Layout, Offset, true);
  if (!getExtent(Root))
    return Address();
  Offsets[V] = B.getInt(Offset);
  return Address{Root, 1};
}

static bool isPlaceless(const Value *Pointer) {
  return isa<ConstantPointerNull, UndefValue>(Pointer);
}

static Instruction &getPlace(Use &U) {
  auto *Phi = dyn_cast<PHINode>(U.getUser());
  return Phi ? *Phi->getIncomingBlock(U)->getTerminator()
             : *cast<Instruction>(U.getUser());
}

/// Whether a branch from \p From to \p To shows that \p Pointer is not null.
static bool showsNotNull(const BasicBlock *From, const BasicBlock *To,
                         Value *Pointer) {
  const auto *Branch = dyn_cast<BranchInst>(From->getTerminator());
  return Branch && Branch->isConditional() &&
         count(successors(From), To) == 1 &&
         isImpliedCondition(Branch->getCondition(), CmpInst::ICMP_NE, Pointer,
                            Constant::getNullValue(Pointer->getType()),
                            From->getDataLayout(),
                            To == Branch->getSuccessor(0)) == true;
}

/// LLVM's own search misses `!p || ...`.
bool Splitter::isTested(Value *Pointer, Instruction &At) const {
  if (isa<AllocaInst, GlobalVariable>(Pointer))
    return true;
  for (auto *Node = Dominators[At.getParent()]; Node; Node = Node->getIDom())
    if (BasicBlock *From = Node->getBlock()->getSinglePredecessor();
        From && showsNotNull(From, Node->getBlock(), Pointer))
      return true;
  return isKnownNonZero(Pointer, {Layout, &Dominators, nullptr, &At});
}

bool Splitter::mayBeNull(Use &Pointer) const {
  if (!Nullable.contains(Pointer))
    return isa<ConstantPointerNull>(Pointer);
  auto *Phi = dyn_cast<PHINode>(Pointer.getUser());
  return !isTested(Pointer, getPlace(Pointer)) &&
         !(Phi && showsNotNull(Phi->getIncomingBlock(Pointer), Phi->getParent(),
                               Pointer));
}

/// Whether \p V may lie just before its object, and be null as well.
bool Splitter::mayPassForNull(Value *V) const {
  const auto *Sum = dyn_cast<GetElementPtrInst>(V);
  return Sum && Nullable.contains(Sum) &&
         (mayPassForNull(Sum->getOperand(0)) ||
          (!Sum->hasNoUnsignedWrap() &&
           !all_of(Sum->indices(), [&](const Value *Index) {
             return isKnownNonNegative(Index, Layout);
           })));
}

std::optional<Address> Splitter::inferChoice(Instruction &I) {
  bool MayBeNull =
      any_of(getChoiceUses(I), [&](Use &Choice) { return mayBeNull(Choice); });
  std::optional<Address> Common;
  bool Differs = false;
  for (Value *Choice : getChoiceUses(I)) {
    std::optional<Address> Next =
        isPlaceless(Choice) ? std::nullopt : find(Choice);
    if ((Next && !Next->Root) || mayPassForNull(Choice))
      return Address();
    Differs |= Common && Next && !(*Common == *Next);
    Common = Common ? Common : Next;
  }
  if (!Common)
    return std::nullopt;
  // A root from an earlier round of a loop is not the one of this round.
  if (Choosers.contains(&I) || Differs ||
      !Dominators.dominates(Common->Root, &I) ||
      (MayBeNull && !isNeverNull(Common->Root, I)))
    Common = I.getType()->isPointerTy() ? inferRoot(I) : Address();
  if (Common->Root && MayBeNull && !DoubtfulChoices.contains(Common->Root))
    Changed |= Nullable.insert(&I).second;
  return Common;
}

/// For a choice among objects.
std::optional<Address> Splitter::inferRoot(Instruction &I) {
  SmallVector<Value *> Key = {I.getParent()};
  if (isa<SelectInst>(I))
    Key.push_back(I.getOperand(0));
  bool IsComplete = true, IsDoubtful = false, HasPacket = false,
       HasOther = false;
  for (Use &Choice : getChoiceUses(I)) {
    std::optional<Address> Where =
        isPlaceless(Choice) ? Address() : find(Choice);
    IsComplete &= Where.has_value();
    Value *Root = Where ? Where->Root : nullptr;
    Key.append({getPlace(Choice).getParent(), Root});
    if (Root) {
      (isInPacket(Root) ? HasPacket : HasOther) = true;
      IsDoubtful |= !isNeverNull(Root, getPlace(Choice));
    }
  }
  if (HasPacket && HasOther)
    return Address();
  Choosers.insert(&I);
  Value *Root = Addresses.lookup(&I).Root;
  if (!Root)
    Root = IsComplete ? Twins.try_emplace(Key, &I).first->second : &I;
  if (HasPacket)
    PacketChoices.insert(Root);
  if (IsDoubtful)
    DoubtfulChoices.insert(Root);
  return Address{Root, 1};
}

std::optional<Address> Splitter::infer(Instruction &I) {
  if (!I.getType()->isIntOrPtrTy())
    return Address();
  switch (I.getOpcode()) {
  case Instruction::PHI:
  case Instruction::Select:
    return inferChoice(I);
  case Instruction::IntToPtr:
    if (!I.getOperand(0)->getType()->isIntegerTy(64))
      return Address();
    [[fallthrough]];
  case Instruction::GetElementPtr:
  case Instruction::PtrToInt:
  case Instruction::Trunc:
  case Instruction::Freeze:
    if (mayBeNull(I.getOperandUse(0))) {
      // As a number, null is far from the object.
      if (!I.getType()->isPointerTy())
        return Address();
      Changed |= Nullable.insert(&I).second;
    }
    return find(I.getOperand(0));
  case Instruction::Xor:
    if (!match(I.getOperand(1), m_AllOnes()))
      return Address();
    break;
  case Instruction::Add:
  case Instruction::Sub:
    break;
  default:
    return Address();
  }
  std::optional<Address> Left = find(I.getOperand(0)),
                         Right = find(I.getOperand(1));
  if (!Left || !Right)
    return std::nullopt;
  if (I.getOpcode() == Instruction::Xor)
    return Address{Left->Root, -Left->Times};
  if (!Left->Times)
    Left->Root = Right->Times ? Right->Root : nullptr;
  else if (Right->Times && Left->Root != Right->Root)
    return Address();
  Left->Times +=
      I.getOpcode() == Instruction::Add ? Right->Times : -Right->Times;
  return Left;
}

Value *Splitter::getOffset(Value *V) {
  if (Value *Offset = Offsets.lookup(V))
    return Offset;
  if (isa<ConstantPointerNull>(V))
    return B.getInt64(NullOffset);
  return V->getType()->isPointerTy() ? B.getInt64(0) : V;
}

/// Where a root itself may be null, it is the root that tells.
Value *Splitter::getOffsetOfChoice(Use &Choice) {
  return isa<ConstantPointerNull>(Choice) &&
                 DoubtfulChoices.contains(Addresses[Choice.getUser()].Root)
             ? B.getInt64(0)
             : getOffset(Choice);
}

/// LLVM's folding of a `select` cannot cope with phis that are still empty.
Value *Splitter::createSelect(Value *Condition, Value *Then, Value *Else) {
  if (match(Condition, m_Zero()))
    return Else;
  return Then == Else ? Then
                      : B.Insert(SelectInst::Create(Condition, Then, Else));
}

Value *Splitter::buildOffset(Instruction &I) {
  B.SetInsertPoint(&I);
  Type *Ty = I.getType()->isPointerTy() ? B.getInt64Ty() : I.getType();
  if (isa<PHINode>(I))
    return B.CreatePHI(Ty, I.getNumOperands());
  if (isa<SelectInst>(I))
    return createSelect(I.getOperand(0), getOffsetOfChoice(I.getOperandUse(1)),
                        getOffsetOfChoice(I.getOperandUse(2)));
  Value *First = getOffset(I.getOperand(0));
  if (isa<GetElementPtrInst>(I)) {
    Value *Sum = B.CreateAdd(
        First, emitGEPOffset(&B, Layout, &I, /*NoAssumptions=*/true));
    if (!Nullable.contains(&I))
      return Sum;
    // A field of a null pointer must not seem to be in the object. A sum on the
    // way here may have that offset by chance.
    Value *Origin = &I, *Null = B.getInt64(NullOffset);
    while (isa<GetElementPtrInst>(Origin) && Nullable.contains(Origin))
      Origin = cast<Instruction>(Origin)->getOperand(0);
    return createSelect(B.CreateICmpEQ(getOffset(Origin), Null), Null, Sum);
  }
  if (auto *Operation = dyn_cast<BinaryOperator>(&I))
    return B.CreateBinOp(Operation->getOpcode(), First,
                         getOffset(I.getOperand(1)));
  return B.CreateZExtOrTrunc(First, Ty);
}

/// Whether an address without a known root may have been subtracted from \p V.
/// Its offset is then no small number.
bool Splitter::mayBeDistance(Value *V) {
  auto MayBeAddress = [&](Value *Term) {
    constexpr unsigned BitsOfLength = 40;
    return Term->getType()->isIntegerTy(64)
               ? ComputeMaxSignificantBits(Term, Layout) > BitsOfLength
               : !PointerKinds().getPossibleKinds(Term).empty();
  };
  SmallSetVector<PointerIntPair<Value *, 1, bool>, 8> Terms;
  Terms.insert({V, false});
  for (size_t Next = 0; Next != Terms.size(); ++Next) {
    auto [Term, IsSubtracted] = Terms[Next];
    unsigned Opcode =
        Term->getType()->isIntegerTy() ? Operator::getOpcode(Term) : 0;
    if (Value *Inverted; match(Term, m_Not(m_Value(Inverted)))) {
      Terms.insert({Inverted, !IsSubtracted});
    } else if (is_contained<unsigned>({Instruction::Add, Instruction::Sub,
                                       Instruction::PHI, Instruction::Select,
                                       Instruction::Trunc, Instruction::Freeze},
                                      Opcode)) {
      for (Use &U : drop_begin(cast<User>(Term)->operands(),
                               Opcode == Instruction::Select))
        Terms.insert({U, IsSubtracted !=
                             (Opcode == Instruction::Sub && U.getOperandNo())});
    } else if (IsSubtracted && !find(Term).value_or(Address()).Root &&
               MayBeAddress(Term)) {
      return true;
    }
  }
  return false;
}

void Splitter::rewrite(ICmpInst &Test) {
  Value *X = Test.getOperand(0), *Y = Test.getOperand(1);
  Address Left = find(X).value_or(Address());
  if (Left.Times != 1 ||
      Layout.getTypeSizeInBits(X->getType()) <
          (isInPacket(Left.Root) ? 32 : 64) ||
      !(find(Y) == Left ||
        (isa<ConstantPointerNull>(Y) && Test.isEquality() &&
         (Nullable.contains(X) || isNeverNull(Left.Root, Test)))))
    return;
  // Addresses are in the order of their signed offsets, but distances are not.
  if (Test.isUnsigned() && mayBeDistance(X) && mayBeDistance(Y))
    return;
  B.SetInsertPoint(&Test);
  Test.replaceAllUsesWith(B.CreateICmp(
      Test.isEquality() ? Test.getPredicate() : Test.getSignedPredicate(),
      getOffset(X), getOffset(Y)));
}

/// It starts with the hope that a choice stays in one object, and again
/// whenever a hope has failed.
void Splitter::inferAll(ArrayRef<Instruction *> Order) {
  while (std::exchange(Changed, false))
    for (Instruction *I : Order) {
      size_t Failures = Choosers.size() + DoubtfulChoices.size();
      std::optional<Address> New = Given.contains(I) ? std::nullopt : infer(*I);
      if (!New)
        continue;
      if (!New->Root || (I->getType()->isPointerTy() && New->Times != 1)) {
        New = getExtent(I) ? Address{I, 1} : Address();
        Given.insert(I);
      }
      bool IsLost = Given.contains(I) && Addresses.contains(I);
      Changed |= !(find(I) == New);
      Addresses[I] = *New;
      if (!IsLost && Failures == Choosers.size() + DoubtfulChoices.size())
        continue;
      for (Instruction *Other : Order)
        if (!Given.contains(Other))
          Addresses.erase(Other);
      Twins.clear();
      Nullable.clear();
      Changed = true;
      break;
    }
}

void Splitter::addObjects(Value *Root, SmallSetVector<Value *, 4> &Objects) {
  if (Objects.insert(Root) && Choosers.contains(Root))
    for (Value *Choice : getChoiceUses(*cast<Instruction>(Root)))
      if (std::optional<Address> Where = find(Choice); Where && Where->Root)
        addObjects(Where->Root, Objects);
}

/// Makes the start, the extent and any end of the root that \p I stands for.
/// They choose as \p I does, but as yet among nothing.
void Splitter::buildRoot(Instruction &I) {
  auto Make = [&](Type *Ty) -> Value * {
    Value *None = PoisonValue::get(Ty);
    if (isa<SelectInst>(I))
      return SelectInst::Create(I.getOperand(0), None, None, "",
                                I.getIterator());
    PHINode *Phi = PHINode::Create(Ty, I.getNumOperands(), "", I.getIterator());
    for (BasicBlock *From : cast<PHINode>(I).blocks())
      Phi->addIncoming(None, From);
    return Phi;
  };
  SmallSetVector<Value *, 4> &Objects = ObjectsOf[&I];
  addObjects(&I, Objects);
  Objects.remove_if([&](Value *Root) { return Choosers.contains(Root); });
  auto Sizes = map_to_vector(Objects, [&](Value *V) { return getExtent(V); });
  Extents[&I] = all_equal(Sizes) && isa<Constant>(Sizes[0])
                    ? Sizes[0]
                    : Make(B.getInt64Ty());
  // The program's own test for null should count for the root.
  bool IsStart =
      DoubtfulChoices.contains(&I) &&
      all_of(getChoiceUses(I), [&](Value *Choice) {
        return isPlaceless(Choice) ||
               (Choosers.contains(Choice) ? Starts.lookup(Choice) == Choice
                                          : find(Choice) == Address{Choice, 1});
      });
  Value *Start = Starts[&I] = IsStart ? &I : Make(I.getType());
  if (isInPacket(&I))
    Result.PacketEnds[Start] = Make(I.getType());
}

void Splitter::finishRoot(Instruction &I) {
  ArrayRef<Value *> Objects = ObjectsOf.at(&I).getArrayRef();
  // Null has no object, and no access gets past its offset. The verifier may
  // not see that, so it is lent one that is at hand.
  const auto *AtHand = find_if(Objects, [&](Value *Root) {
    return !DoubtfulChoices.contains(&I) && Dominators.dominates(Root, &I) &&
           isNeverNull(Root, I);
  });
  Value *Null = Constant::getNullValue(I.getType());
  for (Use &Choice : getChoiceUses(I)) {
    auto Set = [&](Value *Chooser, Value *V) {
      if (Chooser != &I && !isa<Constant>(Chooser))
        cast<User>(Chooser)->setOperand(Choice.getOperandNo(), V);
    };
    Value *Root = find(Choice).value_or(Address()).Root;
    if (!Root && AtHand != Objects.end())
      Root = *AtHand;
    Set(Starts[&I], Root ? getStart(Root) : Null);
    Set(Extents[&I], Root             ? getExtent(Root)
                     : isInPacket(&I) ? B.getInt64(0)
                                      : getExtent(Objects[0]));
    if (isInPacket(&I))
      Set(Result.PacketEnds.at(Starts[&I]),
          Root ? Result.PacketEnds.at(getStart(Root)) : Null);
  }
}

void Splitter::run() {
  SmallVector<Instruction *> Order;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
    append_range(Order, make_pointer_range(*BB));
  inferAll(Order);

  SmallVector<Instruction *> Derived;
  for (Instruction *I : Order)
    if (!Given.contains(I) && Addresses.contains(I)) {
      if (Addresses[I].Root == I)
        buildRoot(*I);
      Value *Offset = buildOffset(*I);
      Offsets[I] = Offset;
      if (I->getType()->isPointerTy())
        Result.Claims.Offsets[Offset] = getExtent(Addresses[I].Root);
      if (I->getType()->isPointerTy() && isa<PHINode>(I))
        Result.Claims.Cursors.insert(Offset);
      Derived.push_back(I);
    }
  for (Instruction *I : Derived) {
    if (auto *Phi = dyn_cast<PHINode>(I))
      for (auto [Choice, From] : zip(Phi->operands(), Phi->blocks()))
        cast<PHINode>(Offsets[I])->addIncoming(getOffsetOfChoice(Choice), From);
    if (Addresses[I].Root == I)
      finishRoot(*I);
  }

  for (Instruction *I : Order)
    if (auto *Test = dyn_cast<ICmpInst>(I))
      rewrite(*Test);
  for (Instruction *I : Derived)
    if (!Addresses[I].Times)
      I->replaceAllUsesWith(Offsets[I]);
  findAccesses(F, Result.Claims, [&](prove::Access &A) {
    Address Where = find(A.Pointer->get()).value_or(Address());
    A.Root = getStart(Where.Root);
    A.Offset = getOffset(A.Pointer->get());
    A.Extent = A.Root ? getExtent(Where.Root) : nullptr;
    A.IsInPacket = Result.PacketEnds.contains(A.Root);
    return A.Extent;
  });
}

SplitPointers bpf::splitPointers(Function &F,
                                 const std::optional<ProgramKind> &Kind) {
  SplitPointers Result;
  prove::dropPromises(F);
  unifyWholeLength(F);
  SmallVector<PacketBounds, 1> Packets;
  if (Kind)
    Packets = unifyPacketBounds(F, *Kind);
  storeOffsetsForPointers(F, Packets);
  Splitter Pointers(F, Result, Kind && mayLackPacket(Kind->Type));
  for (const PacketBounds &Packet : Packets)
    Pointers.addPacket(Packet);
  Pointers.run();
  return Result;
}
