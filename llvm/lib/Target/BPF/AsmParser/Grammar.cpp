//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Builds the tree of instruction forms.
//
//===----------------------------------------------------------------------===//

#include "AsmParser/Grammar.h"
#include "MCTargetDesc/BPFMCAsmInfo.h"
#include "MCTargetDesc/BPFMCTargetDesc.h"
#include "llvm/ADT/StringTable.h"
#include "llvm/MC/MCParser/AsmLexer.h"

using namespace llvm;
using namespace llvm::bpf;

namespace {
struct AsmForm {
  unsigned Opcode;
  const char *Form;
};

using namespace llvm::BPF;
#define GET_AsmForms_IMPL
#include "BPFGenSearchableTables.inc"
} // namespace

Grammar::Node *Grammar::extend(Node *Parent, const Piece &Next) {
  for (Node *Child : Parent->Children)
    if (Child->Last == Next)
      return Child;
  Nodes.push_back({Next, Parent, {}, 0});
  return Parent->Children.emplace_back(&Nodes.back());
}

Grammar::Grammar() : Nodes(1) {
  // The assembler's own lexer cuts the forms, so both agree on what a token is.
  MCTargetOptions Options;
  BPFMCAsmInfo Conventions(Triple("bpfel"), Options);
  for (const AsmForm &Entry : AsmForms) {
    AsmLexer Lexer(Conventions);
    Lexer.setBuffer(Entry.Form);
    Node *End = &Nodes.front();
    while (Lexer.Lex().isNot(AsmToken::EndOfStatement)) {
      if (Lexer.isNot(AsmToken::LCurly)) {
        End = extend(End, {PieceKind::Literal, Lexer.getTok().getString()});
        continue;
      }
      StringRef Placeholder = Lexer.Lex().getString();
      Lexer.Lex();
      Piece Operand{PieceKind(Placeholder[0]), "",
                    unsigned(Placeholder[1] - '0')};
      if (Operand.Kind == PieceKind::Displacement)
        End = extend(End, {PieceKind::RReg, "", Operand.Operand++});
      End = extend(End, Operand);
    }
    assert(!End->Opcode && "two instructions are written alike");
    End->Opcode = Entry.Opcode;
  }
}

const Grammar::Node &Grammar::getRoot() {
  static const Grammar Instance;
  return Instance.Nodes.front();
}
