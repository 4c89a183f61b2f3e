//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// IR writes a CO-RE value as a load from a relocation global. The load is a
// fiction: this pass replaces it with a move of the global, which emission
// turns into the number and its record. It then folds the move into its users
// wherever the loader can patch them. For accesses that is required: the
// verifier refuses a context pointer that was added to.
//
// Runs on SSA form, at every optimisation level.
//
//===----------------------------------------------------------------------===//

#include "Analysis/PointerKind.h"
#include "CORE/FieldPath.h"
#include "CORE/Relocation.h"
#include "Kernel/Contexts.h"
#include "MachinePasses/Passes.h"
#include "MachinePasses/Utils.h"
#include "Support/Rewrites.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-mi-simplify-patchable"
ALWAYS_ENABLED_STATISTIC(NumValues, "Loads of CO-RE values replaced");
ALWAYS_ENABLED_STATISTIC(NumAccesses, "Offsets folded into accesses");

namespace {
class PatchableSimplifier {
public:
  explicit PatchableSimplifier(MachineFunction &MF)
      : MF(MF), MRI(MF.getRegInfo()), Writer(*MF.getFunction().getParent()) {}
  bool run();

private:
  void rewriteLoad(MachineInstr &Load, const GlobalVariable &Global);
  void foldIntoUsers(Register Value, const GlobalVariable &Global,
                     const Relocation &Reloc);
  void foldIntoAccesses(MachineInstr &Add, const GlobalVariable &Global,
                        const Relocation &Reloc);
  void foldSum(MachineInstr &Access, MachineInstr &Add,
               const GlobalVariable &Global, const Relocation &Reloc);
  void fold(MachineInstr &Access, MachineInstr &Add,
            const GlobalVariable &Global);
  void clearUpperBits(MachineInstr &Store);
  SmallVector<MachineOperand *> getUses(Register Reg) const {
    return to_vector(make_pointer_range(MRI.use_nodbg_operands(Reg)));
  }

  MachineFunction &MF;
  MachineRegisterInfo &MRI;
  RelocationWriter Writer;
  PointerKinds Kinds;
  /// Real loads whose address is a relocated value itself, as when the base
  /// pointer is known to be null. Once that value is a 64-bit load of the
  /// global, they look like the fictitious ones.
  SmallPtrSet<const MachineInstr *, 8> SkipInsts;
};
} // namespace

/// The relocation global that \p MI appears to load from.
static const GlobalVariable *getLoadedGlobal(const MachineInstr &MI) {
  InstrFacts Facts(MI);
  if (!Facts.isPlainLoad() && !Facts.isSignedLoad())
    return nullptr;
  const MachineInstr *Address = getDefinition(getBase(MI));
  if (!Address || Address->getOpcode() != BPF::LD_imm64 ||
      !carriesRelocation(*Address))
    return nullptr;
  return cast<GlobalVariable>(Address->getOperand(1).getGlobal());
}

bool PatchableSimplifier::run() {
  bool Changed = foldCopies(MF);
  SmallVector<MachineInstr *> Loads;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      if (MI.mayLoad())
        Loads.push_back(&MI);
  for (MachineInstr *Load : Loads)
    if (!SkipInsts.contains(Load))
      if (const GlobalVariable *Global = getLoadedGlobal(*Load)) {
        rewriteLoad(*Load, *Global);
        Changed = true;
      }
  return Changed;
}

void PatchableSimplifier::rewriteLoad(MachineInstr &Load,
                                      const GlobalVariable &Global) {
  std::optional<Relocation> Reloc = readRelocation(Global);
  if (!Reloc)
    return; // Emission reports it.
  noteRewrite(NumValues, Load);
  Register Value = Load.getOperand(0).getReg();
  Register Address = getBase(Load).getReg();
  // A type id is as wide as it was asked for, which is what stock does.
  bool IsWide =
      Reloc->needsWideImmediate() ||
      (Reloc->isTypeId() && InstrFacts(Load).accessBytes() == SlotSize);
  buildBefore(Load, IsWide ? BPF::LD_imm64 : BPF::MOV_ri, Value)
      .addGlobalAddress(&Global);
  Load.eraseFromParent();
  eraseIfUnused(Address, MRI);

  // Only an enumerator, or the offset of an element before the pointer, can be
  // negative or wide.
  if (Reloc->Kind != BTF::ENUM_VALUE && isUInt<31>(Reloc->Value))
    for (MachineOperand *Use : getUses(Value))
      if (Use->getParent()->getOpcode() == BPF::ZEXT)
        replaceWithRegister(*Use->getParent(), Value);
  if (!IsWide)
    foldIntoUsers(Value, Global, *Reloc);
  for (const MachineInstr &User : MRI.use_nodbg_instructions(Value))
    if (User.mayLoad())
      SkipInsts.insert(&User);
  eraseIfUnused(Value, MRI);
}

