//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What instructions and calls read and write of the stack.
//
//===----------------------------------------------------------------------===//

#include "Verifier/StackLiveness.h"
#include "Kernel/HelperSignatures.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

/// The halves that the bytes from \p Begin to before \p End touch, or with
/// \p MustFill, that they fill.
static HalfSlots getHalves(int64_t Begin, int64_t End, bool MustFill) {
  auto Count = [](int64_t Offset, bool RoundsUp) {
    uint64_t Depth = std::clamp<int64_t>(-Offset, 0, MaxStackSize);
    return RoundsUp ? divideCeil(Depth, HalfSlot) : Depth / HalfSlot;
  };
  HalfSlots Whole = ~HalfSlots();
  return Whole << Count(End, MustFill) & ~(Whole << Count(Begin, !MustFill));
}

void StackLiveness::addUse(Uses &Found, const StackPointer &Address,
                           Reach How) {
  if (!Address || How.Size == 0u ||
      (How.IsWrite && !Address.IsVague && Address.NumOffsets != 1))
    return;
  Use Made = {Address.Frames, How.IsWrite && !Address.IsVague, {}};
  if (!Address.NumOffsets)
    Made.Parts.set();
  for (int64_t Offset : Address.getOffsets())
    Made.Parts |= getHalves(Offset, Offset + How.Size.value_or(MaxStackSize),
                            Made.IsWrite);
  Found.push_back(Made);
}

StackLiveness::Reach
StackLiveness::getHelperReach(unsigned At, const HelperPrototype &Helper,
                              unsigned Index) const {
  HelperArgument Wanted = Helper.Arguments[Index];
  ArrayRef<Constant> Passed = Constants.at(At);
  bool IsWrite =
      Wanted.has(HelperArgument::Writes) && !Wanted.has(HelperArgument::Reads);
  switch (Wanted.Takes) {
  case HelperArgument::Unused:
  case HelperArgument::StackPointer:
    return {0};
  case HelperArgument::Dynptr:
    return {2 * SlotSize, IsWrite};
  case HelperArgument::Memory:
    if (Wanted.Size)
      return {Wanted.Size, IsWrite};
    if (std::optional<uint32_t> Size = Passed[Index + 1].getNumber())
      return {*Size, IsWrite};
    return IsWrite ? Reach{0} : Reach();
  case HelperArgument::MapKey:
  case HelperArgument::MapValue:
    break;
  default:
    return {};
  }

  auto SizeIn = [&](const MapDefinition &Map) {
    // A size that the loader supplies is walked as the least.
    return std::max<uint32_t>(
        Wanted.Takes == HelperArgument::MapKey ? Map.KeySize : Map.ValueSize,
        IsWrite ? 0 : sizeof(uint32_t));
  };
  for (auto [Argument, Map] : zip(Helper.Arguments, Passed))
    if (Argument.Takes == HelperArgument::Map && Map.Is == Constant::Map)
      return {SizeIn(Code.Maps[Map.Index]), IsWrite};
  // It may be any map that the program uses, or one inside that.
  uint32_t Largest = 0;
  for (const auto &[User, Target] : Code.References)
    if (Target.Is == Reference::Map || Target.Is == Reference::MapValue)
      Largest =
          std::max({Largest, SizeIn(Code.Maps[Target.Index]),
                    SizeIn(Code.Maps[Code.Maps[Target.Index].Inner.value_or(
                        Target.Index)])});
  return {IsWrite ? 0 : Largest};
}

StackLiveness::Reach StackLiveness::getKfuncReach(unsigned At,
                                                  unsigned Index) const {
  const Reference &Callee = *Facts.Slots[At].Refers;
  uint32_t Type = Callee.KernelType ? Callee.KernelType : Callee.Type;
  if (!Type)
    return {};
  const Types &Table = Callee.KernelType ? *Code.KernelTypes : *Code.OwnTypes;
  ArrayRef<Types::Member> Parameters = Table[Table[Type].Referent].Members;
  if (Index >= Parameters.size() ||
      !Table.stripped(Parameters[Index].Type).isPointer())
    return {0};
  uint32_t Pointee = Table.stripped(Parameters[Index].Type).Referent;
  // These are either made here, or are never taken for dead.
  StringRef Name = Table.stripped(Pointee).Name;
  if (Name.starts_with("bpf_dynptr") || Name.starts_with("bpf_iter_"))
    return {0};
  if (Index + 1 == std::min<size_t>(Parameters.size(), NumArgumentRegisters))
    return {Table.getSize(Pointee)};
  // Only the kernel's names tell whether the next argument is a size.
  if (!Callee.KernelType)
    return {};
  if (StringRef Next = Parameters[Index + 1].Name;
      Next.ends_with("__sz") || Next.ends_with("__szk"))
    return {Constants.at(At)[Index + 1].getNumber()};
  return {Table.getSize(Pointee)};
}

StackLiveness::Uses StackLiveness::getUses(unsigned At,
                                           const StackPointers &Known) const {
  Slot I = Code.Code[At];
  Uses Found;
  if (isLoad(I) || isStore(I))
    addUse(Found, Known.Registers[isLoad(I) ? I.Src : I.Dst].plus(I.Off),
           {getAccessSize(I), isStore(I) && !isUpdate(I)});
  if (!isJump(I, JumpOp::Call))
    return Found;
  const Reference *Callee = Facts.Slots[At].Refers;
  for (unsigned Index = 0; Index < NumArgumentRegisters; ++Index) {
    const StackPointer &Passed = Known.Registers[Index + 1];
    if (!Passed)
      continue;
    if (Callee && Callee->Is == Reference::Kfunc)
      addUse(Found, Passed, getKfuncReach(At, Index));
    else if (const HelperPrototype *Helper =
                 Callee ? nullptr : getPrototype(I.Imm, *Code.Kind, Kernel))
      addUse(Found, Passed, getHelperReach(At, *Helper, Index));
  }
  return Found;
}

