//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Turns machine instructions into the steps of an outline.
//
//===----------------------------------------------------------------------===//

#include "Walk/StepWriter.h"
#include "Analysis/ObjectExtent.h"
#include "CORE/Relocation.h"
#include "Kernel/Helpers.h"
#include "MCTargetDesc/Slot.h"
#include "MachinePasses/Liveness.h"
#include "MachinePasses/Utils.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace llvm::bpf;

static Place getPlace(const MachineOperand &MO) {
  return getRegNumber(MO.getReg());
}

static bool accessesFrame(const MachineInstr &MI) {
  return InstrFacts(MI).accessesMemory() && getBase(MI).getReg() == BPF::R10 &&
         getDisplacement(MI).isImm();
}

static Interval findObject(const MachineFrameInfo &Frame, int64_t Offset) {
  Interval Object = Interval::exactly(FramePointer + Offset);
  for (int FI : seq(Frame.getObjectIndexEnd()))
    if (!Frame.isDeadObjectIndex(FI) &&
        uint64_t(Offset - Frame.getObjectOffset(FI)) <
            uint64_t(Frame.getObjectSize(FI)))
      Object.Low = FramePointer + Frame.getObjectOffset(FI);
  return Object;
}

StepWriter::StepWriter(MachineFunction &MF, Outline &Result)
    : MF(MF), Result(Result) {
  // Numbers and the stack lie below the first global.
  Result.MapSizes.resize(2);
  for (const Argument &A : MF.getFunction().args())
    if (A.getType()->isPointerTy() && A.getArgNo() < NumArgumentRegisters)
      Result.PointerArguments.push_back(A.getArgNo() + 1);
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB) {
      if (!accessesFrame(MI) || !MI.mayLoad())
        continue;
      int64_t Offset = getDisplacement(MI).getImm();
      Place Next = NumRegisters + SlotPlaces.size();
      if (Offset % SlotSize == 0 && Next != MostPlaces &&
          SlotPlaces.try_emplace(Offset, Next).second)
        Result.Objects.push_back(findObject(MF.getFrameInfo(), Offset));
    }
}

uint64_t StepWriter::getAddress(const GlobalValue &Global) {
  auto [Entry, IsNew] =
      Addresses.try_emplace(&Global, Result.MapSizes.size() * FramePointer);
  if (IsNew)
    Result.MapSizes.push_back({unsigned(getMapPartSize(&Global, "key")),
                               unsigned(getMapPartSize(&Global, "value"))});
  return Entry->second;
}

Step &StepWriter::add(Step::Kind What, Place Target,
                      const MachineOperand &Source, unsigned Bits) {
  Step &S = add(What, Target);
  S.Bits = Bits;
  const auto *Global = Source.isGlobal()
                           ? dyn_cast<GlobalVariable>(Source.getGlobal())
                           : nullptr;
  if (Source.isReg())
    S.Source = getPlace(Source);
  else if (Source.isImm())
    S.Constant = Interval::exactly(Source.getImm() & maxUIntN(Bits));
  else if (Global && isRelocationGlobal(Global))
    S.Constant =
        Interval::exactly(readRelocation(*Global).value_or(Relocation{}).Value);
  else if (Global)
    S.Constant = Interval::exactly(getAddress(*Global) + Source.getOffset());
  return S;
}

/// The verifier reads .rodata. A loader may change it, but what the source says
/// is the best guess.
static Interval getLoaded(const MachineInstr &Load, const DataLayout &Layout) {
  unsigned Bits = InstrFacts(Load).accessBytes() * 8;
  if (InstrFacts(Load).isSignedLoad())
    return {};
  if (const auto *Pointer =
          dyn_cast_or_null<Constant>(getAccessedPointer(Load)))
    if (const auto *Number =
            dyn_cast_or_null<ConstantInt>(ConstantFoldLoadFromConstPtr(
                const_cast<Constant *>(Pointer),
                Type::getIntNTy(Pointer->getContext(), Bits),
                APInt(64, Load.memoperands().front()->getOffset()), Layout)))
      return Interval::exactly(Number->getZExtValue());
  return Interval::ofWidth(Bits);
}

void StepWriter::addAccess(const MachineInstr &MI) {
  const MachineOperand &Data = MI.getOperand(0);
  unsigned Bits = InstrFacts(MI).accessBytes() * 8;
  Place Slot = Nowhere;
  bool StartsSlot = false;
  if (accessesFrame(MI)) {
    int64_t Offset = getDisplacement(MI).getImm();
    (MI.mayLoad() ? add(Step::Load, Nowhere)
                  : add(Step::Store, Nowhere, Data, Bits))
        .Offset = Offset;
    Slot = SlotPlaces.lookup_or(Offset & -SlotSize, Nowhere);
    StartsSlot = Slot != Nowhere && Offset % SlotSize == 0;
  } else if (getBase(MI).getReg() != BPF::R11) {
    add(Step::Rely, getPlace(getBase(MI)));
    if (!MI.mayLoad() && getDisplacement(MI).isImm() &&
        Kinds.getKind(getAccessedPointer(MI)) == PointerKind::Stack)
      add(Step::Store, getPlace(getBase(MI)), Data, Bits).Offset =
          getDisplacement(MI).getImm();
  }
  if (Data.isReg() && Data.isDef()) {
    Step &Load = add(Step::Copy, getPlace(Data));
    Load.Source = StartsSlot ? Slot : Nowhere;
    Load.Constant = getLoaded(MI, MF.getDataLayout());
    Load.Bits = StartsSlot ? Bits : 64;
  } else if (StartsSlot) {
    add(Step::Copy, Slot, Data, Bits);
  } else if (Slot != Nowhere) {
    set(Slot, {});
  }
}

