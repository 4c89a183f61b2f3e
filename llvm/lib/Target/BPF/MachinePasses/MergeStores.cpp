//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Rewrites the constant stores that fill one 8-byte stack slot as the fewest
// that have the same effect. Initialising a struct often clears a slot and then
// sets its fields, with other stores in between that stop the DAG combiner.
//
// Runs on SSA form, after stores have got their immediates.
//
//===----------------------------------------------------------------------===//

#include "Analysis/PointerKind.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/StackReaders.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/CodeGen/MachineFrameInfo.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-merge-stores"
ALWAYS_ENABLED_STATISTIC(NumSlots, "Slots filled with fewer stores");

namespace {
struct Piece {
  unsigned Offset, Bytes;
  int64_t Value;
};

/// What a run of stores leaves in a slot. The masks have a bit for each byte.
struct Filling {
  SmallVector<MachineInstr *, 4> Stores;
  /// Less than a whole slot in an object that is less aligned.
  unsigned Width = SlotSize;
  std::array<uint8_t, SlotSize> Bytes{};
  unsigned Constant = 0;
  /// Written later by some other store, so free to take any value.
  unsigned Overwritten = 0;

  void cover(unsigned Offset, unsigned Size, bool IsLittle,
             SmallVectorImpl<Piece> &Pieces) const;
  void rewrite() const;
};
} // namespace

static unsigned getByteMask(unsigned Offset, unsigned Size) {
  return maskTrailingOnes<unsigned>(Size) << Offset;
}

static unsigned getShift(unsigned Byte, unsigned Size, bool IsLittle) {
  return 8 * (IsLittle ? Byte : Size - 1 - Byte);
}

void Filling::cover(unsigned Offset, unsigned Size, bool IsLittle,
                    SmallVectorImpl<Piece> &Pieces) const {
  unsigned Mask = getByteMask(Offset, Size);
  if (!(Constant & Mask))
    return;
  uint64_t Value = 0;
  for (unsigned I = 0; I != Size; ++I)
    Value |= uint64_t(Bytes[Offset + I]) << getShift(I, Size, IsLittle);
  if (((Constant | Overwritten) & Mask) == Mask &&
      (Size < SlotSize || isInt<32>(Value)))
    return Pieces.push_back({Offset, Size, SignExtend64<32>(Value)});
  cover(Offset, Size / 2, IsLittle, Pieces);
  cover(Offset + Size / 2, Size / 2, IsLittle, Pieces);
}

void Filling::rewrite() const {
  MachineInstr &First = *Stores.front();
  MachineFunction &MF = *First.getMF();
  SmallVector<Piece, SlotSize> Pieces;
  cover(0, Width, MF.getDataLayout().isLittleEndian(), Pieces);
  if (Pieces.size() >= Stores.size())
    return;
  noteRewrite(NumSlots, First);
  assert(!(Constant & Overwritten) && "a byte is both kept and overwritten");
  int FI = getBase(First).getIndex();
  int64_t Start = getDisplacement(First).getImm() & -int64_t(Width);
  for (const Piece &P : Pieces)
    buildBefore(First, getStoreOpcode(P.Bytes, true))
        .addImm(P.Value)
        .addFrameIndex(FI)
        .addImm(Start + P.Offset)
        .addMemOperand(MF.getMachineMemOperand(
            MachinePointerInfo::getFixedStack(MF, FI, Start + P.Offset),
            MachineMemOperand::MOStore, P.Bytes, Align(P.Bytes)));
  for (MachineInstr *Store : Stores)
    Store->eraseFromParent();
}

bool bpf::mergeStores(MachineFunction &MF) {
  StackReaders Readers(MF);
  PointerKinds Kinds;
  bool IsLittle = MF.getDataLayout().isLittleEndian();
  SmallMapVector<std::pair<int, int64_t>, Filling, 8> Open;
  SmallVector<Filling, 0> Closed;
  auto CloseIf = [&](auto Predicate) {
    Open.remove_if([&](auto &Entry) {
      if (Predicate(Entry.first))
        Closed.push_back(Entry.second);
      return Predicate(Entry.first);
    });
  };
  auto Always = [](auto) { return true; };

  for (MachineBasicBlock &MBB : MF) {
    for (MachineInstr &MI : MBB) {
      InstrFacts Facts(MI);
      if (!Facts.accessesMemory() || !getBase(MI).isFI() ||
          MI.hasOrderedMemoryRef()) {
        if (MI.isCall() || MI.isInlineAsm() || MI.isLifetimeMarker() ||
            (MI.mayLoadOrStore() &&
             Kinds.getPossibleKinds(getAccessedPointer(MI))
                 .contains(PointerKind::Stack)))
          CloseIf(Always);
        continue;
      }
      int FI = getBase(MI).getIndex();
      int64_t Displacement = getDisplacement(MI).getImm();
      unsigned Width = std::min<uint64_t>(
          MF.getFrameInfo().getObjectAlign(FI).value(), SlotSize);
      unsigned Offset = Displacement % Width, Size = Facts.accessBytes();
      if (MI.mayLoad() || Offset % Size || Size > Width || Displacement < 0) {
        CloseIf([&](auto Key) { return Key.first == FI; });
        continue;
      }

      std::pair Key(FI, Displacement / Width);
      unsigned Mask = getByteMask(Offset, Size);
      if (!Facts.isImmediateStore() || Readers.mayReadBack(MI)) {
        if (auto *It = Open.find(Key); It != Open.end()) {
          It->second.Constant &= ~Mask;
          It->second.Overwritten |= Mask;
        }
        continue;
      }
      // The merged stores go first, so none may have to follow another store.
      if (Open.lookup(Key).Overwritten & Mask)
        CloseIf([&](auto Other) { return Other == Key; });
      Filling &S = Open[Key];
      S.Width = Width;
      S.Stores.push_back(&MI);
      S.Constant |= Mask;
      for (unsigned I = 0; I != Size; ++I)
        S.Bytes[Offset + I] =
            MI.getOperand(0).getImm() >> getShift(I, Size, IsLittle);
    }
    CloseIf(Always);
  }
  for (const Filling &S : Closed)
    S.rewrite();
  return true;
}