/// Analyzes the function that the call in slot \p At runs, and adds what it
/// reads of its callers' frames to \p Found. Returns null if that is nothing,
/// or is taken to be everything.
const StackLiveness::Activation *
StackLiveness::enter(unsigned At, const StackPointers &Known,
                     ArrayRef<const SpilledPointers *> Callers, Uses &Found) {
  StackPointers Entry;
  std::optional<unsigned> Function;
  if (const Reference *Callee = Facts.Slots[At].Refers) {
    if (Callee->Is != Reference::Function)
      return nullptr;
    Function = Callee->Index;
    std::copy_n(&Known.Registers[1], NumArgumentRegisters, &Entry.Registers[1]);
  } else if (auto Signature = getCallbackSignature(Code.Code[At].Imm)) {
    Constant Passed = Constants.at(At)[Signature->Callback];
    if (Passed.Is == Constant::Function)
      Function = Passed.Index;
    Entry.Registers[Signature->ContextParameter + 1] =
        Known.Registers[Signature->Context + 1];
  }
  if (none_of(Entry.Registers, [](const StackPointer &P) { return bool(P); }))
    return nullptr;
  static_assert(MaxCallFrames <= 8, "a set of frames is a byte");
  if (!Function || SlotsLeft < 0 || Callers.size() + 1 >= MaxCallFrames) {
    Found.push_back({UINT8_MAX, false, ~HalfSlots()});
    return nullptr;
  }

  for (StackPointer &P : Entry.Registers)
    P.Frames <<= 1;
  SmallVector<const SpilledPointers *, MaxCallFrames> Chain = {&Known.Spills};
  append_range(Chain, Callers);
  const Activation &Callee = analyze(*Function, Entry, Chain);
  for (auto [Up, Live] : enumerate(drop_begin(Callee.Live)))
    if (!Live.empty())
      Found.push_back({uint8_t(1 << Up), false, Live.front()});
  return &Callee;
}

const StackLiveness::Activation &
StackLiveness::analyze(unsigned Function, StackPointers Entry,
                       ArrayRef<const SpilledPointers *> Callers) {
  const Subprogram &F = Code.Functions[Function];
  SlotsLeft -= F.End - F.Begin;
  std::vector<Uses> Used(F.End - F.Begin);
  MapVector<unsigned, StackPointers> AtCalls;
  Entry.Registers[FramePointer] = {1, false, 1};
  Paths.goForward(F, Entry, [&](unsigned At, StackPointers &Known) {
    const SlotFacts &Here = Facts.Slots[At];
    Used[At - F.Begin] = getUses(At, Known);
    bool IsCall = isJump(Code.Code[At], JumpOp::Call) && Here.Refers &&
                  Here.Refers->Is == Reference::Function;
    if (IsCall || Here.CallsBack) {
      AtCalls[At] = Known;
      // It may overwrite what is spilled here.
      if (!(IsCall && Code.Functions[Here.Refers->Index].IsGlobal) &&
          any_of(ArrayRef(Known.Registers).slice(1, NumArgumentRegisters),
                 [](const StackPointer &P) { return P.Frames & 1; }))
        Known.Spills.store({1}, {});
    }
    Known.step(Code.Code[At], Callers);
  });

  Activation &Result = All.emplace_back();
  for (const auto &[At, Known] : AtCalls)
    Result.Callees[At] = enter(At, Known, Callers, Used[At - F.Begin]);
  unsigned FramesRead = 0;
  for (const Uses &Here : Used)
    for (const Use &U : Here)
      FramesRead |= U.IsWrite ? 0 : U.Frames;

  Result.Live.resize(Callers.size() + 1);
  for (unsigned Up = 0; Up <= Callers.size(); ++Up)
    if (FramesRead >> Up & 1)
      Result.Live[Up] =
          Paths.goBackward<HalfSlots>(F, [&](unsigned At, HalfSlots &Live) {
            HalfSlots Read;
            for (const Use &U : Used[At - F.Begin]) {
              if (!(U.Frames >> Up & 1))
                continue;
              if (U.IsWrite)
                Live &= ~U.Parts;
              else
                Read |= U.Parts;
            }
            Live |= Read;
          });
  return Result;
}

SmallVector<HalfSlots, MaxCallFrames> StackLiveness::getLive(const State &Now) {
  SmallVector<HalfSlots, MaxCallFrames> Found(Now.Frames.size());
  const Activation *Next = nullptr;
  for (auto [Depth, F] : enumerate(Now.Frames)) {
    if (!Next && !Roots[F.Function])
      Roots[F.Function] = &analyze(F.Function, {}, {});
    const Activation &Here = Next ? *Next : *Roots[F.Function];
    unsigned At = Now.At;
    if (&F != &Now.top()) {
      At = Now.Frames[Depth + 1].CallSite;
      Next = Here.Callees.lookup(At);
      // The callee then answers for the rest of the call.
      At += Next && !Facts.Slots[At].CallsBack;
    }
    for (auto [Up, Live] : enumerate(Here.Live))
      if (!Live.empty())
        Found[Depth - Up] |= Live[At - Code.Functions[F.Function].Begin];
  }
  return Found;
}
