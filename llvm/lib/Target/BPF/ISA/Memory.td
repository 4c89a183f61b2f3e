//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Loads, stores and atomics. The address is always the last two operands.
//
//===----------------------------------------------------------------------===//

defvar AddressOperand = (ins (Address $base, $off):$addr);

class DataReg<AccessSize size, RegisterOperand narrow> {
  RegisterOperand Reg = !if(!eq(size.Width, 64), RReg, narrow);
}

// Reads memory at the source register into the destination register.
class Load<InstrClass cls, AccessMode mode, AccessSize size,
           RegisterOperand reg, string asm>
    : AccessInstr<cls, mode, size, (outs reg:$dst), AddressOperand, asm> {
  bits<4> dst;
  bits<4> base;
  bits<16> off;
  let DstField = dst;
  let SrcField = base;
  let OffField = off;
  let mayLoad = true;
}

// Writes memory at the destination register.
class Store<InstrClass cls, AccessMode mode, AccessSize size, dag outs, dag ins,
            string asm>
    : AccessInstr<cls, mode, size, outs, !con(ins, AddressOperand), asm> {
  bits<4> base;
  bits<16> off;
  let DstField = base;
  let OffField = off;
  let mayStore = true;
}

class RegisterStore<AccessMode mode, AccessSize size, int operation, dag outs,
                    RegisterOperand reg, string asm>
    : Store<ClassSTX, mode, size, outs, (ins reg:$src), asm> {
  bits<4> src;
  let SrcField = src;
  let ImmField = operation;
  let Variant = operation;
}

foreach Size = [Size8, Size16, Size32, Size64] in {
  defvar Pointer = "(u" # Size.Width # " *)($addr)";
  defvar Data = DataReg<Size, NarrowReg>.Reg;
  defvar Ordered = DataReg<Size, WReg>.Reg;

  def LDX#Size.Width
      : Load<ClassLDX, ModeMEM, Size, Data, "$dst = *" # Pointer>;
  def STX#Size.Width
      : RegisterStore<ModeMEM, Size, 0, (outs), Data, "*" # Pointer # " = $src">;
  def ST#Size.Width : Store<ClassST, ModeMEM, Size, (outs), (ins Imm32:$imm),
                            "*" # Pointer # " = $imm"> {
    bits<32> imm;
    let ImmField = imm;
  }

  def LOAD_ACQ#Size.Width : Load<ClassSTX, ModeATOMIC, Size, Ordered,
                                 "$dst = load_acquire(" # Pointer # ")"> {
    let ImmField = 0x100;
    let Variant = 0x100;
  }
  def STORE_REL#Size.Width
      : RegisterStore<ModeATOMIC, Size, 0x110, (outs), Ordered,
                      "store_release(" # Pointer # ", $src)">;
}

foreach Size = [Size8, Size16, Size32] in
def LDXS#Size.Width : Load<ClassLDX, ModeMEMSX, Size, RReg,
                           "$dst = *(s" # Size.Width # " *)($addr)">;

class Atomic<AccessSize size, int operation, dag outs, RegisterOperand reg,
             string asm>
    : RegisterStore<ModeATOMIC, size, operation, outs, reg, asm> {
  let mayLoad = true;
}

class FetchingAtomic<AccessSize size, int operation, string asm,
                     RegisterOperand reg = DataReg<size, WReg>.Reg>
    : Atomic<size, !or(operation, 1), (outs reg:$old), reg, "$old = " # asm> {
  let Constraints = "$old = $src";
}

multiclass AtomicArithmetic<int operation, string sign, string name,
                            RegisterOperand narrow = WReg> {
  foreach Size = [Size32, Size64] in {
    defvar Pointer = "(u" # Size.Width # " *)($addr)";
    def LOCK_#NAME#Size.Width
        : Atomic<Size, operation, (outs), DataReg<Size, narrow>.Reg,
                 "lock *" # Pointer # " " # sign # "= $src">;
    def FETCH_#NAME#Size.Width
        : FetchingAtomic<Size, operation,
                         "atomic_fetch_" # name # "(" # Pointer # ", $src)">;
  }
}

// The 32-bit `lock +=` is older than the `w` spelling.
defm ADD : AtomicArithmetic<0x00, "+", "add", NarrowReg>;
defm OR  : AtomicArithmetic<0x40, "|", "or">;
defm AND : AtomicArithmetic<0x50, "&", "and">;
defm XOR : AtomicArithmetic<0xa0, "^", "xor">;

def XCHG32 : FetchingAtomic<Size32, 0xe0, "xchg32_32($addr, $src)">;
def XCHG64 : FetchingAtomic<Size64, 0xe0, "xchg_64($addr, $src)">;

let Uses = [R0], Defs = [R0] in {
  def CMPXCHG32 : Atomic<Size32, 0xf1, (outs), WReg,
                         "w0 = cmpxchg32_32($addr, w0, $src)">;
  def CMPXCHG64 : Atomic<Size64, 0xf1, (outs), RReg,
                         "r0 = cmpxchg_64($addr, r0, $src)">;
}

// The legacy packet loads are calls in disguise, and end the program if the
// offset is outside the packet.
let Uses = [R6], Defs = [R0, R1, R2, R3, R4, R5], hasSideEffects = true,
    mayLoad = true in
foreach Size = [Size8, Size16, Size32] in {
  defvar Packet = "r0 = *(u" # Size.Width # " *)skb";
  def LD_ABS#Size.Width : AccessInstr<ClassLD, ModeABS, Size, (outs),
                                      (ins Imm32:$imm), Packet # "[$imm]"> {
    bits<32> imm;
    let ImmField = imm;
  }
  def LD_IND#Size.Width : AccessInstr<ClassLD, ModeIND, Size, (outs),
                                      (ins RReg:$src), Packet # "[$src]"> {
    bits<4> src;
    let SrcField = src;
  }
  def LD_IND_OFF#Size.Width
      : AccessInstr<ClassLD, ModeIND, Size, (outs), (ins RReg:$src, Imm32:$imm),
                    Packet # "[$src + $imm]"> {
    bits<4> src;
    bits<32> imm;
    let SrcField = src;
    let ImmField = imm;
    let Variant = 1;
  }
}
