//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Registers. `w3` is a way to spell r3 in a 32-bit instruction, not a place of
// its own: instructions name R registers whatever their width, and a 32-bit
// value lives in a whole register with an unspecified upper half. Truncation is
// therefore free, and every copy and spill moves 64 bits, which is the only
// width at which the verifier keeps pointers and links the copy to its source.
//
//===----------------------------------------------------------------------===//

let Namespace = "BPF" in {
def sub_32 : SubRegIndex<32>;

foreach I = 0...11 in {
  let HWEncoding = I in {
    def W#I : Register<"w"#I>;
    let SubRegIndices = [sub_32] in
    def R#I : RegisterWithSubRegs<"r"#I, [!cast<Register>("W"#I)]>,
              DwarfRegNum<[I]>;
  }
}
}

// In allocation order. r10 is the frame pointer; r11 belongs to the kernel.
def GPR : RegisterClass<"BPF", [i64, i32], 64,
                        (add (sequence "R%u", 1, 5), R0,
                             (sequence "R%u", 6, 11))>;

// Operands of inline assembly with the constraint `w`: the same registers, in a
// class that tells the printer how to spell them.
def AsmW : RegisterClass<"BPF", [i64, i32], 64, (sub GPR, R11)>;

// Operands of inline assembly that are bound to a `w` register by name.
def NamedW : RegisterClass<"BPF", [i32], 64, (sequence "W%u", 0, 11)>;

def CSR : CalleeSavedRegs<(sequence "R%u", 6, 10)>;
