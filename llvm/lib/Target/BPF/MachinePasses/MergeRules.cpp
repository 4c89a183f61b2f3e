//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// When one instruction may stand for two.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/MergeRules.h"
#include "Analysis/PointerKind.h"
#include "Kernel/CallSites.h"
#include "Kernel/ProgramTypes.h"
#include "MachinePasses/Liveness.h"
#include "MachinePasses/Utils.h"
#include "Transforms/Arenas.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::bpf;

static Specialization getSpecialization(const MachineOperand &Callee) {
  if (Callee.isImm())
    return getHelperSpecialization(Callee.getImm());
  if (!Callee.isGlobal())
    return Specialization::NeedsSameArguments;
  // A loader looks in the kernel for whatever the program does not define.
  return Callee.getGlobal()->isDeclarationForLinker()
             ? getKfuncSpecialization(Callee.getGlobal()->getName())
             : Specialization::None;
}

CallAgreement bpf::getNeededAgreement(const MachineInstr &Call) {
  switch (getSpecialization(Call.getOperand(0))) {
  case Specialization::None:
    return CallAgreement::Nothing;
  case Specialization::FasterForOneMap:
    return CallAgreement::FirstArgument;
  default:
    return CallAgreement::AllArguments;
  }
}

/// A node that is put in a list or tree becomes another kind of pointer, and
/// only a load may serve both.
static bool insertsNodes(const Module &M) {
  return any_of(M, [](const Function &F) {
    return F.getName().starts_with("bpf_list_push_") ||
           F.getName().starts_with("bpf_rbtree_add");
  });
}

bool bpf::canShareAccess(const MachineInstr &A, const MachineInstr &B,
                         PointerKinds &Kinds) {
  if (getBase(A).isFI() || getBase(A).getReg() == BPF::R10)
    return true;
  const Value *Address = getAccessedPointer(A);
  return Kinds.canShareAccess(Address, getAccessedPointer(B)) &&
         !(A.mayStore() &&
           Kinds.getPossibleKinds(Address).contains(PointerKind::Kernel) &&
           insertsNodes(*A.getMF()->getFunction().getParent()));
}

/// Against speculation, the kernel gives a sum with a pointer one mask, which
/// must suit every path.
static bool mayGetMask(const MachineInstr &MI) {
  return is_contained({BPF::ADD_rr, BPF::SUB_rr}, MI.getOpcode()) &&
         mayBeUnprivileged(MI.getMF()->getFunction().getSection());
}

bool bpf::isUnmergeable(const MachineInstr &MI) {
  return mayGetMask(MI) || MI.isInlineAsm() || MI.isPosition() || MI.isPHI() ||
         MI.getFlag(MachineInstr::NoMerge);
}

bool bpf::areInterchangeable(const MachineOperand &A, const MachineOperand &B) {
  auto IsGeneral = [](const MachineOperand &MO) {
    return isVirtual(MO) && MO.getParent()->getMF()->getRegInfo().getRegClass(
                                MO.getReg()) == &BPF::GPRRegClass;
  };
  if (isVirtual(A))
    return IsGeneral(A) && IsGeneral(B) && A.isDef() == B.isDef();
  // Metadata tells where assembly stood in the source.
  return A.isMetadata() ? B.isMetadata() : A.isIdenticalTo(B);
}

hash_code bpf::hashOperation(const MachineInstr &MI) {
  hash_code Hash = hash_value(MI.getOpcode());
  for (const MachineOperand &MO : MI.operands())
    if (!isVirtual(MO) && !MO.isMetadata())
      Hash = hash_combine(Hash, MO);
  return Hash;
}

bool bpf::holdTheSame(Register A, Register B, const MachineRegisterInfo &MRI) {
  if (A == B || !A.isVirtual() || !B.isVirtual())
    return A == B;
  const MachineInstr *First = MRI.getVRegDef(A), *Second = MRI.getVRegDef(B);
  return First && Second && buildsConstant(*First) &&
         First->isIdenticalTo(*Second, MachineInstr::IgnoreVRegDefs);
}

/// Assembly may do anything with its operands, so they must be the same. With
/// a label or a directive, it may also count on being there twice.
static bool isSameAssembly(const MachineInstr &A, const MachineInstr &B) {
  return A.getOpcode() == TargetOpcode::INLINEASM &&
         StringRef(A.getOperand(0).getSymbolName()).find_first_of(":.") ==
             StringRef::npos &&
         all_of_zip(A.operands(), B.operands(), [&](auto &MO, auto &Twin) {
           return !MO.isReg() || MO.isDef() ||
                  (isVirtual(MO) && holdTheSame(MO.getReg(), Twin.getReg(),
                                                A.getMF()->getRegInfo()));
         });
}

static bool agreeOnArguments(const MachineInstr &A, const MachineInstr &B) {
  CallAgreement Needed = getNeededAgreement(A);
  if (Needed == CallAgreement::Nothing)
    return true;
  CallArguments First(A), Second(B);
  size_t Count =
      Needed == CallAgreement::FirstArgument ? 1 : First.Copies.size();
  return all_of(seq(Count), [&](size_t Index) {
    const MachineInstr *Copy = First.Copies[Index],
                       *Twin = Second.Copies[Index];
    return Copy && Twin ? holdTheSame(Copy->getOperand(1).getReg(),
                                      Twin->getOperand(1).getReg(),
                                      A.getMF()->getRegInfo())
                        : !(getReads(A) & toRegSet(getRegister(Index + 1)));
  });
}

bool bpf::canStandFor(const MachineInstr &A, const MachineInstr &B,
                      PointerKinds &Kinds) {
  if (A.getFlag(MachineInstr::NoMerge) || B.getFlag(MachineInstr::NoMerge))
    return false;
  if (A.isInlineAsm())
    return isSameAssembly(A, B);
  if (isUnmergeable(A))
    return false;
  if (!A.isCall())
    return !InstrFacts(A).accessesMemory() || canShareAccess(A, B, Kinds);
  return !isVirtual(A.getOperand(0)) && agreeOnArguments(A, B);
}

bool bpf::forbidsMerging(const MachineFunction &MF) {
  // The kernel narrows, in place, arithmetic that ever sees an arena pointer.
  // A hidden function may get one from another file.
  const Function &F = MF.getFunction();
  return hasArenaCasts(*F.getParent()) ||
         (F.hasHiddenVisibility() && any_of(F.args(),
                                            [](const Argument &A) {
                                              return A.getType()->isPointerTy();
                                            })) ||
         any_of(MF, [](const MachineBasicBlock &MBB) {
           return any_of(MBB, [](const MachineInstr &MI) {
             return MI.getOpcode() == BPF::ADDR_SPACE_CAST;
           });
         });
}

void bpf::absorb(MachineInstr &Kept, const MachineInstr &Twin) {
  if (Kept.getDebugLoc() != Twin.getDebugLoc())
    Kept.setDebugLoc(
        DebugLoc::getMergedLocation(Kept.getDebugLoc(), Twin.getDebugLoc()));
  // The first memory operand still tells the kind of both.
  if (Kept.mayLoadOrStore() && !Kept.isCall())
    Kept.cloneMergedMemRefs(*Kept.getMF(), {&Kept, &Twin});
  Kept.setFlags(Kept.getFlags() & Twin.getFlags());
}
