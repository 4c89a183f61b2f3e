//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads one instruction by following all paths of the grammar that fit the
// tokens so far. Nothing is read twice, and an error can list what would fit.
//
//===----------------------------------------------------------------------===//

#include "AsmParser/InstructionParser.h"
#include "AsmParser/Grammar.h"
#include "MCTargetDesc/Fixups.h"
#include "MCTargetDesc/RegisterNames.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCParser/MCAsmParser.h"

using namespace llvm;
using namespace llvm::bpf;

namespace {
using Node = Grammar::Node;
using NodeList = SmallVector<const Node *, 4>;

/// What stood at one place in the statement.
struct Item {
  SMLoc Loc;
  /// Set for a register or an expression.
  MCOperand Value;
};

/// Its methods return true after reporting an error, as MCAsmParser's do.
class InstructionParser {
public:
  InstructionParser(MCAsmParser &Parser, const MCInstrInfo &MII)
      : Parser(Parser), MII(MII) {}

  bool read(const AsmToken &First, MCInst &MI);

private:
  void accept(const AsmToken &Token, NodeList Next);
  bool readPiece();
  bool readExpression(NodeList Next);
  bool reportUnexpected();
  bool checkRange(PieceKind Kind, const Item &Operand);
  bool build(const Node &End, MCInst &MI);

  MCAsmParser &Parser;
  const MCInstrInfo &MII;
  /// The ends of the paths that fit.
  NodeList Paths{&Grammar::getRoot()};
  SmallVector<Item, 16> Items;
};
} // namespace

static std::optional<RegisterName> getRegister(const AsmToken &Token) {
  if (Token.isNot(AsmToken::Identifier))
    return std::nullopt;
  return parseRegisterName(Token.getString());
}

template <typename Predicate>
static NodeList getChildren(ArrayRef<const Node *> Paths, Predicate Fits) {
  NodeList Children;
  for (const Node *Path : Paths)
    for (const Node *Child : Path->Children)
      if (Fits(Child->Last))
        Children.push_back(Child);
  return Children;
}

/// Extends \p Paths by \p Token as a literal or a register.
static NodeList follow(ArrayRef<const Node *> Paths, const AsmToken &Token) {
  std::optional<RegisterName> Register = getRegister(Token);
  StringRef Text = Token.getString();
  return getChildren(Paths, [&](const Piece &P) {
    if (P.isLiteral())
      return P.Text.equals_insensitive(Text);
    return Register && P.isRegister() &&
           P.Kind != (Register->IsW ? PieceKind::RReg : PieceKind::WReg);
  });
}

static const Node *findComplete(ArrayRef<const Node *> Paths) {
  const auto *End = find_if(Paths, [](const Node *N) { return N->Opcode; });
  return End == Paths.end() ? nullptr : *End;
}

static bool canStartExpression(const AsmToken &Token) {
  return !getRegister(Token) &&
         is_contained({AsmToken::Identifier, AsmToken::String,
                       AsmToken::Integer, AsmToken::BigNum, AsmToken::Dot,
                       AsmToken::Dollar, AsmToken::LParen, AsmToken::Plus,
                       AsmToken::Minus, AsmToken::Tilde, AsmToken::Exclaim},
                      Token.getKind());
}

void InstructionParser::accept(const AsmToken &Token, NodeList Next) {
  Items.push_back({Token.getLoc(), MCOperand()});
  if (std::optional<RegisterName> Register = getRegister(Token))
    Items.back().Value = MCOperand::createReg(Register->getWhole());
  Paths = std::move(Next);
}

bool InstructionParser::readPiece() {
  const AsmToken &Token = Parser.getTok();
  NodeList AsToken = follow(Paths, Token);
  NodeList AsExpression = getChildren(Paths, [&](const Piece &P) {
    return P.Kind == PieceKind::Displacement ||
           (P.isExpression() && canStartExpression(Token));
  });

  // The next token tells `-r1` from `-1`, and `be16 r1` from `be16 ll`.
  if (!AsToken.empty() &&
      (AsExpression.empty() ||
       !follow(AsToken, Parser.getLexer().peekTok()).empty())) {
    accept(Token, std::move(AsToken));
    Parser.Lex();
    return false;
  }
  if (AsExpression.empty())
    return reportUnexpected();
  return readExpression(std::move(AsExpression));
}

bool InstructionParser::readExpression(NodeList Next) {
  Paths = std::move(Next);
  Item &Operand = Items.emplace_back(
      Item{Parser.getTok().getLoc(), MCOperand::createImm(0)});
  // A minus sign stays, because it binds to the first term only.
  if (Paths.front()->Last.Kind == PieceKind::Displacement &&
      Parser.getTok().isNot(AsmToken::Minus) &&
      !Parser.parseOptionalToken(AsmToken::Plus))
    return false;

  if (getRegister(Parser.getTok()))
    return Parser.TokError("expected an offset; a register cannot be one");
  const MCExpr *Expr;
  if (Parser.parseExpression(Expr))
    return true;
  int64_t Value;
  Operand.Value = Expr->evaluateAsAbsolute(Value) ? MCOperand::createImm(Value)
                                                  : MCOperand::createExpr(Expr);
  return false;
}

