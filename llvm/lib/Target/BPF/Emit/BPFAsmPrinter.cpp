//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Hands machine instructions to the streamer, and tells BTF about them.
//
//===----------------------------------------------------------------------===//

#include "CORE/Relocation.h"
#include "Emit/BTFEmitter.h"
#include "Emit/Emit.h"
#include "Emit/JumpTables.h"
#include "MCTargetDesc/BPFInstPrinter.h"
#include "Machine/BPFSubtarget.h"
#include "Machine/InstrFacts.h"
#include "Support/Diagnostics.h"
#include "TargetInfo/BPFTargetInfo.h"
#include "llvm/CodeGen/AsmPrinter.h"
#include "llvm/CodeGen/AsmPrinterHandler.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/TargetRegistry.h"

using namespace llvm;
using namespace llvm::bpf;

namespace {
class BPFAsmPrinter final : public AsmPrinter {
public:
  static char ID;
  BPFAsmPrinter(TargetMachine &TM, std::unique_ptr<MCStreamer> Streamer)
      : AsmPrinter(TM, std::move(Streamer), ID) {}

  bool doInitialization(Module &M) override;
  void emitEndOfAsmFile(Module &) override;
  void emitFunctionBodyStart() override;
  void emitFunctionBodyEnd() override;
  void emitJumpTableInfo() override { Tables.emit(*this); }
  void emitInstruction(const MachineInstr *MI) override;

  bool PrintAsmOperand(const MachineInstr *MI, unsigned OpNo,
                       const char *Modifier, raw_ostream &OS) override;
  bool PrintAsmMemoryOperand(const MachineInstr *MI, unsigned OpNo,
                             const char *Modifier, raw_ostream &OS) override;

private:
  /// Inline assembly does not pass through emitInstruction.
  struct InlineAsmWatcher final : AsmPrinterHandler {
    explicit InlineAsmWatcher(BTFEmitter &BTF) : BTF(BTF) {}
    void beginInstruction(const MachineInstr *MI) override {
      if (MI->isInlineAsm())
        BTF.beginInstruction(*MI);
    }
    void beginFunction(const MachineFunction *) override {}
    void endFunction(const MachineFunction *) override {}
    void endModule() override {}
    BTFEmitter &BTF;
  };

  MCOperand lowerOperand(const MachineOperand &MO);
  MCOperand lowerGlobal(const MachineOperand &MO);
  MCOperand refer(const MCSymbol *Symbol) {
    return MCOperand::createExpr(MCSymbolRefExpr::create(Symbol, OutContext));
  }

  std::unique_ptr<BTFEmitter> BTF;
  JumpTables Tables;
};
} // namespace

char BPFAsmPrinter::ID = 0;

bool BPFAsmPrinter::doInitialization(Module &M) {
  if (!M.debug_compile_units().empty()) {
    BTF = std::make_unique<BTFEmitter>(*this, M);
    addAsmPrinterHandler(std::make_unique<InlineAsmWatcher>(*BTF));
  }
  return AsmPrinter::doInitialization(M);
}

void BPFAsmPrinter::emitEndOfAsmFile(Module &) {
  if (BTF)
    BTF->endModule();
  BTF.reset();
}

void BPFAsmPrinter::emitFunctionBodyStart() {
  if (BTF)
    BTF->beginFunction(*MF);
}

void BPFAsmPrinter::emitFunctionBodyEnd() {
  if (BTF)
    BTF->endFunction();
}

