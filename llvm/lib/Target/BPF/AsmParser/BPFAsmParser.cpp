//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Connects the instruction parser to LLVM's assembler, and sees to it that data
// placed among instructions leaves them on slot boundaries.
//
//===----------------------------------------------------------------------===//

#include "AsmParser/InstructionParser.h"
#include "Compat/MC.h"
#include "MCTargetDesc/Fixups.h"
#include "MCTargetDesc/RegisterNames.h"
#include "TargetInfo/BPFTargetInfo.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCObjectStreamer.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCSection.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/Compiler.h"

using namespace llvm;
using namespace llvm::bpf;

namespace {
class BPFAsmParser : public compat::TargetAsmParser {
public:
  /// LLVM 22 passes its options too.
  template <typename... More>
  BPFAsmParser(const MCSubtargetInfo &STI, MCAsmParser &Parser,
               const MCInstrInfo &MII, const More &...Options)
      : compat::TargetAsmParser(STI, MII, Options...) {}

private:
  bool equalIsAsmAssignment() override { return false; }
  bool tokenIsStartOfStatement(AsmToken::TokenKind Token) override {
    return Token == AsmToken::Star;
  }

  ParseStatus tryParseRegister(MCRegister &Reg, SMLoc &Start,
                               SMLoc &End) override;
  bool parseRegister(MCRegister &Reg, SMLoc &Start, SMLoc &End) override {
    return !tryParseRegister(Reg, Start, End).isSuccess() &&
           TokError("expected a register");
  }

  bool parseInstruction(ParseInstructionInfo &, StringRef, AsmToken First,
                        OperandVector &) override {
    Parsed = readInstruction(getParser(), MII, First);
    return !Parsed;
  }
  bool parseInstruction(ParseInstructionInfo &Info, StringRef Name, SMLoc Loc,
                        OperandVector &Operands) override {
    StringRef Written(Loc.getPointer(), Name.size());
    return parseInstruction(Info, Name, AsmToken(AsmToken::Identifier, Written),
                            Operands);
  }
  bool matchAndEmitInstruction(SMLoc, unsigned &Opcode, OperandVector &,
                               MCStreamer &Out, uint64_t &, bool) override;
  // Only Microsoft's inline assembly needs this.
  void convertToMapAndConstraints(unsigned, const OperandVector &) override {}

  ParseStatus parseDirective(AsmToken Directive) override;
  void onEndOfFile() override;
  void requireSlotBoundary(SMLoc Loc);

  std::optional<MCInst> Parsed;
  /// For each code section, the last directive if no instruction has followed.
  SmallMapVector<MCSection *, SMLoc, 2> TrailingDirectives;
};
} // namespace

ParseStatus BPFAsmParser::tryParseRegister(MCRegister &Reg, SMLoc &Start,
                                           SMLoc &End) {
  Start = getTok().getLoc();
  End = getTok().getEndLoc();
  std::optional<RegisterName> Name = parseRegisterName(getTok().getString());
  if (!Name)
    return ParseStatus::NoMatch;
  Reg = Name->getWhole();
  Lex();
  return ParseStatus::Success;
}

/// The check waits for layout, which alone knows the size of all data.
void BPFAsmParser::requireSlotBoundary(SMLoc Loc) {
  MCContext &Ctx = getContext();
  const MCExpr *Located =
      MCUnaryExpr::createPlus(MCConstantExpr::create(0, Ctx), Ctx, Loc);
  static_cast<MCObjectStreamer &>(getStreamer())
      .addFixup(Located, FixupSlotBoundary);
}

ParseStatus BPFAsmParser::parseDirective(AsmToken Directive) {
  MCStreamer &Out = getStreamer();
  if (Out.isObj() && Out.getCurrentFragment() &&
      Out.getCurrentSectionOnly()->isText() &&
      !Out.getCurrentSectionOnly()->isBssSection())
    TrailingDirectives[Out.getCurrentSectionOnly()] = Directive.getLoc();
  return ParseStatus::NoMatch;
}

bool BPFAsmParser::matchAndEmitInstruction(SMLoc, unsigned &Opcode,
                                           OperandVector &, MCStreamer &Out,
                                           uint64_t &, bool) {
  auto *Directive = TrailingDirectives.find(Out.getCurrentSectionOnly());
  if (Directive != TrailingDirectives.end() && Directive->second.isValid())
    requireSlotBoundary(std::exchange(Directive->second, SMLoc()));
  Opcode = Parsed->getOpcode();
  Out.emitInstruction(*Parsed, getSTI());
  return false;
}

void BPFAsmParser::onEndOfFile() {
  MCStreamer &Out = getStreamer();
  for (auto [Section, Loc] : TrailingDirectives) {
    if (!Loc.isValid())
      continue;
    Out.pushSection();
    Out.switchSection(Section);
    requireSlotBoundary(Loc);
    Out.popSection();
  }
}

extern "C" LLVM_ABI LLVM_EXTERNAL_VISIBILITY void LLVMInitializeBPFAsmParser() {
  for (Target *T : getTargets())
    RegisterMCAsmParser<BPFAsmParser> Registration(*T);
}
