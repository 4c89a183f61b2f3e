//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An access with a variable index belongs to the piece where its array starts.
//
//===----------------------------------------------------------------------===//

#include "Recover/Records.h"
#include "Kernel/Helpers.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include <map>

using namespace llvm;
using namespace llvm::bpf;

namespace {
class Record {
public:
  explicit Record(AllocaInst &Variable)
      : Variable(Variable), Layout(Variable.getDataLayout()) {}
  bool canSplit();
  void split(SmallVectorImpl<Use *> &Unchecked);

private:
  struct Place {
    Use *Pointer;
    int64_t Offset;
    /// 0 if it is not known here.
    int64_t Size;
  };
  bool visit(Value &Pointer, int64_t Offset);
  bool visitOpen(Use &Pointer);
  void splitFill(const Place &Filled);

  AllocaInst &Variable;
  const DataLayout &Layout;
  SmallVector<Place> Places, Fills;
  SmallVector<Instruction *> Markers;
  SmallVector<Use *> Open;
  /// By where they start. The last only marks the end.
  std::map<int64_t, AllocaInst *> Pieces;
};
} // namespace

bool Record::visitOpen(Use &Pointer) {
  User *I = Pointer.getUser();
  if (isa<GetElementPtrInst>(I))
    return all_of(I->uses(), [&](Use &U) { return visitOpen(U); });
  Open.push_back(&Pointer);
  // An array of pointers must stay in one piece.
  if (isa<LoadInst, StoreInst>(I) && getLoadStoreType(I)->isPointerTy())
    return false;
  return isa<LoadInst, MemIntrinsic>(I) ||
         (isa<StoreInst>(I) && Pointer.getOperandNo() == 1) ||
         (isa<CallBase>(I) && getHelperNumber(*cast<CallBase>(I)));
}

bool Record::visit(Value &Pointer, int64_t Offset) {
  return all_of(Pointer.uses(), [&](Use &U) {
    auto *I = cast<Instruction>(U.getUser());
    APInt More(64, 0);
    if (auto *Step = dyn_cast<GetElementPtrInst>(I);
        Step && Step->accumulateConstantOffset(Layout, More))
      return More.isSignedIntN(32) && visit(*I, Offset + More.getSExtValue());
    if (I->isLifetimeStartOrEnd()) {
      Markers.push_back(I);
      return true;
    }
    if (auto *Routine = dyn_cast<MemIntrinsic>(I);
        Routine && isa<ConstantInt>(Routine->getLength())) {
      const APInt &Size = cast<ConstantInt>(Routine->getLength())->getValue();
      (isa<MemSetInst>(I) ? Fills : Places)
          .push_back({&U, Offset, Size.getSExtValue()});
      return Size.isIntN(16);
    }
    if (!isa<LoadInst>(I) && !(isa<StoreInst>(I) && U.getOperandNo() == 1)) {
      Places.push_back({&U, Offset, 0});
      return visitOpen(U);
    }
    Type *Moved = getLoadStoreType(I);
    int64_t Size = Layout.getTypeStoreSize(Moved);
    Places.push_back({&U, Offset, Size});
    if (Moved->isPointerTy())
      Pieces[Offset] = Pieces[Offset + Size] = nullptr;
    return true;
  });
}

bool Record::canSplit() {
  if (!Variable.isStaticAlloca() || !visit(Variable, 0) || Pieces.empty() ||
      Open.empty())
    return false;
  int64_t Size = *Variable.getAllocationSize(Layout);
  // An access must stay as aligned as it says it is.
  if (!all_of(make_first_range(Pieces), [&](int64_t Start) {
        return Start == Size || isAligned(Variable.getAlign(), Start);
      }))
    return false;
  Pieces[0] = Pieces[Size] = nullptr;
  return Pieces.size() > 2 && Pieces.begin()->first == 0 &&
         Pieces.rbegin()->first == Size &&
         all_of(Fills,
                [&](const Place &P) {
                  return P.Offset >= 0 && P.Size >= 0 &&
                         P.Size <= Size - P.Offset;
                }) &&
         all_of(Places, [&](const Place &P) {
           return P.Offset >= 0 && P.Offset < Size &&
                  P.Offset + P.Size <= Pieces.upper_bound(P.Offset)->first;
         });
}

void Record::splitFill(const Place &Filled) {
  auto *Fill = cast<MemSetInst>(Filled.Pointer->getUser());
  IRBuilder<> B(Fill);
  for (int64_t At = Filled.Offset, End = At + Filled.Size; At < End;) {
    auto Next = Pieces.upper_bound(At);
    auto [Start, Piece] = *std::prev(Next);
    B.CreateMemSet(B.CreatePtrAdd(Piece, B.getInt64(At - Start)),
                   Fill->getValue(), std::min(End, Next->first) - At,
                   commonAlignment(Piece->getAlign(), At - Start),
                   Fill->isVolatile());
    At = Next->first;
  }
  Fill->eraseFromParent();
}

void Record::split(SmallVectorImpl<Use *> &Unchecked) {
  IRBuilder<> B(&Variable);
  for (auto Piece = Pieces.begin(); std::next(Piece) != Pieces.end(); ++Piece) {
    Piece->second = B.CreateAlloca(
        ArrayType::get(B.getInt8Ty(), std::next(Piece)->first - Piece->first));
    Piece->second->setAlignment(Variable.getAlign());
  }
  for (const Place &P : Places) {
    auto [Start, Piece] = *std::prev(Pieces.upper_bound(P.Offset));
    B.SetInsertPoint(cast<Instruction>(P.Pointer->getUser()));
    P.Pointer->set(B.CreatePtrAdd(Piece, B.getInt64(P.Offset - Start)));
  }
  for (const Place &P : Fills)
    splitFill(P);
  for (Instruction *Marker : Markers)
    Marker->eraseFromParent();
  append_range(Unchecked, Open);
}

SmallVector<Use *> bpf::splitRecords(Function &F) {
  SmallVector<AllocaInst *> Variables;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Variable = dyn_cast<AllocaInst>(&I))
      Variables.push_back(Variable);
  SmallVector<Use *> Unchecked;
  for (AllocaInst *Variable : Variables)
    if (Record R(*Variable); R.canSplit())
      R.split(Unchecked);
  return Unchecked;
}