MCOperand BPFAsmPrinter::lowerGlobal(const MachineOperand &MO) {
  const MachineInstr &MI = *MO.getParent();
  if (isRelocationGlobal(MO.getGlobal())) {
    std::optional<Relocation> Reloc =
        readRelocation(*cast<GlobalVariable>(MO.getGlobal()));
    if (Reloc && BTF)
      return BTF->relocate(*Reloc);
    reportError(MF->getFunction(), MI.getDebugLoc(),
                "a CO-RE relocation needs debug information; compile with -g "
                "and do not strip the IR");
    return MCOperand::createImm(0);
  }

  const MCExpr *Value = refer(getSymbol(MO.getGlobal())).getExpr();
  // An access through another global's address names that global as well.
  for (const MachineOperand &Anchor : MI.operands())
    if (Anchor.isMCSymbol())
      Value = MCBinaryExpr::createSub(
          Value, refer(Anchor.getMCSymbol()).getExpr(), OutContext);
  if (MO.getOffset())
    Value = MCBinaryExpr::createAdd(
        Value, MCConstantExpr::create(MO.getOffset(), OutContext), OutContext);
  return MCOperand::createExpr(Value);
}

MCOperand BPFAsmPrinter::lowerOperand(const MachineOperand &MO) {
  switch (MO.getType()) {
  case MachineOperand::MO_Register:
    return MCOperand::createReg(MO.getReg());
  case MachineOperand::MO_Immediate:
    return MCOperand::createImm(MO.getImm());
  case MachineOperand::MO_MachineBasicBlock:
    return refer(MO.getMBB()->getSymbol());
  case MachineOperand::MO_GlobalAddress:
    return lowerGlobal(MO);
  case MachineOperand::MO_JumpTableIndex:
    return refer(Tables.getSwitchTable(*this, MO.getIndex()));
  case MachineOperand::MO_BlockAddress:
    return refer(Tables.getLabelTable(*this, *MO.getBlockAddress()));
  default:
    llvm_unreachable("no instruction takes such an operand");
  }
}

void BPFAsmPrinter::emitInstruction(const MachineInstr *MI) {
  if (BTF)
    BTF->beginInstruction(*MI);
  MCInst Inst;
  Inst.setOpcode(MI->getOpcode());
  for (const MachineOperand &MO : MI->explicit_operands())
    Inst.addOperand(lowerOperand(MO));
  EmitToStreamer(*OutStreamer, Inst);
}

bool BPFAsmPrinter::PrintAsmOperand(const MachineInstr *MI, unsigned OpNo,
                                    const char *Modifier, raw_ostream &OS) {
  if (Modifier && *Modifier)
    return AsmPrinter::PrintAsmOperand(MI, OpNo, Modifier, OS);
  const MachineOperand &MO = MI->getOperand(OpNo);
  if (MO.isReg()) {
    OS << BPFInstPrinter::getRegisterName(getSpelledRegister(MO));
  } else if (MO.isImm()) {
    OS << MO.getImm();
  } else if (MO.isGlobal()) {
    // Not LLVM's local alias: the loader knows a map by its own symbol.
    getSymbol(MO.getGlobal())->print(OS, MAI);
    printOffset(MO.getOffset(), OS);
  } else {
    return true;
  }
  return false;
}

bool BPFAsmPrinter::PrintAsmMemoryOperand(const MachineInstr *MI, unsigned OpNo,
                                          const char *Modifier,
                                          raw_ostream &OS) {
  if (Modifier && *Modifier)
    return true;
  int64_t Offset = MI->getOperand(OpNo + 1).getImm();
  OS << '(' << BPFInstPrinter::getRegisterName(MI->getOperand(OpNo).getReg())
     << (Offset < 0 ? " - " : " + ") << std::abs(Offset) << ')';
  return false;
}

void bpf::registerAsmPrinterPass(PassRegistry &Registry) {
  static const PassInfo Info("BPF assembly printer", "bpf-asm-printer",
                             &BPFAsmPrinter::ID, nullptr, false, false);
  Registry.registerPass(Info);
}

extern "C" LLVM_ABI LLVM_EXTERNAL_VISIBILITY void
LLVMInitializeBPFAsmPrinter() {
  for (Target *T : getTargets())
    RegisterAsmPrinter<BPFAsmPrinter> Registered(*T);
}