void PatchableSimplifier::foldIntoUsers(Register Value,
                                        const GlobalVariable &Global,
                                        const Relocation &Reloc) {
  for (MachineOperand *Use : getUses(Value)) {
    MachineInstr &MI = *Use->getParent();
    InstrFacts Facts(MI);
    // A patched count of 32 or more would be refused in a 32-bit shift, even
    // where it is never reached.
    bool IsShift =
        !Facts.is32() &&
        (Facts.is(AluOp::Lsh) || Facts.is(AluOp::Rsh) || Facts.is(AluOp::Arsh));
    bool IsCount =
        IsShift && Use->getOperandNo() == 2 && isUInt<6>(Reloc.Value);
    bool IsOperand =
        Facts.isAlu() && (MI.isCommutable() ||
                          (Facts.is(AluOp::Sub) && Use->getOperandNo() == 2));
    if ((!IsCount && !IsOperand) || Facts.hasImmediate())
      continue;
    if (Use->getOperandNo() == 1)
      Use->setReg(MI.getOperand(2).getReg());
    MI.getOperand(2).ChangeToGA(&Global, 0);
    setOpcode(MI, getAluOpcode(Facts.aluOp(), Facts.is32(), true));

    if (MI.getOpcode() == BPF::ADD_ri && Reloc.Kind == BTF::FIELD_BYTE_OFFSET &&
        isInt<16>(static_cast<int64_t>(Reloc.Value)))
      foldIntoAccesses(MI, Global, Reloc);
  }
}

void PatchableSimplifier::fold(MachineInstr &Access, MachineInstr &Add,
                               const GlobalVariable &Global) {
  noteRewrite(NumAccesses, Access);
  getBase(Access).setReg(Add.getOperand(1).getReg());
  getDisplacement(Access).ChangeToGA(&Global, 0);
  SkipInsts.insert(&Access);
  if (InstrFacts(Access).isRegisterStore())
    clearUpperBits(Access);
}

/// The loader widens a store to a field that has grown, which then writes more
/// of the register. Contexts and packets keep their layouts, and a grown type
/// would not fit its variable.
void PatchableSimplifier::clearUpperBits(MachineInstr &Store) {
  unsigned Bits = 8 * InstrFacts(Store).accessBytes();
  MachineOperand &Source = Store.getOperand(0);
  const MachineInstr *Def = getDefinition(Source);
  if (Bits == 64 || !Def || getMovedConstant(*Def) ||
      !Kinds.getPossibleKinds(getAccessedPointer(Store))
           .overlaps({PointerKind::Kernel, PointerKind::MapValue}))
    return;
  Register Narrow = MRI.createVirtualRegister(&BPF::GPRRegClass);
  auto Clear = buildBefore(Store, Bits == 32 ? BPF::ZEXT : BPF::AND_ri, Narrow)
                   .addReg(Source.getReg());
  if (Bits != 32)
    Clear.addImm(maxUIntN(Bits));
  Source.setReg(Narrow);
}

/// For an access that has a displacement of its own. Either form may fail in a
/// kernel where the sum would not, so this is only for those that it refuses.
void PatchableSimplifier::foldSum(MachineInstr &Access, MachineInstr &Add,
                                  const GlobalVariable &Global,
                                  const Relocation &Reloc) {
  PointerKindSet Base = Kinds.getPossibleKinds(getAccessedPointer(Access));
  bool IsContext = Base.getKind() == PointerKind::Context;
  int64_t Bytes = getDisplacement(Access).getImm(), Declared = Reloc.Value;
  if (!isInt<16>(Declared + Bytes) ||
      !(IsContext ||
        Base.without({PointerKind::Packet}).getKind() == PointerKind::Socket))
    return;
  // The arrays of sockets and of networking contexts are all of words.
  bool HasWords = !IsContext || findNetworkContextByName(
                                    Reloc.Root->getName().split("___").first);
  if (std::optional<Relocation> Element =
          findElement(Reloc, Bytes, HasWords ? 4 : 0))
    return fold(Access, Add,
                *Writer.getGlobal(*Element, Global.getValueType()));
  if (!IsContext || !Declared)
    return;
  // No relocation names the place. This is the same address, and its base is
  // the context itself wherever the field lies as it was declared.
  noteRewrite(NumAccesses, Access);
  Register Back = MRI.createVirtualRegister(&BPF::GPRRegClass);
  buildBefore(Access, BPF::ADD_ri, Back)
      .addReg(getBase(Access).getReg())
      .addImm(-Declared);
  getBase(Access).setReg(Back);
  getDisplacement(Access).setImm(Declared + Bytes);
}

void PatchableSimplifier::foldIntoAccesses(MachineInstr &Add,
                                           const GlobalVariable &Global,
                                           const Relocation &Reloc) {
  Register Sum = Add.getOperand(0).getReg();
  for (MachineOperand *Use : getUses(Sum)) {
    MachineInstr &MI = *Use->getParent();
    // libbpf may resize the access, which a read-modify-write cannot take.
    if (!InstrFacts(MI).accessesMemory() || (MI.mayLoad() && MI.mayStore()) ||
        Use != &getBase(MI))
      continue;
    const MachineOperand &Displacement = getDisplacement(MI);
    if (Displacement.isImm() && Displacement.getImm())
      foldSum(MI, Add, Global, Reloc);
    else if (Displacement.isImm())
      fold(MI, Add, Global);
  }
  eraseIfUnused(Sum, MRI);
}

bool bpf::simplifyPatchable(MachineFunction &MF) {
  return PatchableSimplifier(MF).run();
}
