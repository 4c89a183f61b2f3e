//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Copies, spills and branches, for LLVM's generic passes and for ours.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_MACHINE_BPFINSTRINFO_H
#define LLVM_LIB_TARGET_BPF_MACHINE_BPFINSTRINFO_H

#include "MCTargetDesc/Slot.h"
#include "Machine/BPFRegisterInfo.h"
#include "Machine/InstrFacts.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

#define GET_INSTRINFO_HEADER
#include "BPFGenInstrInfo.inc"

namespace llvm {
class BPFSubtarget;

/// A branch condition is the jump's opcode followed by its two operands.
class BPFInstrInfo final : public BPFGenInstrInfo {
public:
  BPFInstrInfo(const BPFSubtarget &STI, const BPFRegisterInfo &TRI);

  /// The shortest instruction that sets a whole register to \p Value, and the
  /// immediate that it takes.
  std::pair<unsigned, int64_t> getConstantMove(int64_t Value) const;

  void buildClearRegister(Register Reg, MachineBasicBlock &MBB,
                          MachineBasicBlock::iterator MI, DebugLoc &DL,
                          bool) const override;
  void copyPhysReg(MachineBasicBlock &MBB, MachineBasicBlock::iterator MI,
                   const DebugLoc &DL, Register DestReg, Register SrcReg,
                   bool KillSrc, bool RenamableDest,
                   bool RenamableSrc) const override;
  void storeRegToStackSlot(MachineBasicBlock &MBB,
                           MachineBasicBlock::iterator MI, Register SrcReg,
                           bool IsKill, int FI, const TargetRegisterClass *RC,
                           Register VReg,
                           MachineInstr::MIFlag Flags) const override;
  void loadRegFromStackSlot(MachineBasicBlock &MBB,
                            MachineBasicBlock::iterator MI, Register DestReg,
                            int FI, const TargetRegisterClass *RC,
                            Register VReg, unsigned SubReg,
                            MachineInstr::MIFlag Flags) const override;
  Register isLoadFromStackSlot(const MachineInstr &MI, int &FI) const override;
  Register isStoreToStackSlot(const MachineInstr &MI, int &FI) const override;
  Register isLoadFromStackSlotPostFE(const MachineInstr &MI,
                                     int &FI) const override;
  Register isStoreToStackSlotPostFE(const MachineInstr &MI,
                                    int &FI) const override;

  /// A constant that is flagged NoMerge is cheaper to reload than to build.
  bool isReMaterializableImpl(const MachineInstr &MI) const override {
    return !MI.getFlag(MachineInstr::NoMerge) &&
           BPFGenInstrInfo::isReMaterializableImpl(MI);
  }

  bool findCommutedOpIndices(const MachineInstr &MI, unsigned &First,
                             unsigned &Second) const override;
  bool shouldSink(const MachineInstr &MI) const override;
  unsigned getInstSizeInBytes(const MachineInstr &MI) const override;

  bool analyzeBranch(MachineBasicBlock &MBB, MachineBasicBlock *&TBB,
                     MachineBasicBlock *&FBB,
                     SmallVectorImpl<MachineOperand> &Cond,
                     bool AllowModify = false) const override;
  unsigned removeBranch(MachineBasicBlock &MBB,
                        int *BytesRemoved = nullptr) const override;
  unsigned insertBranch(MachineBasicBlock &MBB, MachineBasicBlock *TBB,
                        MachineBasicBlock *FBB, ArrayRef<MachineOperand> Cond,
                        const DebugLoc &DL,
                        int *BytesAdded = nullptr) const override;
  bool
  reverseBranchCondition(SmallVectorImpl<MachineOperand> &Cond) const override;
  MachineBasicBlock *getBranchDestBlock(const MachineInstr &MI) const override;
  bool isBranchOffsetInRange(unsigned Opcode, int64_t Bytes) const override;
  void insertIndirectBranch(MachineBasicBlock &MBB, MachineBasicBlock &Target,
                            MachineBasicBlock &, const DebugLoc &DL, int64_t,
                            RegScavenger *) const override;

protected:
  std::optional<DestSourcePair>
  isCopyInstrImpl(const MachineInstr &MI) const override;

private:
  const BPFSubtarget &STI;
};

} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_MACHINE_BPFINSTRINFO_H
