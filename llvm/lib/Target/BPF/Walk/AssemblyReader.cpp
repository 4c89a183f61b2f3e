//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads inline assembly as machine instructions.
//
//===----------------------------------------------------------------------===//

#include "Walk/AssemblyReader.h"
#include "MCTargetDesc/BPFInstPrinter.h"
#include "MCTargetDesc/Slot.h"
#include "MachinePasses/Utils.h"
#include "Support/Assembler.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCStreamer.h"

using namespace llvm;
using namespace llvm::bpf;

/// Prints what \p Assembly calls `$Number`, if that is a register or a number.
static bool printOperand(const MachineInstr &Assembly, unsigned Number,
                         raw_ostream &OS) {
  for (unsigned At = InlineAsm::MIOp_FirstOperand;
       At + 1 < Assembly.getNumOperands() && Assembly.getOperand(At).isImm();) {
    InlineAsm::Flag Group(Assembly.getOperand(At).getImm());
    if (Number--) {
      At += Group.getNumOperandRegisters() + 1;
      continue;
    }
    const MachineOperand &MO = Assembly.getOperand(At + 1);
    if (Group.isMemKind() || !(MO.isReg() || MO.isImm()))
      return false;
    if (MO.isReg())
      OS << BPFInstPrinter::getRegisterName(getSpelledRegister(MO));
    else
      OS << MO.getImm();
    return true;
  }
  return false;
}

/// The text with its operands, or nothing.
static std::string fillInOperands(const MachineInstr &Assembly) {
  StringRef Rest = Assembly.getOperand(0).getSymbolName();
  // A directive may do anything, and should do it only once.
  if (Rest.contains('.'))
    return {};
  std::string Text;
  raw_string_ostream OS(Text);
  for (size_t At; (At = Rest.find('$')) != StringRef::npos;) {
    OS << Rest.take_front(At);
    Rest = Rest.drop_front(At + 1);
    unsigned Number;
    if (Rest.consume_front("{:uid}"))
      OS << 0;
    else if (Rest.consumeInteger(10, Number) ||
             !printOperand(Assembly, Number, OS))
      return {};
  }
  OS << Rest;
  return Text;
}

namespace {
class LineCollector final : public MCStreamer {
public:
  LineCollector(MCContext &Ctx, MachineFunction &MF,
                SmallVectorImpl<MachineInstr *> &Created,
                SmallVectorImpl<AssemblyLine> &Lines)
      : MCStreamer(Ctx), MF(MF), Created(Created), Lines(Lines) {}

private:
  void emitInstruction(const MCInst &Inst, const MCSubtargetInfo &) override {
    Instructions.push_back(Inst);
    unsigned Size = getDescription(Inst).getSize() / SlotSize;
    Starts.push_back(Starts.back() + Size);
  }
  void emitLabel(MCSymbol *Symbol, SMLoc Loc) override {
    MCStreamer::emitLabel(Symbol, Loc);
    Labels[Symbol] = Instructions.size();
  }
  bool emitSymbolAttribute(MCSymbol *, MCSymbolAttr) override { return true; }
  void emitCommonSymbol(MCSymbol *, uint64_t, Align) override {}
  void finishImpl() override;

  const MCInstrDesc &getDescription(const MCInst &Inst) const {
    return getSubtarget(MF).getInstrInfo()->get(Inst.getOpcode());
  }
  std::optional<unsigned> findTarget(unsigned Jump) const;
  bool addLine(unsigned Index);

  MachineFunction &MF;
  SmallVectorImpl<MachineInstr *> &Created;
  SmallVectorImpl<AssemblyLine> &Lines;
  SmallVector<MCInst> Instructions;
  /// The slot of each instruction, and of the end.
  SmallVector<int64_t> Starts{0};
  SmallDenseMap<const MCSymbol *, unsigned> Labels;
};
} // namespace

std::optional<unsigned> LineCollector::findTarget(unsigned Jump) const {
  const MCOperand &Target = Instructions[Jump].getOperands().back();
  if (Target.isImm()) {
    const auto *Found = find(Starts, Starts[Jump + 1] + Target.getImm());
    if (Found != Starts.end())
      return Found - Starts.begin();
  } else if (const auto *Label = dyn_cast<MCSymbolRefExpr>(Target.getExpr())) {
    if (auto Found = Labels.find(&Label->getSymbol()); Found != Labels.end())
      return Found->second;
  }
  return std::nullopt;
}

bool LineCollector::addLine(unsigned Index) {
  const MCInst &Inst = Instructions[Index];
  const MCInstrDesc &Desc = getDescription(Inst);
  MachineInstrBuilder MI = BuildMI(MF, DebugLoc(), Desc);
  Created.push_back(MI);
  for (auto [Position, Operand] : enumerate(Inst)) {
    if (Operand.isImm())
      MI.addImm(Operand.getImm());
    else if (!Operand.isReg())
      MI.addExternalSymbol("");
    else if (is_contained({BPF::R11, BPF::W11}, Operand.getReg().id()))
      return false;
    else
      MI.addReg(Operand.getReg(), getDefRegState(Position < Desc.getNumDefs()));
  }
  AssemblyLine &Line = Lines.emplace_back(AssemblyLine{MI});
  if (Inst.getOpcode() != BPF::GOTO && !InstrFacts(Desc).isComparison())
    return !Desc.isTerminator() && Inst.getOpcode() != BPF::MAY_GOTO &&
           Inst.getOpcode() != BPF::EXIT;
  Line.JumpsTo = findTarget(Index);
  return Line.JumpsTo > Index;
}

void LineCollector::finishImpl() {
  if (!all_of(seq<unsigned>(Instructions.size()),
              [&](unsigned Index) { return addLine(Index); }))
    Lines.clear();
}

AssemblyReader::~AssemblyReader() {
  for (MachineInstr *MI : Created)
    MF.deleteMachineInstr(MI);
}

ArrayRef<AssemblyLine> AssemblyReader::read(const MachineInstr &Assembly) {
  std::string Text = fillInOperands(Assembly);
  auto [Entry, IsNew] = Known.try_emplace(Text);
  SmallVectorImpl<AssemblyLine> &Lines = Entry->second;
  if (IsNew && !Text.empty() &&
      !streamAssembly(MF.getTarget(), Text, [&](MCContext &Ctx) {
        return std::make_unique<LineCollector>(Ctx, MF, Created, Lines);
      }))
    Lines.clear();
  return Lines;
}
