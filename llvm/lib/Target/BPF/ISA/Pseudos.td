//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Instructions that exist only during code generation.
//
//===----------------------------------------------------------------------===//

class Pseudo<dag outs, dag ins> : Instruction {
  let Namespace = "BPF";
  let OutOperandList = outs;
  let InOperandList = ins;
  let isPseudo = true;
  let isCodeGenOnly = true;
  let hasSideEffects = false;
  let mayLoad = false;
  let mayStore = false;
}

// The address of a stack object: `dst = r10; dst += offset`.
let isReMaterializable = true, Size = 16 in
def FRAME_ADDRESS : Pseudo<(outs GPR:$dst), (ins Address:$addr)>;

// A zero extension from 32 bits: `dst = lhs` in 32 bits or two shifts.
let Size = 24 in
def ZEXT : Pseudo<(outs GPR:$dst), (ins GPR:$src)>;

// `dst = taken` if the jump `jump` on `lhs` and `rhs` would be taken, else
// `other`. `rhs` is a register or an immediate.
let usesCustomInserter = true in
def SELECT : Pseudo<(outs GPR:$dst), (ins GPR:$taken, GPR:$other, i64imm:$jump,
                                     GPR:$lhs, unknown:$rhs)>;
