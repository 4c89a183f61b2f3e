//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the verifier knows of registers and stack slots on one path.
//
//===----------------------------------------------------------------------===//

#include "Walk/Knowledge.h"
#include "Kernel/Limits.h"

using namespace llvm;
using namespace llvm::bpf;

Knowledge::Knowledge(const Outline &Function)
    : Function(Function), Places(NumRegisters + Function.Objects.size()),
      Memos(Function.Steps.size()) {}

void Knowledge::reset() {
  fill(Places, Known());
  for (Place Argument : Function.PointerArguments)
    Places[Argument] = Known::pointer({});
  Shape = {};
  Needed = Read = 0;
}

void Knowledge::copy(const Step &S) {
  if (S.Source == Nowhere) {
    Places[S.Target] = {S.Constant};
    return;
  }
  Known &Source = Places[S.Source];
  if (!Interval::ofWidth(S.Bits).contains(Source.Bounds)) {
    Places[S.Target] = {
        Source.Bounds.getSpan()
            ? Interval::ofWidth(S.Bits)
            : Interval::exactly(Source.Bounds.Low & maxUIntN(S.Bits)),
        Source.Origins};
    return;
  }
  if (!Source.Family)
    Source.Family = ++Families;
  Places[S.Target] = Source;
}

static int16_t addOffset(int16_t Offset, int64_t More) {
  return std::clamp<int64_t>(int64_t(Offset) + int32_t(More), -INT16_MAX,
                             INT16_MAX);
}

void Knowledge::compute(const Step &S, Memo &Last) {
  Known &Target = Places[S.Target];
  Known Source = getSource(S);
  if (S.Op == AluOp::Add && S.Bits == 64 &&
      Target.isPointer() != Source.isPointer()) {
    if (Source.isPointer())
      std::swap(Target, Source);
    Needed |= Source.Origins;
    Target.Family = 0;
    Target.LeastOffset = addOffset(Target.LeastOffset, Source.Bounds.Low);
    Target.MostOffset = addOffset(Target.MostOffset, Source.Bounds.High);
    return;
  }
  if (Operands Given(Target.Bounds, Source.Bounds); Last.Given != Given) {
    Last.Given = Given;
    Last.Result = bpf::compute(S.Op, S.Bits == 32, Given);
  }
  Target = {Last.Result, Target.Origins | Source.Origins};
}

void Knowledge::pass(const Known &Argument) {
  // A number may be anything, but a pointer must be of the same kind.
  if (!Argument.isPointer() && (Argument.Bounds.High < FramePointer / 2 ||
                                Argument.Bounds.isUnbounded()))
    return;
  Needed |= Argument.Origins;
  if (Argument.Bounds.High < FramePointer)
    for (auto [Slot, Object] : enumerate(Function.Objects))
      if (Object.contains(Argument.Bounds))
        Places[NumRegisters + Slot] = {};
}

void Knowledge::lend(const Step &S) {
  Interval Address = Places[S.Target].Bounds, Size = getSource(S).Bounds;
  if (Address.getSpan() || Address.Low >= FramePointer)
    return;
  int64_t Offset = Address.Low - FramePointer,
          Bytes = std::min(Size.High, FramePointer);
  if (S.What == Step::LendKey || S.What == Step::LendValue) {
    uint64_t Map = Size.High / FramePointer;
    Bytes =
        Map < Function.MapSizes.size()
            ? std::max(Function.MapSizes[Map][S.What == Step::LendValue], 1U)
            : 1;
  }
  if (S.What != Step::Fill)
    Read |= StackShape::getSlots(Offset, Bytes) & ~Shape.Written;
  Shape.scrub(Offset, Bytes);
}

void Knowledge::store(const Step &S) {
  Interval Base = S.Target == Nowhere ? Interval::exactly(FramePointer)
                                      : Places[S.Target].Bounds;
  if (!Base.getSpan())
    Shape.store(Base.Low - FramePointer + S.Offset, S.Bits / 8,
                !getSource(S).Bounds.High);
}

void Knowledge::run(const Stretch &Run) {
  for (unsigned Index : seq(Run.FirstStep, Run.EndStep))
    switch (const Step &S = Function.Steps[Index]; S.What) {
    case Step::Copy:
      copy(S);
      break;
    case Step::Point:
      Places[S.Target] = Known::pointer(S.Constant);
      break;
    case Step::Count:
      Places[S.Target] = {{uint64_t(-MaxError), Places[S.Source].Bounds.High}};
      break;
    case Step::Compute:
      compute(S, Memos[Index]);
      break;
    case Step::Pass:
      pass(Places[S.Target]);
      break;
    case Step::Rely:
    case Step::Compare:
      Needed |= Places[S.Target].Origins;
      break;
    case Step::Load:
      Read |= StackShape::getSlots(S.Offset, 1) & ~Shape.Written;
      break;
    case Step::Store:
      store(S);
      break;
    default:
      lend(S);
    }
}

const Knowledge::Outcomes &Knowledge::predict(unsigned Test) {
  const Step &S = Function.Steps[Test];
  Memo &Last = Memos[Test];
  Known Source = getSource(S);
  if (Operands Given(Places[S.Target].Bounds, Source.Bounds);
      Last.Given != Given) {
    Last.Given = Given;
    for (bool Holds : {false, true})
      Last.Predicted[Holds] = assume(S.Cond, S.Bits == 32, Holds, Given);
  }
  if (!Last.Predicted[false] || !Last.Predicted[true])
    Needed |= Places[S.Target].Origins | Source.Origins;
  return Last.Predicted;
}

/// A pointer into the packet looks like any number of 32 bits, plus an offset.
/// Those with the same variable part have the same span.
void Knowledge::checkPacket(const Step &S, bool Holds) {
  const Interval End = Interval::ofWidth(32);
  bool IsEndFirst = Places[S.Target].Bounds == End;
  const Known &Past = Places[IsEndFirst ? S.Source : S.Target];
  if (!(Places[IsEndFirst ? S.Target : S.Source].Bounds == End) ||
      Past.Bounds.getSpan() < End.High)
    return;
  Needed |= Past.Origins;
  bool IsGreater = S.Cond == Condition::UGT || S.Cond == Condition::UGE;
  if ((IsGreater == Holds) != IsEndFirst)
    return;
  for (Known &Pointer : Places)
    if (Pointer.Bounds.getSpan() == Past.Bounds.getSpan())
      Pointer.Checked = std::max<uint16_t>(Pointer.Checked, Past.Bounds.Low);
}

void Knowledge::learn(unsigned Test, bool Holds) {
  const Step &S = Function.Steps[Test];
  const Operands &Narrowed = *Memos[Test].Predicted[Holds];
  if (S.Source != Nowhere && S.Bits == 64)
    checkPacket(S, Holds);
  PlaceSet Origins = Places[S.Target].Origins;
  if (S.Source != Nowhere)
    Origins |= Places[S.Source].Origins;
  auto Narrow = [&](Known &Compared, Interval Bounds) {
    if (Compared.Bounds == Bounds)
      return;
    for (Known &Copy : Compared.Family ? MutableArrayRef(Places) : Compared)
      if (Copy.Family == Compared.Family) {
        Copy.Bounds = Bounds;
        Copy.Origins |= Origins;
      }
  };
  Narrow(Places[S.Target], Narrowed.first);
  if (S.Source != Nowhere)
    Narrow(Places[S.Source], Narrowed.second);
}
