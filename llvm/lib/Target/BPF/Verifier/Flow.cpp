//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The check of the control flow, its prune points and its loops.
//
//===----------------------------------------------------------------------===//

#include "Verifier/Flow.h"
#include "Kernel/HelperSignatures.h"
#include "Kernel/Helpers.h"
#include "Kernel/Kfuncs.h"
#include "Verifier/Graph.h"
#include "Verifier/Opcodes.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SCCIterator.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

namespace {

class FlowAnalysis {
public:
  FlowAnalysis(const Program &Code, KernelVersion Kernel, Verdict &Result)
      : Code(Code), Kernel(Kernel), Result(Result) {}

  std::optional<Flow> run();

private:
  bool refuse(unsigned At, const Twine &Reason);
  bool checkFunction(unsigned Index);
  void noteCall(unsigned At, unsigned Function);
  void markJoin(unsigned At);
  void noteFastcall(unsigned At, unsigned Function);
  bool checkReachability();
  void spreadPacketMoves();
  void findComponents();

  const Program &Code;
  const KernelVersion Kernel;
  Verdict &Result;
  Flow Found;
  /// The slots at which an instruction starts.
  BitVector Starts;
};

} // namespace

bool FlowAnalysis::refuse(unsigned At, const Twine &Reason) {
  Result.Is = Verdict::Rejected;
  Result.Kind = Fault::Malformed;
  Result.At = At;
  Result.Reason = Reason.str();
  return false;
}

void FlowAnalysis::markJoin(unsigned At) {
  if (At < Found.Slots.size())
    Found.Slots[At].IsPrunePoint = Found.Slots[At].IsJumpPoint = true;
}

SmallVector<int64_t, 2> model::getSuccessors(const Program &Code, unsigned At) {
  Slot I = Code.Code[At];
  if (!isJump(I) || getJumpOp(I) == JumpOp::Call)
    return {At + 1 + isWideLoad(I)};
  if (getJumpOp(I) == JumpOp::Exit)
    return {};
  if (getJumpOp(I) != JumpOp::Always)
    return {At + 1, getJumpTarget(I, At)};
  if (!hasSourceRegister(I))
    return {getJumpTarget(I, At)};

  // An indirect jump may use any table of its function.
  SmallVector<int64_t, 2> Targets;
  unsigned Function = Code.getFunctionAt(At);
  for (const auto &[User, Table] : Code.References)
    if (Table.Is == Reference::JumpTable &&
        Code.getFunctionAt(User) == Function)
      append_range(Targets, Table.Targets);
  return Targets;
}

/// The spills lie in the reverse order of the fills, right before the call.
void FlowAnalysis::noteFastcall(unsigned At, unsigned Function) {
  constexpr uint8_t WideStore = 0x7b, WideFill = 0x79;
  const Subprogram &F = Code.Functions[Function];
  for (unsigned Away = 1; At >= F.Begin + Away && At + Away < F.End; ++Away) {
    Slot Spill = Code.Code[At - Away], Fill = Code.Code[At + Away];
    if (Spill.Opcode != WideStore || Fill.Opcode != WideFill ||
        Spill.Dst != FramePointer || Fill.Src != FramePointer ||
        Spill.Src != Fill.Dst || Spill.Src >= FirstSavedRegister ||
        Spill.Off != Fill.Off || Spill.Off > -int(SlotSize))
      return;
    Found.Slots[At - Away].SavesForFastcall = true;
    Found.Slots[At + Away].SavesForFastcall = true;
    std::optional<unsigned> &Depth = Found.DepthWithoutFastcalls[Function];
    Depth =
        std::min<unsigned>(Depth.value_or(MaxStackSize), -Spill.Off - SlotSize);
  }
}

void FlowAnalysis::noteCall(unsigned At, unsigned Function) {
  Slot I = Code.Code[At];
  SlotFacts &Facts = Found.Slots[At];
  markJoin(At + 1 + isWideLoad(I));
  if (Facts.Refers && Facts.Refers->Is == Reference::Function) {
    Facts.IsPrunePoint = true;
    markJoin(Code.Functions[Facts.Refers->Index].Begin);
    Found.Callees[Function].push_back({At, Facts.Refers->Index});
    return;
  }

  bool CallsBack = false, MovesPacket = false, IsFast = false;
  if (Facts.Refers && Facts.Refers->Is == Reference::Kfunc) {
    StringRef Name = Facts.Refers->Name;
    KfuncTraits Traits = getKfuncTraits(Name, Kernel).value_or(KfuncTraits());
    Facts.IsConvergencePoint = Traits.has(KfuncTraits::IteratorNext);
    CallsBack = Name.starts_with("bpf_rbtree_add");
    MovesPacket = Traits.has(KfuncTraits::MovesPacket);
    IsFast = Traits.has(KfuncTraits::Fastcall);
  } else if (!Facts.Refers && isHelperCall(I)) {
    const HelperPrototype *Helper = getPrototype(I.Imm, *Code.Kind, Kernel);
    MovesPacket = Helper && Helper->has(HelperPrototype::MovesPacket);
    IsFast = Helper && Helper->has(HelperPrototype::Fastcall);
    CallsBack = getCallbackSignature(I.Imm).has_value();
    Facts.IsPrunePoint |= I.Imm == TimerSetCallback;
    if (I.Imm == TailCall)
      Found.HasTailCall[Function] = true;
  }
  if (IsFast)
    noteFastcall(At, Function);
  if (MovesPacket)
    Found.MovesPacket[Function] = true;
  if (CallsBack && Kernel.has(Capability::RepeatedCallbacks))
    Facts.CallsBack = Facts.IsConvergencePoint = Facts.IsJumpPoint = true;
  Facts.IsPrunePoint |= Facts.IsConvergencePoint;
}