static std::string describe(const Piece &P) {
  switch (P.Kind) {
  case PieceKind::Literal:
    return ("'" + P.Text + "'").str();
  case PieceKind::RReg:
    return "an 'r' register";
  case PieceKind::WReg:
    return "a 'w' register";
  case PieceKind::NarrowReg:
    return "a register";
  case PieceKind::NearTarget:
  case PieceKind::FarTarget:
    return "a jump target";
  default:
    return "a value";
  }
}

bool InstructionParser::reportUnexpected() {
  // The lexer's own message says more.
  if (Parser.getTok().is(AsmToken::Error))
    return Parser.Error(Parser.getLexer().getErrLoc(),
                        Parser.getLexer().getErr());

  SmallVector<std::string> Expected;
  for (const Node *Child : getChildren(Paths, [](auto &) { return true; }))
    if (std::string Text = describe(Child->Last); !is_contained(Expected, Text))
      Expected.push_back(std::move(Text));
  if (findComplete(Paths))
    Expected.push_back("the end of the instruction");

  // A longer list would bury the message.
  constexpr unsigned MostAlternatives = 6;
  if (Expected.size() > MostAlternatives) {
    if (Parser.getTok().is(AsmToken::EndOfStatement))
      return Parser.TokError("the instruction is incomplete");
    return Parser.TokError("no instruction has '" +
                           Parser.getTok().getString() + "' here");
  }
  std::string Last = Expected.pop_back_val();
  return Parser.TokError("expected " + join(Expected, ", ") +
                         (Expected.empty() ? "" : " or ") + Last);
}

bool InstructionParser::checkRange(PieceKind Kind, const Item &Operand) {
  const MCOperand &Value = Operand.Value;
  auto CheckField = [&](FixupKind Field) {
    return Value.isImm() && !fitsField(Field, Value.getImm()) &&
           Parser.Error(Operand.Loc, describeOverflow(Field, Value.getImm()));
  };
  auto CheckNumber = [&](unsigned Bits) {
    return Parser.check(!Value.isImm() || !isUIntN(Bits, Value.getImm()),
                        Operand.Loc,
                        "expected a number from 0 to " + Twine(maxUIntN(Bits)));
  };
  switch (Kind) {
  case PieceKind::Imm32:
    return CheckField(FixupImm32);
  case PieceKind::Displacement:
    return CheckField(FixupDisplacement);
  case PieceKind::NearTarget:
    return CheckField(FixupNearJump);
  case PieceKind::FarTarget:
    return CheckField(FixupFarJump);
  case PieceKind::AddressSpace:
    return CheckNumber(16);
  case PieceKind::PseudoKind:
    return CheckNumber(4);
  default:
    return false;
  }
}

bool InstructionParser::build(const Node &End, MCInst &MI) {
  const MCInstrDesc &Desc = MII.get(End.Opcode);
  SmallVector<Item, 4> Operands(Desc.getNumOperands());
  const Node *Place = &End;
  for (const Item &Written : reverse(Items)) {
    const Piece &P = std::exchange(Place, Place->Parent)->Last;
    if (P.isLiteral())
      continue;
    if (checkRange(P.Kind, Written))
      return true;
    MCOperand &Value = (Operands[P.Operand] = Written).Value;
    if (P.Kind == PieceKind::Imm32 && Value.isImm())
      Value.setImm(SignExtend64<32>(Value.getImm()));
  }

  MI.setOpcode(End.Opcode);
  MI.setLoc(Items.front().Loc);
  for (auto [Index, Operand] : enumerate(Operands)) {
    int Tied = Desc.getOperandConstraint(Index, MCOI::TIED_TO);
    if (Tied >= 0 && Operand.Value.isValid() &&
        Operand.Value.getReg() != Operands[Tied].Value.getReg())
      return Parser.Error(Operand.Loc,
                          "this must be the register that is assigned");
    MI.addOperand(Tied >= 0 ? Operands[Tied].Value : Operand.Value);
  }
  return false;
}

bool InstructionParser::read(const AsmToken &First, MCInst &MI) {
  accept(First, follow(Paths, First));
  if (Paths.empty()) {
    if (Parser.getTok().is(AsmToken::Equal))
      return Parser.Error(First.getLoc(),
                          "'" + First.getString() +
                              "' is not a register; a symbol is given a value "
                              "with '.set'");
    return Parser.Error(First.getLoc(),
                        "unknown instruction '" + First.getString() + "'");
  }

  while (Parser.getTok().isNot(AsmToken::EndOfStatement))
    if (readPiece())
      return true;
  const Node *End = findComplete(Paths);
  if (!End)
    return reportUnexpected();
  return build(*End, MI) || Parser.parseEOL();
}

std::optional<MCInst> bpf::readInstruction(MCAsmParser &Parser,
                                           const MCInstrInfo &MII,
                                           const AsmToken &First) {
  MCInst MI;
  if (InstructionParser(Parser, MII).read(First, MI))
    return std::nullopt;
  return MI;
}
