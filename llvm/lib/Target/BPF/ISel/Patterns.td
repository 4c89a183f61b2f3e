//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Selection rules for arithmetic, plain memory accesses and calls. Constants,
// comparisons and atomics are each decided by one function in BPFISelDAGToDAG.
//
//===----------------------------------------------------------------------===//

foreach Name = ["Alu32", "Ldsx", "Movsx", "Bswap", "SdivSmod"] in
def Has#Name : Predicate<"Subtarget->has" # Name # "()">;
def LittleEndian : Predicate<"CurDAG->getDataLayout().isLittleEndian()">;
def BigEndian : Predicate<"CurDAG->getDataLayout().isBigEndian()">;

def FitsImm32 : ImmLeaf<i64, [{ return isInt<32>(Imm); }]>;

// Instructions keep every immediate as a sign-extended 64-bit number.
def Widen : SDNodeXForm<imm, [{
  return CurDAG->getSignedTargetConstant(N->getSExtValue(), SDLoc(N), MVT::i64);
}]>;

def Addr : ComplexPattern<i64, 2, "selectAddress">;

class Named<string name> { Instruction Instr = !cast<Instruction>(name); }

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

multiclass BinaryRules<SDPatternOperator op, string name> {
  def : Pat<(i64 (op i64:$a, i64:$b)), (Named<name # "_rr">.Instr $a, $b)>;
  def : Pat<(i64 (op i64:$a, FitsImm32:$b)),
            (Named<name # "_ri">.Instr $a, imm:$b)>;

  def : Pat<(i32 (op i32:$a, i32:$b)), (Named<name # "32_rr">.Instr $a, $b)>;
  def : Pat<(i32 (op i32:$a, (i32 imm:$b))),
            (Named<name # "32_ri">.Instr $a, (Widen imm:$b))>;
}

defm : BinaryRules<add, "ADD">;
defm : BinaryRules<sub, "SUB">;
defm : BinaryRules<mul, "MUL">;
defm : BinaryRules<udiv, "DIV">;
defm : BinaryRules<urem, "MOD">;
defm : BinaryRules<and, "AND">;
defm : BinaryRules<or, "OR">;
defm : BinaryRules<xor, "XOR">;
defm : BinaryRules<shl, "LSH">;
defm : BinaryRules<srl, "RSH">;
defm : BinaryRules<sra, "ARSH">;
let Predicates = [HasSdivSmod] in {
  defm : BinaryRules<sdiv, "SDIV">;
  defm : BinaryRules<srem, "SMOD">;
}

// The combiner turns an addition into OR where no bit carries. The verifier
// refuses OR on a pointer, and keeps fewer bounds through it: an old one none
// of a number that is put together from its bytes, where no flag is set.
def DisjointOr : PatFrag<(ops node:$a, node:$b), (or node:$a, node:$b), [{
  return isAddition(*N);
}]>;
defm : BinaryRules<DisjointOr, "ADD">;

def : Pat<(ineg i64:$a), (NEG $a)>;
def : Pat<(ineg i32:$a), (NEG32 $a)>;
// The verifier must follow an opaque value, and forgets even a constant that is
// negated.
def : Pat<(Opaque (ineg i64:$a)), (MUL_ri $a, -1)>;

// A 32-bit instruction clears the upper half, which saves a 64-bit mask.
def LowHalfMask : ImmLeaf<i64, [{ return isUInt<32>(Imm) && !isInt<32>(Imm); }]>;
def LowHalf : SDNodeXForm<imm, [{
  return CurDAG->getSignedTargetConstant(SignExtend64<32>(N->getZExtValue()),
                                         SDLoc(N), MVT::i64);
}]>;
let Predicates = [HasAlu32] in
def : Pat<(and i64:$a, LowHalfMask:$b), (AND32_ri $a, (LowHalf imm:$b))>;

let Predicates = [HasBswap], AddedComplexity = 1 in {
  def : Pat<(bswap i64:$a), (BSWAP64 $a)>;
  def : Pat<(bswap i32:$a), (BSWAP32 $a)>;
  def : Pat<(srl (bswap i64:$a), (i64 32)), (BSWAP32 $a)>;
  def : Pat<(srl (bswap i64:$a), (i64 48)), (BSWAP16 $a)>;
  def : Pat<(srl (bswap i32:$a), (i32 16)), (BSWAP16 $a)>;
}

multiclass SwapRules<string name, Predicate order> {
  let Predicates = [order] in {
    def : Pat<(bswap i64:$a), (Named<name # "64">.Instr $a)>;
    def : Pat<(bswap i32:$a), (Named<name # "32">.Instr $a)>;
    def : Pat<(srl (bswap i64:$a), (i64 32)), (Named<name # "32">.Instr $a)>;
    def : Pat<(srl (bswap i64:$a), (i64 48)), (Named<name # "16">.Instr $a)>;
    def : Pat<(srl (bswap i32:$a), (i32 16)), (Named<name # "16">.Instr $a)>;
  }
}
defm : SwapRules<"BE", LittleEndian>;
defm : SwapRules<"LE", BigEndian>;

//===----------------------------------------------------------------------===//
// Changes of width
//===----------------------------------------------------------------------===//

def : Pat<(i32 (trunc i64:$a)), (i32 (COPY_TO_REGCLASS $a, GPR))>;
def : Pat<(i64 (anyext i32:$a)), (i64 (COPY_TO_REGCLASS $a, GPR))>;
foreach Type = [i32, i64] in
def : Pat<(Type (Opaque Type:$a)), (Type (COPY_TO_REGCLASS $a, GPR))>;

def : Pat<(i64 (zext i32:$a)), (ZEXT $a)>;
def : Pat<(and i64:$a, 0xffffffff), (ZEXT $a)>;

def : Pat<(i64 (sext i32:$a)), (ARSH_ri (i64 (LSH_ri $a, 32)), 32)>;
let Predicates = [HasMovsx], AddedComplexity = 1 in {
  def : Pat<(i64 (sext i32:$a)), (MOVSX_32 $a)>;
  def : Pat<(sext_inreg i64:$a, i32), (MOVSX_32 $a)>;
  foreach Type = [i8, i16] in {
    def : Pat<(sext_inreg i64:$a, Type), (Named<"MOVSX_" # Type.Size>.Instr $a)>;
    def : Pat<(sext_inreg i32:$a, Type),
              (Named<"MOVSX32_" # Type.Size>.Instr $a)>;
  }
}

//===----------------------------------------------------------------------===//
// Loads and stores
//===----------------------------------------------------------------------===//

class LoadRule<ValueType type, PatFrag op, string name>
    : Pat<(type (op Addr:$addr)), (Named<name>.Instr Addr:$addr)>;

// Immediate stores are made later, where the pointer's kind is known.
class StoreRule<ValueType type, PatFrag op, int width>
    : Pat<(op type:$value, Addr:$addr),
          (Named<"STX" # width>.Instr $value, Addr:$addr)>;

multiclass NarrowAccessRules<ValueType type, int width> {
  def : LoadRule<type, !cast<PatFrag>("extloadi" # width), "LDX" # width>;
  def : LoadRule<type, !cast<PatFrag>("zextloadi" # width), "LDX" # width>;
  let Predicates = [HasLdsx] in
  def : LoadRule<type, !cast<PatFrag>("sextloadi" # width), "LDXS" # width>;
  def : StoreRule<type, !cast<PatFrag>("truncstorei" # width), width>;
}

foreach Type = [i32, i64] in {
  def : LoadRule<Type, load, "LDX" # Type.Size>;
  def : StoreRule<Type, store, Type.Size>;
  defm : NarrowAccessRules<Type, 8>;
  defm : NarrowAccessRules<Type, 16>;
}
defm : NarrowAccessRules<i64, 32>;

//===----------------------------------------------------------------------===//
// Control
//===----------------------------------------------------------------------===//

def : Pat<(br bb:$target), (GOTO bb:$target)>;
def : Pat<(brind i64:$target), (GOTOX $target)>;
def : Pat<(Exit), (EXIT)>;

def : Pat<(Call tglobaladdr:$callee), (CALL tglobaladdr:$callee)>;
def : Pat<(Call FitsImm32:$helper), (CALL imm:$helper)>;
def : Pat<(Call i64:$callee), (CALLX $callee)>;
