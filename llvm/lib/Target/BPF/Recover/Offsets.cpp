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
#include "Kernel/Helpers.h"
#include "Recover/Accesses.h"
#include "Recover/Packet.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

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
  Splitter(Function &F, SplitPointers &Result)
      : F(F), Layout(F.getDataLayout()), Dominators(F), Result(Result),
        B(F.getContext(), InstSimplifyFolder(Layout)) {}

  void addPacket(const PacketBounds &Packet);
  void run();

private:
  Value *getExtent(Value *Root);
  bool isNeverNull(Value *Root, Instruction &At) const {
    return isa<AllocaInst, GlobalVariable>(Root) ||
           Result.PacketEnds.contains(Root) ||
           isKnownNonZero(Root, {Layout, &Dominators, nullptr, &At});
  }
  /// Nothing for a value that has not been reached yet.
  std::optional<Address> find(Value *V);
  std::optional<Address> inferChoice(Instruction &I);
  std::optional<Address> infer(Instruction &I);
  Value *getOffset(Value *V);
  Value *buildOffset(Instruction &I);
  void rewrite(ICmpInst &Test);

  Function &F;
  const DataLayout &Layout;
  DominatorTree Dominators;
  SplitPointers &Result;
  IRBuilder<InstSimplifyFolder> B;
  DenseMap<Value *, Address> Addresses;
  DenseMap<Value *, Value *> Offsets, Extents;
  DenseSet<Value *> Given, Nullable;
  bool Changed = true;
};
} // namespace

void Splitter::addPacket(const PacketBounds &Packet) {
  Result.PacketEnds[Packet.Start] = Packet.End;
  Result.Claims.Lengths.insert(Packet.Length);
  Extents[Packet.Start] = Offsets[Packet.End] = Packet.Length;
  Addresses[Packet.Start] = Addresses[Packet.End] = {Packet.Start, 1};
  Addresses[Packet.Length] = {};
  Given.insert_range(ArrayRef{Packet.Start, Packet.End, Packet.Length});
}

/// Null unless \p Root is the start of an object whose size is known.
Value *Splitter::getExtent(Value *Root) {
  auto [Place, IsNew] = Extents.try_emplace(Root);
  if (!IsNew || !Root->getType()->isPointerTy() ||
      Root->getType()->getPointerAddressSpace())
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
  if (!V->getType()->isPointerTy())
    return Address();
  APInt Offset(64, 0);
  Value *Root = V->stripAndAccumulateConstantOffsets(Layout, Offset, true);
  if (!getExtent(Root))
    return Address();
  Offsets[V] = B.getInt(Offset);
  return Address{Root, 1};
}