/// Whether \p I loads or stores a whole slot through r11.
static bool accessesStackArgument(Slot I) {
  if (getMode(I) != AccessMode::Mem || getAccessSize(I) != 8)
    return false;
  if (getClass(I) == OpClass::Ldx)
    return I.Src == NumRegisters;
  return (getClass(I) == OpClass::St || getClass(I) == OpClass::Stx) &&
         I.Dst == NumRegisters;
}

bool FlowAnalysis::checkFunction(unsigned Index) {
  const Subprogram &Function = Code.Functions[Index];
  if (Function.Begin >= Function.End)
    return refuse(0, "'" + Function.Name + "' has no instructions");
  for (unsigned At = Function.Begin; At < Function.End;
       At += 1 + isWideLoad(Code.Code[At])) {
    Starts.set(At);
    if (accessesStackArgument(Code.Code[At])) {
      if (!Kernel.has(Capability::StackArguments))
        return refuse(At, "arguments on the stack need a newer kernel");
      refuse(At, "arguments on the stack are not modelled");
      Result.Is = Verdict::Unknown;
      return false;
    }
    if (StringRef Why = findEncodingFault(Code.Code[At], Kernel); !Why.empty())
      return refuse(At, Why);
    // Even in code that the walk does not reach.
    if (const Reference *Target = Found.Slots[At].Refers;
        Target && Target->Is == Reference::Function &&
        isWideLoad(Code.Code[At]) && !Kernel.has(Capability::Callbacks))
      return refuse(At,
                    "callbacks need Linux " +
                        KernelVersion::firstWith(Capability::Callbacks).str());
  }

  for (unsigned At = Function.Begin; At < Function.End; ++At) {
    if (!Starts[At])
      continue;
    Slot I = Code.Code[At];
    SmallVector<int64_t, 2> Successors = getSuccessors(Code, At);
    for (int64_t Next : Successors) {
      if (Next < Function.Begin || Next >= Function.End)
        return refuse(At, "control leaves '" + Function.Name +
                              "' without a return");
      if (!Starts[Next])
        return refuse(At, "the jump is into the middle of an instruction");
    }
    SlotFacts &Facts = Found.Slots[At];
    if (isJump(I, JumpOp::Call) ||
        (Facts.Refers && Facts.Refers->Is == Reference::Function)) {
      noteCall(At, Index);
    } else if (isJump(I, JumpOp::Always)) {
      for (int64_t Next : Successors)
        markJoin(Next);
      if (!Kernel.has(Capability::FewerPrunePoints))
        markJoin(At + 1);
    } else if (Successors.size() == 2) {
      Facts.IsPrunePoint = true;
      Facts.IsConvergencePoint = getJumpOp(I) == JumpOp::MayGoto;
      markJoin(Successors[1]);
    }
  }
  return true;
}

bool FlowAnalysis::checkReachability() {
  BitVector Unreached = Starts;
  SmallVector<int64_t> Pending;
  for (const Subprogram &Function : Code.Functions)
    Pending.push_back(Function.Begin);
  while (!Pending.empty()) {
    unsigned At = Pending.pop_back_val();
    if (Unreached[At])
      append_range(Pending, getSuccessors(Code, At));
    Unreached.reset(At);
  }
  return Unreached.none() ||
         refuse(Unreached.find_first(), "no jump leads to this instruction");
}

void FlowAnalysis::spreadPacketMoves() {
  for (bool Changed = true; std::exchange(Changed, false);)
    for (auto [Caller, Calls] : enumerate(Found.Callees))
      for (auto [At, Callee] : Calls)
        if (Found.MovesPacket[Callee] && !Found.MovesPacket[Caller])
          Found.MovesPacket[Caller] = Changed = true;
}

void FlowAnalysis::findComponents() {
  if (none_of(Found.Slots,
              [](const SlotFacts &S) { return S.IsConvergencePoint; }))
    return;
  std::vector<Node> Graph(Code.Code.size());
  for (unsigned At : Starts.set_bits()) {
    for (int64_t Next : getSuccessors(Code, At))
      Graph[At].Successors.push_back(&Graph[Next]);
    if (Found.Slots[At].CallsBack)
      Graph[At].Successors.push_back(&Graph[At]);
  }
  unsigned Count = 0;
  for (const Subprogram &F : Code.Functions)
    for (auto Part = scc_begin<const Node *>(&Graph[F.Begin]); !Part.isAtEnd();
         ++Part) {
      if (!Part.hasCycle())
        continue;
      ++Count;
      for (const Node *N : *Part)
        Found.Slots[N - Graph.data()].Component = Count;
    }
}

std::optional<Flow> FlowAnalysis::run() {
  size_t NumFunctions = Code.Functions.size();
  Found.Slots.resize(Code.Code.size());
  Found.Callees.resize(NumFunctions);
  Found.MovesPacket.resize(NumFunctions);
  Found.HasTailCall.resize(NumFunctions);
  Found.DepthWithoutFastcalls.resize(NumFunctions);
  Starts.resize(Code.Code.size());
  for (const auto &[At, Target] : Code.References)
    Found.Slots[At].Refers = &Target;

  for (unsigned Index = 0; Index < NumFunctions; ++Index)
    if (!checkFunction(Index))
      return std::nullopt;
  if (!checkReachability())
    return std::nullopt;
  spreadPacketMoves();
  if (Kernel.has(Capability::LoopsByComponent))
    findComponents();
  return std::move(Found);
}

std::optional<Flow> model::analyzeFlow(const Program &Code,
                                       KernelVersion Kernel, Verdict &Result) {
  return FlowAnalysis(Code, Kernel, Result).run();
}
