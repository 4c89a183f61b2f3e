//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The one instruction format, and the values of its opcode's fields.
// Machine/InstrFacts.h reads them back from TSFlags.
//
//===----------------------------------------------------------------------===//

class InstrClass<bits<3> value> { bits<3> Value = value; }
def ClassLD    : InstrClass<0>;
def ClassLDX   : InstrClass<1>;
def ClassST    : InstrClass<2>;
def ClassSTX   : InstrClass<3>;
def ClassALU32 : InstrClass<4>;
def ClassJMP   : InstrClass<5>;
def ClassJMP32 : InstrClass<6>;
def ClassALU   : InstrClass<7>;

class AccessMode<bits<3> value> { bits<3> Value = value; }
def ModeIMM    : AccessMode<0>;
def ModeABS    : AccessMode<1>;
def ModeIND    : AccessMode<2>;
def ModeMEM    : AccessMode<3>;
def ModeMEMSX  : AccessMode<4>;
def ModeATOMIC : AccessMode<6>;

class AccessSize<int width, bits<2> value> {
  int Width = width;
  bits<2> Value = value;
}
def Size8  : AccessSize<8, 2>;
def Size16 : AccessSize<16, 1>;
def Size32 : AccessSize<32, 0>;
def Size64 : AccessSize<64, 3>;

// The fields are listed in a fixed order here. The encoder and the decoder
// arrange them for the byte order, and handle the second slot of a 64-bit load.
class BPFInstr<bits<8> opcode, dag outs, dag ins, string asm>
    : Instruction,
      AsmForm<!cast<Instruction>(NAME),
              !con(!setdagop(outs, ops), !setdagop(ins, ops)), asm> {
  bits<4> DstField = 0;
  bits<4> SrcField = 0;
  bits<16> OffField = 0;
  bits<32> ImmField = 0;
  bits<64> Inst;
  let Inst{63...56} = opcode;
  let Inst{55...52} = SrcField;
  let Inst{51...48} = DstField;
  let Inst{47...32} = OffField;
  let Inst{31...0} = ImmField;

  let Namespace = "BPF";
  let OutOperandList = outs;
  let InOperandList = ins;
  let AsmString = asm;
  let Size = 8;
  let hasSideEffects = false;
  let mayLoad = false;
  let mayStore = false;

  bits<8> OpcodeByte = opcode;
  // Tells apart instructions with the same opcode byte; 0 for the plain one.
  bits<9> Variant = 0;
  let TSFlags{7...0} = OpcodeByte;
  let TSFlags{16...8} = Variant;
  let TSFlags{17} = true; // Not a pseudo-instruction.
}

// Arithmetic and jumps. `source` is set if the second operand is a register.
class OperationInstr<InstrClass cls, bits<4> operation, bit source, dag outs,
                     dag ins, string asm>
    : BPFInstr<!or(!shl(operation, 4), !shl(source, 3), cls.Value), outs, ins,
               asm>;

class AccessInstr<InstrClass cls, AccessMode mode, AccessSize size, dag outs,
                  dag ins, string asm>
    : BPFInstr<!or(!shl(mode.Value, 5), !shl(size.Value, 3), cls.Value), outs,
               ins, asm>;

// Passes find an instruction's twins by changing a field and looking it up.
def InstrsByEncoding : GenericTable {
  let FilterClass = "BPFInstr";
  let CppTypeName = "EncodedInstr";
  let Fields = ["OpcodeByte", "Variant", "Opcode"];
  let PrimaryKey = ["OpcodeByte", "Variant"];
  let PrimaryKeyName = "lookupEncoding";
}
