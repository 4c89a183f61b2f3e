//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Stores a constant without putting it in a register first. Every kernel has
// the instruction, but older ones refuse it on the context and forget the value
// on the stack, so before v4 it is used only where neither matters.
//
// Runs on SSA form.
//
//===----------------------------------------------------------------------===//

#include "Analysis/PointerKind.h"
#include "Kernel/Capabilities.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/StackReaders.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-immediate-stores"
ALWAYS_ENABLED_STATISTIC(NumStores, "Stores given an immediate");

static void storeImmediate(MachineInstr &Store, unsigned Bytes, int64_t Value) {
  noteRewrite(NumStores, Store);
  assert((Bytes < SlotSize || isInt<32>(Value)) && "the value is too wide");
  setOpcode(Store, getStoreOpcode(Bytes, true));
  Store.getOperand(0).ChangeToImmediate(SignExtend64<32>(Value));
}

/// Two stores are shorter than a 64-bit load and one.
static void storeHalves(MachineInstr &Store, int64_t Value) {
  MachineFunction &MF = *Store.getMF();
  MachineMemOperand *Whole = Store.memoperands().front();
  MachineInstr &First =
      *Store.getParent()->insert(Store, MF.CloneMachineInstr(&Store));
  bool IsLittle = MF.getDataLayout().isLittleEndian();
  for (auto [Half, Offset] : {std::pair(&First, 0), std::pair(&Store, 4)}) {
    storeImmediate(*Half, 4, (Offset == 0) == IsLittle ? Value : Value >> 32);
    getDisplacement(*Half).setImm(getDisplacement(*Half).getImm() + Offset);
    Half->setMemRefs(MF, MF.getMachineMemOperand(Whole, Offset, 4));
  }
}

/// The loader may widen a store to an unsigned field, which then writes all the
/// bits of \p Value. Clears the others, and returns whether an immediate can.
static bool extendWithZeros(MachineInstr &Store, int64_t &Value) {
  Value &= maskTrailingOnes<uint64_t>(8 * InstrFacts(Store).accessBytes());
  MachineOperand &Source = Store.getOperand(0);
  if (isInt<32>(Value) || InstrFacts(*getDefinition(Source)).is32())
    return isInt<32>(Value);
  MachineRegisterInfo &MRI = Store.getMF()->getRegInfo();
  Register Extended = MRI.cloneVirtualRegister(Source.getReg());
  buildBefore(Store, BPF::LD_imm64, Extended).addImm(Value);
  Source.setReg(Extended);
  return false;
}

/// The DAG combiner may forget the address of stores that it merges. Another
/// access through the same register tells its kind as well.
static const Value *findPointer(const MachineInstr &Store) {
  const MachineOperand &Base = getBase(Store);
  if (getAccessedPointer(Store) || !Base.isReg() || !Base.getReg().isVirtual())
    return getAccessedPointer(Store);
  for (const MachineOperand &Use :
       Store.getMF()->getRegInfo().use_nodbg_operands(Base.getReg()))
    if (const MachineInstr &Other = *Use.getParent();
        InstrFacts(Other).accessesMemory() && &Use == &getBase(Other) &&
        getAccessedPointer(Other))
      return getAccessedPointer(Other);
  return nullptr;
}

bool bpf::makeImmediateStores(MachineFunction &MF) {
  const BPFSubtarget &STI = getSubtarget(MF);
  if (STI.getFeatureString().contains("-storeimm"))
    return false;
  bool IsAlwaysSafe =
      STI.hasStoreImm() || kernelHas(Capability::TrackedImmediateStores);
  PointerKinds Kinds;
  StackReaders Readers(MF);
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB) {
      InstrFacts Facts(MI);
      if (!Facts.isRegisterStore())
        continue;
      const MachineInstr *Def = getDefinition(MI.getOperand(0));
      std::optional<int64_t> Value =
          Def ? getMovedConstant(*Def) : std::nullopt;
      if (!Value || (carriesRelocation(MI) && !extendWithZeros(MI, *Value)))
        continue;

      bool IsUnread = getBase(MI).isFI() && !Readers.mayReadBack(MI);
      if (Facts.accessBytes() == 8 && !isInt<32>(*Value)) {
        if (IsUnread && !MI.hasOrderedMemoryRef() &&
            MF.getRegInfo().hasOneNonDBGUse(MI.getOperand(0).getReg()))
          storeHalves(MI, *Value);
      } else if (IsAlwaysSafe || IsUnread ||
                 !Kinds.getPossibleKinds(findPointer(MI))
                      .overlaps({PointerKind::Context, PointerKind::Stack}) ||
                 isFromKernel(getAccessedPointer(MI))) {
        storeImmediate(MI, Facts.accessBytes(), *Value);
      }
    }
  return true;
}
