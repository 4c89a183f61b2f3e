//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every way to write an instruction, as a tree in which forms that begin alike
// share a path. It is made from the strings in ISA/, so the assembler reads
// whatever the printer writes.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_ASMPARSER_GRAMMAR_H
#define LLVM_LIB_TARGET_BPF_ASMPARSER_GRAMMAR_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <deque>

namespace llvm::bpf {

/// What may stand at one place in an instruction. The letters are those of
/// ISA/Operands.td.
enum class PieceKind : char {
  Literal,
  RReg = 'r',
  WReg = 'w',
  NarrowReg = 'n',
  Imm32 = 'i',
  Imm64 = 'l',
  AddressSpace = 's',
  PseudoKind = 'k',
  NearTarget = 'j',
  FarTarget = 'f',
  /// What follows an address's base register: `+ 8`, `- 8` or nothing.
  Displacement = 'a',
};

struct Piece {
  PieceKind Kind = PieceKind::Literal;
  /// The token, for a literal.
  StringRef Text;
  /// The position in the MCInst, for an operand.
  unsigned Operand = 0;

  bool isLiteral() const { return Kind == PieceKind::Literal; }
  bool isRegister() const {
    return Kind == PieceKind::RReg || Kind == PieceKind::WReg ||
           Kind == PieceKind::NarrowReg;
  }
  bool isExpression() const { return !isLiteral() && !isRegister(); }

  bool operator==(const Piece &Other) const {
    return Kind == Other.Kind && Text == Other.Text && Operand == Other.Operand;
  }
};

class Grammar {
public:
  struct Node {
    /// The piece that leads here from the parent.
    Piece Last;
    const Node *Parent = nullptr;
    SmallVector<Node *, 2> Children;
    /// The instruction that is complete here, or 0.
    unsigned Opcode = 0;
  };

  static const Node &getRoot();

private:
  Grammar();
  Node *extend(Node *Parent, const Piece &Next);

  std::deque<Node> Nodes;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_ASMPARSER_GRAMMAR_H
