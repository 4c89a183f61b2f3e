//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Jumps, calls and the exit. A jump's target is its last operand.
//
//===----------------------------------------------------------------------===//

class NearJump<InstrClass cls, bits<4> operation, bit source, dag compared,
               string asm>
    : OperationInstr<cls, operation, source, (outs),
                     !con(compared, (ins NearTarget:$target)),
                     asm # " $target"> {
  bits<16> target;
  let OffField = target;
  let isBranch = true;
  let isTerminator = true;
}

multiclass CompareOfWidth<InstrClass cls, RegisterOperand reg,
                          bits<4> operation, string sign> {
  def _rr : NearJump<cls, operation, true, (ins reg:$dst, reg:$src),
                     "if $dst " # sign # " $src goto"> {
    bits<4> dst;
    bits<4> src;
    let DstField = dst;
    let SrcField = src;
  }
  def _ri : NearJump<cls, operation, false, (ins reg:$dst, Imm32:$imm),
                     "if $dst " # sign # " $imm goto"> {
    bits<4> dst;
    bits<32> imm;
    let DstField = dst;
    let ImmField = imm;
  }
}

multiclass Compare<bits<4> operation, string sign> {
  defm "" : CompareOfWidth<ClassJMP, RReg, operation, sign>;
  defm "32" : CompareOfWidth<ClassJMP32, WReg, operation, sign>;
}

defm JEQ  : Compare<0x1, "==">;
defm JGT  : Compare<0x2, ">">;
defm JGE  : Compare<0x3, ">=">;
defm JSET : Compare<0x4, "&">;
defm JNE  : Compare<0x5, "!=">;
defm JSGT : Compare<0x6, "s>">;
defm JSGE : Compare<0x7, "s>=">;
defm JLT  : Compare<0xa, "<">;
defm JLE  : Compare<0xb, "<=">;
defm JSLT : Compare<0xc, "s<">;
defm JSLE : Compare<0xd, "s<=">;

let hasSideEffects = true in
def MAY_GOTO : NearJump<ClassJMP, 0xe, false, (ins), "may_goto">;

class RegisterJump<bits<4> operation, string asm>
    : OperationInstr<ClassJMP, operation, true, (outs), (ins RReg:$dst),
                     asm # " $dst"> {
  bits<4> dst;
  let DstField = dst;
}

let isBranch = true, isTerminator = true, isBarrier = true in {
  def GOTO : NearJump<ClassJMP, 0x0, false, (ins), "goto">;

  def GOTOL : OperationInstr<ClassJMP32, 0x0, false, (outs),
                             (ins FarTarget:$target), "gotol $target"> {
    bits<32> target;
    let ImmField = target;
  }

  let isIndirectBranch = true in
  def GOTOX : RegisterJump<0x0, "gotox">;
}

let isCall = true in {
  // The source field is 1 where the callee is a symbol; its fixup sets that.
  def CALL : OperationInstr<ClassJMP, 0x8, false, (outs), (ins Callee:$callee),
                            "call $callee"> {
    bits<32> callee;
    let ImmField = callee;
  }

  def CALLX : RegisterJump<0x8, "callx">;
}

let isReturn = true, isTerminator = true, isBarrier = true in
def EXIT : OperationInstr<ClassJMP, 0x9, false, (outs), (ins), "exit">;
