//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Arithmetic, moves, byte swaps and constants. A 32-bit instruction clears the
// upper half of its result.
//
//===----------------------------------------------------------------------===//

class RegisterAlu<InstrClass cls, bits<4> operation, int variant, dag outs,
                  dag ins, string asm>
    : OperationInstr<cls, operation, true, outs, ins, asm> {
  bits<4> dst;
  bits<4> src;
  let DstField = dst;
  let SrcField = src;
  let OffField = variant;
  let Variant = variant;
}

class ImmediateAlu<InstrClass cls, bits<4> operation, int variant, dag outs,
                   dag ins, string asm>
    : OperationInstr<cls, operation, false, outs, ins, asm> {
  bits<4> dst;
  bits<32> imm;
  let DstField = dst;
  let ImmField = imm;
  let OffField = variant;
  let Variant = variant;
}

class UnaryAlu<InstrClass cls, bits<4> operation, bit source,
               RegisterOperand reg, string asm>
    : OperationInstr<cls, operation, source, (outs reg:$dst), (ins reg:$lhs),
                     asm> {
  bits<4> dst;
  let DstField = dst;
  let Constraints = "$dst = $lhs";
}

multiclass BinaryOfWidth<InstrClass cls, RegisterOperand reg, bits<4> operation,
                         string sign, bit commutable, int variant> {
  let Constraints = "$dst = $lhs" in {
    let isCommutable = commutable in
    def _rr : RegisterAlu<cls, operation, variant, (outs reg:$dst),
                          (ins reg:$lhs, reg:$src), "$dst " # sign # "= $src">;
    def _ri : ImmediateAlu<cls, operation, variant, (outs reg:$dst),
                           (ins reg:$lhs, Imm32:$imm),
                           "$dst " # sign # "= $imm">;
  }
}

multiclass Binary<bits<4> operation, string sign, bit commutable = false,
                  int variant = 0> {
  defm "" : BinaryOfWidth<ClassALU, RReg, operation, sign, commutable, variant>;
  defm "32"
      : BinaryOfWidth<ClassALU32, WReg, operation, sign, commutable, variant>;
}

defm ADD  : Binary<0x0, "+", commutable = true>;
defm SUB  : Binary<0x1, "-">;
defm MUL  : Binary<0x2, "*", commutable = true>;
defm DIV  : Binary<0x3, "/">;
defm SDIV : Binary<0x3, "s/", variant = 1>;
defm OR   : Binary<0x4, "|", commutable = true>;
defm AND  : Binary<0x5, "&", commutable = true>;
defm LSH  : Binary<0x6, "<<">;
defm RSH  : Binary<0x7, ">>">;
defm MOD  : Binary<0x9, "%">;
defm SMOD : Binary<0x9, "s%", variant = 1>;
defm XOR  : Binary<0xa, "^", commutable = true>;
defm ARSH : Binary<0xc, "s>>">;

def NEG   : UnaryAlu<ClassALU, 0x8, false, RReg, "$dst = -$lhs">;
def NEG32 : UnaryAlu<ClassALU32, 0x8, false, WReg, "$dst = -$lhs">;

class Move<InstrClass cls, RegisterOperand reg, int variant, string source>
    : RegisterAlu<cls, 0xb, variant, (outs reg:$dst), (ins reg:$src),
                  "$dst = " # source>;

class MoveImmediate<InstrClass cls, RegisterOperand reg>
    : ImmediateAlu<cls, 0xb, 0, (outs reg:$dst), (ins Imm32:$imm),
                   "$dst = $imm"> {
  let isMoveImm = true;
  let isReMaterializable = true;
  let isAsCheapAsAMove = true;
}

let isMoveReg = true in
def MOV_rr : Move<ClassALU, RReg, 0, "$src">;
// Not a copy: this is the zero extension.
def MOV32_rr : Move<ClassALU32, WReg, 0, "$src">;
def : AsmForm<MOV32_rr, (ops RReg:$dst, WReg:$src), "$dst = $src">;
def MOV_ri   : MoveImmediate<ClassALU, RReg>;
def MOV32_ri : MoveImmediate<ClassALU32, WReg>;

foreach Width = [8, 16, 32] in
def MOVSX_#Width : Move<ClassALU, RReg, Width, "(s" # Width # ")$src">;
foreach Width = [8, 16] in
def MOVSX32_#Width : Move<ClassALU32, WReg, Width, "(s" # Width # ")$src">;

def ADDR_SPACE_CAST
    : RegisterAlu<ClassALU, 0xb, 1, (outs RReg:$dst),
                  (ins RReg:$src, AddressSpace:$to, AddressSpace:$from),
                  "$dst = addr_space_cast($src, $to, $from)"> {
  bits<16> to;
  bits<16> from;
  let ImmField = {to, from};
}

// All of them clear the bits above their width.
class ByteSwap<InstrClass cls, bit source, string name, int width>
    : UnaryAlu<cls, 0xd, source, RReg, "$dst = " # name # width # " $lhs"> {
  let ImmField = width;
  let Variant = width;
}

foreach Width = [16, 32, 64] in {
  def LE#Width    : ByteSwap<ClassALU32, false, "le", Width>;
  def BE#Width    : ByteSwap<ClassALU32, true, "be", Width>;
  def BSWAP#Width : ByteSwap<ClassALU, false, "bswap", Width>;
}

class WideLoad<dag ins, string asm>
    : AccessInstr<ClassLD, ModeIMM, Size64, (outs RReg:$dst), ins, asm> {
  bits<4> dst;
  bits<32> imm;
  let DstField = dst;
  let ImmField = imm;
  let Size = 16;
  let isAsmParserOnly = true; // The generated decoder reads one slot only.
  let isReMaterializable = true;
}

let isMoveImm = true in
def LD_imm64 : WideLoad<(ins Imm64:$imm), "$dst = $imm ll">;

def LD_pseudo : WideLoad<(ins PseudoKind:$kind, Imm64:$imm),
                         "ld_pseudo\t$dst, $kind, $imm"> {
  bits<4> kind;
  let SrcField = kind;
  let Variant = 1;
}
