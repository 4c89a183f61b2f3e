//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The check of the control flow, and the liveness of registers.
//
//===----------------------------------------------------------------------===//

#include "Verifier/Flow.h"
#include "Kernel/HelperSignatures.h"
#include "Kernel/Helpers.h"
#include "Kernel/Kfuncs.h"
#include "Verifier/Opcodes.h"
#include "llvm/ADT/BitVector.h"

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
  SmallVector<int64_t, 2> getSuccessors(unsigned At) const;
  bool checkReachability();
  void spreadPacketMoves();
  std::pair<unsigned, unsigned> getReadsAndWrites(unsigned At) const;
  void findLiveRegisters();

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

SmallVector<int64_t, 2> FlowAnalysis::getSuccessors(unsigned At) const {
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

  bool CallsBack = false, MovesPacket = false;
  if (Facts.Refers && Facts.Refers->Is == Reference::Kfunc) {
    StringRef Name = Facts.Refers->Name;
    KfuncTraits Traits = getKfuncTraits(Name, Kernel).value_or(KfuncTraits());
    Facts.IsConvergencePoint = Traits.has(KfuncTraits::IteratorNext);
    CallsBack = Name.starts_with("bpf_rbtree_add");
    MovesPacket = Traits.has(KfuncTraits::MovesPacket);
  } else if (!Facts.Refers && isHelperCall(I)) {
    const HelperPrototype *Helper = getPrototype(I.Imm, *Code.Kind, Kernel);
    MovesPacket = Helper && Helper->has(HelperPrototype::MovesPacket);
    CallsBack = getCallbackSignature(I.Imm).has_value();
    Facts.IsPrunePoint |= I.Imm == TimerSetCallback;
    if (I.Imm == TailCall)
      Found.HasTailCall[Function] = true;
  }
  if (MovesPacket)
    Found.MovesPacket[Function] = true;
  if (CallsBack && Kernel.has(Capability::RepeatedCallbacks))
    Facts.IsConvergencePoint = Facts.IsJumpPoint = true;
  Facts.IsPrunePoint |= Facts.IsConvergencePoint;
}

bool FlowAnalysis::checkFunction(unsigned Index) {
  const Subprogram &Function = Code.Functions[Index];
  if (Function.Begin >= Function.End)
    return refuse(0, "'" + Function.Name + "' has no instructions");
  for (unsigned At = Function.Begin; At < Function.End;
       At += 1 + isWideLoad(Code.Code[At])) {
    Starts.set(At);
    if (StringRef Why = findEncodingFault(Code.Code[At], Kernel); !Why.empty())
      return refuse(At, Why);
  }

  for (unsigned At = Function.Begin; At < Function.End; ++At) {
    if (!Starts[At])
      continue;
    Slot I = Code.Code[At];
    SmallVector<int64_t, 2> Successors = getSuccessors(At);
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
      append_range(Pending, getSuccessors(At));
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

std::pair<unsigned, unsigned>
FlowAnalysis::getReadsAndWrites(unsigned At) const {
  constexpr unsigned R0 = 1, Arguments = 0x3e, All = 0x7ff;
  Slot I = Code.Code[At];
  unsigned Dst = 1 << I.Dst, Src = 1 << I.Src;
  unsigned Operand = hasSourceRegister(I) ? Src : 0;
  switch (getClass(I)) {
  case OpClass::Ld:
    return {isWideLoad(I) ? 0 : All, isWideLoad(I) ? Dst : 0};
  case OpClass::Ldx:
    return {Src, Dst};
  case OpClass::St:
    return {Dst, 0};
  case OpClass::Stx:
    if (I.Imm == LoadAcquire)
      return {Src, Dst};
    return {Dst | Src | (I.Imm == AtomicCompareExchange ? R0 : 0), 0};
  case OpClass::Alu32:
  case OpClass::Alu64:
    if (getAluOp(I) == AluOp::End)
      return {Dst, Dst};
    return {getAluOp(I) == AluOp::Mov ? Operand : Dst | Operand, Dst};
  default:
    break;
  }
  switch (getJumpOp(I)) {
  case JumpOp::Exit:
    return {R0, 0};
  case JumpOp::Always:
  case JumpOp::MayGoto:
    return {hasSourceRegister(I) ? Dst : 0, 0};
  case JumpOp::Call:
    break;
  default:
    return {Dst | Operand, 0};
  }
  unsigned Count = NumArgumentRegisters;
  const Reference *Callee = Found.Slots[At].Refers;
  if (Callee && Callee->Is == Reference::Kfunc && Callee->Type) {
    const Types &Own = *Code.OwnTypes;
    Count =
        std::min<size_t>(Count, Own[Own[Callee->Type].Referent].Members.size());
  } else if (!Callee) {
    if (const HelperPrototype *Helper = getPrototype(I.Imm, *Code.Kind, Kernel))
      Count = count_if(Helper->Arguments, [](const HelperArgument &Argument) {
        return Argument.Takes != HelperArgument::Unused;
      });
  }
  return {((1 << Count) - 1) << 1, R0 | Arguments};
}

void FlowAnalysis::findLiveRegisters() {
  for (bool Changed = true; std::exchange(Changed, false);) {
    for (int At = Starts.find_last(); At >= 0; At = Starts.find_prev(At)) {
      unsigned After = 0;
      for (int64_t Next : getSuccessors(At))
        After |= Found.Slots[Next].LiveRegisters;
      auto [Reads, Writes] = getReadsAndWrites(At);
      uint16_t Live = Reads | (After & ~Writes);
      Changed |= std::exchange(Found.Slots[At].LiveRegisters, Live) != Live;
    }
  }
}

std::optional<Flow> FlowAnalysis::run() {
  size_t NumFunctions = Code.Functions.size();
  Found.Slots.resize(Code.Code.size());
  Found.Callees.resize(NumFunctions);
  Found.MovesPacket.resize(NumFunctions);
  Found.HasTailCall.resize(NumFunctions);
  Starts.resize(Code.Code.size());
  for (const auto &[At, Target] : Code.References)
    Found.Slots[At].Refers = &Target;

  for (unsigned Index = 0; Index < NumFunctions; ++Index)
    if (!checkFunction(Index))
      return std::nullopt;
  if (!checkReachability())
    return std::nullopt;
  spreadPacketMoves();
  if (Kernel.has(Capability::StaticLiveness))
    findLiveRegisters();
  return std::move(Found);
}

std::optional<Flow> model::analyzeFlow(const Program &Code,
                                       KernelVersion Kernel, Verdict &Result) {
  return FlowAnalysis(Code, Kernel, Result).run();
}
