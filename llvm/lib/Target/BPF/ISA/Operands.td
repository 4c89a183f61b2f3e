//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Kinds of operand, and how each is spelled.
//
//===----------------------------------------------------------------------===//

// The letter by which the assembler knows a kind of operand: see
// AsmParser/Grammar.h.
class Spelled<string letter> { string Letter = letter; }

// A register spelled `rN`.
def RReg : RegisterOperand<GPR>, Spelled<"r">;

// A register spelled `wN`.
def WReg : RegisterOperand<GPR, "printWReg">, Spelled<"w">;

// The data register of a narrow load or store. Both spellings mean the same;
// `wN` is printed where there is 32-bit arithmetic.
def NarrowReg : RegisterOperand<GPR, "printNarrowReg">, Spelled<"n">;

// A signed field that may also hold an expression, to be fixed up at layout.
class Field<ValueType type, int width, string fixup> : Operand<type> {
  let EncoderMethod = "encodeField<" # fixup # ">";
  let DecoderMethod = "decodeSigned<" # width # ">";
}

def Imm32 : Field<i64, 32, "FixupImm32">, Spelled<"i">;
def Imm64 : Field<i64, 32, "FixupImm64">, Spelled<"l">;
def Displacement : Field<i64, 16, "FixupDisplacement">;

// A helper's number or a function's symbol.
def Callee : Field<i64, 32, "FixupCall">, Spelled<"i">;

def AddressSpace : Operand<i64>, Spelled<"s">;

// What the immediate of a 64-bit load stands for, such as a map's descriptor.
def PseudoKind : Operand<i64>, Spelled<"k">;

// `r1 + 8`
def Address : Operand<i64>, Spelled<"a"> {
  let MIOperandInfo = (ops GPR, Displacement);
  let PrintMethod = "printAddress";
}

let OperandType = "OPERAND_PCREL", PrintMethod = "printJumpTarget" in {
  def NearTarget : Field<OtherVT, 16, "FixupNearJump">, Spelled<"j">;
  def FarTarget : Field<OtherVT, 32, "FixupFarJump">, Spelled<"f">;
}

// An address names its two parts, so it is a dag and not a record.
class KindAt<dag operands, int position> {
  Spelled Kind = !if(!eq(!getdagname(operands, position), "addr"), Address,
                     !getdagarg<Spelled>(operands, position));
}

// A way to write an instruction. In `Form`, `{r0}` is an operand's letter and
// its position in the MCInst.
class AsmForm<Instruction opcode, dag operands, string asm> {
  Instruction Opcode = opcode;
  string Form = !foldl(asm, !range(!size(operands)), Text, I,
                       !subst("$" # !getdagname(operands, I),
                              "{" # KindAt<operands, I>.Kind.Letter # I # "}",
                              Text));
  // As C++, since the versions of TableGen store strings differently.
  string Literal = "\"" # Form # "\"";
}

def AsmForms : GenericTable {
  let FilterClass = "AsmForm";
  let Fields = ["Opcode", "Literal"];
  string TypeOf_Literal = "code";
}