bool bpf::entersCallee(const MachineInstr &Call) {
  const MachineOperand &Callee = Call.getOperand(0);
  return Callee.isGlobal() && Callee.getGlobal()->hasLocalLinkage();
}

void StepWriter::addBuffers(const HelperPrototype &Helper) {
  Place Map = Nowhere;
  for (auto [Index, A] : enumerate(Helper.Arguments)) {
    Place Register = Index + 1;
    if (A.Takes == HelperArgument::Map) {
      Map = Register;
    } else if (A.Takes == HelperArgument::MapKey) {
      add(Step::LendKey, Register).Source = Map;
    } else if (A.Takes == HelperArgument::MapValue) {
      add(Step::LendValue, Register).Source = Map;
    } else if (A.Takes == HelperArgument::Memory) {
      Step &S = add(A.Flags & HelperArgument::Reads ? Step::Lend : Step::Fill,
                    Register);
      S.Source = A.Size ? Nowhere : Register + 1;
      S.Constant = Interval::exactly(A.Size);
    }
  }
}

void StepWriter::addCall(const MachineInstr &Call) {
  const MachineOperand &Callee = Call.getOperand(0);
  const auto *Helper = Callee.isImm() ? getPrototype(Callee.getImm()) : nullptr;
  if (Helper)
    addBuffers(*Helper);
  for (const MachineOperand &Argument : Call.implicit_operands())
    if (Argument.isReg() && Argument.isUse()) {
      add(Step::Pass, getPlace(Argument));
      if (entersCallee(Call))
        add(Step::Rely, getPlace(Argument));
    }
  Place LastSize = Nowhere;
  if (Helper)
    for (SizeArgument Size : getSizeArguments(Callee.getImm()))
      LastSize = add(Step::Rely, Size.Index + 1).Target;

  const auto *F =
      Callee.isGlobal() ? dyn_cast<Function>(Callee.getGlobal()) : nullptr;
  if (Helper ? Helper->Result.Gives > HelperResult::Nothing
             : F && F->getReturnType()->isPointerTy())
    add(Step::Point, 0).Constant.Low = Helper && !Helper->Result.MayBeNull;
  else if (LastSize != Nowhere &&
           Helper->has(HelperPrototype::ResultBoundedBySize))
    add(Step::Count, 0).Source = LastSize;
  else
    set(0, {});
}

void StepWriter::addExit() {
  // The kinds of program whose result must be in a range.
  static constexpr StringLiteral Checked[] = {"cgroup",    "sockops",  "lsm",
                                              "iter",      "fentry",   "fexit",
                                              "sk_lookup", "netfilter"};
  const Function &F = MF.getFunction();
  StringRef Section = F.getSection().ltrim('?');
  if (!F.getReturnType()->isVoidTy() &&
      (F.hasLocalLinkage() || any_of(Checked, [&](StringRef Prefix) {
         return Section.starts_with(Prefix);
       })))
    add(Step::Rely, 0);
}

void StepWriter::add(const MachineInstr &MI) {
  InstrFacts Facts(MI);
  unsigned Bits = Facts.is32() ? 32 : 64;
  if (MI.isCall())
    return addCall(MI);
  if (MI.isReturn())
    return addExit();
  if (Facts.accessesMemory() && !Facts.isAtomic())
    return addAccess(MI);
  if (Facts.isComparison()) {
    add(Step::Compare, getPlace(MI.getOperand(0)), MI.getOperand(1), Bits)
        .Cond = Facts.condition();
  } else if (MI.getOpcode() == BPF::FRAME_ADDRESS) {
    set(getPlace(MI.getOperand(0)),
        Interval::exactly(FramePointer + getDisplacement(MI).getImm()));
  } else if (Facts.is(AluOp::Mov) || MI.isMoveImmediate()) {
    add(Step::Copy, getPlace(MI.getOperand(0)), MI.getOperand(1), Bits);
  } else if (Facts.isAlu() && !Facts.variant() &&
             MI.getNumExplicitOperands() == 3) {
    add(Step::Compute, getPlace(MI.getOperand(0)), MI.getOperand(2), Bits).Op =
        Facts.aluOp();
  } else {
    for (const MachineOperand &Def : MI.all_defs())
      if (toRegSet(Def.getReg()))
        set(getPlace(Def), {});
  }
}