std::optional<Address> Splitter::inferChoice(Instruction &I) {
  std::optional<Address> Common;
  bool MayBeNull = false;
  for (Value *Choice : drop_begin(I.operand_values(), isa<SelectInst>(I))) {
    MayBeNull |= isa<ConstantPointerNull>(Choice);
    if (isa<ConstantPointerNull, UndefValue>(Choice))
      continue;
    std::optional<Address> Next = find(Choice);
    if (Common && Next && !(*Common == *Next))
      return Address();
    Common = Common ? Common : Next;
  }
  if (Common && Common->Root && MayBeNull && !isNeverNull(Common->Root, I))
    return Address();
  if (MayBeNull || any_of(I.operand_values(),
                          [&](Value *V) { return Nullable.contains(V); }))
    Changed |= Nullable.insert(&I).second;
  return Common;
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
    if (isa<FreezeInst>(I) && Nullable.contains(I.getOperand(0)))
      Changed |= Nullable.insert(&I).second;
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

Value *Splitter::buildOffset(Instruction &I) {
  B.SetInsertPoint(&I);
  Type *Ty = I.getType()->isPointerTy() ? B.getInt64Ty() : I.getType();
  if (isa<PHINode>(I))
    return B.CreatePHI(Ty, I.getNumOperands());
  Value *First = getOffset(I.getOperand(isa<SelectInst>(I)));
  if (isa<SelectInst>(I))
    return B.CreateSelect(I.getOperand(0), First, getOffset(I.getOperand(2)));
  if (isa<GetElementPtrInst>(I))
    return B.CreateAdd(First,
                       emitGEPOffset(&B, Layout, &I, /*NoAssumptions=*/true));
  if (auto *Operation = dyn_cast<BinaryOperator>(&I))
    return B.CreateBinOp(Operation->getOpcode(), First,
                         getOffset(I.getOperand(1)));
  return B.CreateZExtOrTrunc(First, Ty);
}

void Splitter::rewrite(ICmpInst &Test) {
  Value *X = Test.getOperand(0), *Y = Test.getOperand(1);
  Address Left = find(X).value_or(Address());
  if (Left.Times != 1 ||
      Layout.getTypeSizeInBits(X->getType()) <
          (Result.PacketEnds.contains(Left.Root) ? 32 : 64) ||
      !(find(Y) == Left || (isa<ConstantPointerNull>(Y) && Test.isEquality() &&
                            Nullable.contains(X))))
    return;
  B.SetInsertPoint(&Test);
  Test.replaceAllUsesWith(B.CreateICmp(
      Test.isEquality() ? Test.getPredicate() : Test.getSignedPredicate(),
      getOffset(X), getOffset(Y)));
}

void Splitter::run() {
  SmallVector<Instruction *> Order;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
    append_range(Order, make_pointer_range(*BB));
  // A value that has had two answers is a root of its own from then on.
  while (std::exchange(Changed, false))
    for (Instruction *I : Order) {
      std::optional<Address> New = Given.contains(I) ? std::nullopt : infer(*I);
      if (!New)
        continue;
      if (!New->Root || (I->getType()->isPointerTy() && New->Times != 1)) {
        New = !isa<GetElementPtrInst>(I) && getExtent(I) ? Address{I, 1}
                                                         : Address();
        Given.insert(I);
      }
      Changed |= !(find(I) == New);
      Addresses[I] = *New;
    }

  SmallVector<Instruction *> Derived;
  for (Instruction *I : Order)
    if (!Given.contains(I) && Addresses.contains(I)) {
      Value *Offset = buildOffset(*I);
      Offsets[I] = Offset;
      if (I->getType()->isPointerTy())
        Result.Claims.Offsets[Offset] = getExtent(Addresses[I].Root);
      Derived.push_back(I);
    }
  for (Instruction *I : Derived)
    if (auto *Phi = dyn_cast<PHINode>(I))
      for (auto [Choice, From] : zip(Phi->operand_values(), Phi->blocks()))
        cast<PHINode>(Offsets[I])->addIncoming(getOffset(Choice), From);

  for (Instruction *I : Order)
    if (auto *Test = dyn_cast<ICmpInst>(I))
      rewrite(*Test);
  for (Instruction *I : Derived)
    if (!Addresses[I].Times)
      I->replaceAllUsesWith(Offsets[I]);
  findAccesses(F, Result.Claims, [&](prove::Access &A) {
    Address Where = find(A.Pointer->get()).value_or(Address());
    A.Root = Where.Root;
    A.Offset = getOffset(A.Pointer->get());
    A.Extent = A.Root ? getExtent(A.Root) : nullptr;
    A.IsInPacket = Result.PacketEnds.contains(A.Root);
    return A.Extent;
  });
}

SplitPointers bpf::splitPointers(Function &F,
                                 const std::optional<ProgramKind> &Kind) {
  SplitPointers Result;
  unifyWholeLength(F);
  Splitter Pointers(F, Result);
  if (Kind)
    for (const PacketBounds &Packet : unifyPacketBounds(F, *Kind))
      Pointers.addPacket(Packet);
  Pointers.run();
  return Result;
}
