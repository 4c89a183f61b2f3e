//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Turns bytes into instructions. Like the kernel, it refuses an instruction
// whose unused fields are not zero.
//
//===----------------------------------------------------------------------===//

#include "Compat/MC.h"
#include "MCTargetDesc/BPFMCAsmInfo.h"
#include "MCTargetDesc/BPFMCTargetDesc.h"
#include "MCTargetDesc/RegisterNames.h"
#include "MCTargetDesc/Slot.h"
#include "TargetInfo/BPFTargetInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDecoder.h"
#include "llvm/MC/MCDecoderOps.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/Compiler.h"
#include "llvm/Support/Debug.h"

#define DEBUG_TYPE "bpf-disassembler"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::MCD;

using DecodeStatus = MCDisassembler::DecodeStatus;

// NOLINTNEXTLINE(readability-identifier-naming): TableGen chooses the name.
static DecodeStatus DecodeGPRRegisterClass(MCInst &MI, uint64_t Number,
                                           uint64_t, const MCDisassembler *) {
  if (Number >= NumRegisters)
    return MCDisassembler::Fail;
  MI.addOperand(MCOperand::createReg(BPF::R0 + Number));
  return MCDisassembler::Success;
}

template <unsigned Width>
static DecodeStatus decodeSigned(MCInst &MI, uint64_t Field, uint64_t,
                                 const MCDisassembler *) {
  MI.addOperand(MCOperand::createImm(SignExtend64<Width>(Field)));
  return MCDisassembler::Success;
}

#include "BPFGenDisassemblerTables.inc"

namespace {
// The opcode bytes of the instructions that the generated decoder cannot read.
constexpr uint8_t WideLoadOpcode = 0x18;
constexpr uint8_t CallOpcode = 0x85;

class BPFDisassembler : public MCDisassembler {
public:
  using MCDisassembler::MCDisassembler;

  DecodeStatus getInstruction(MCInst &MI, uint64_t &Size,
                              ArrayRef<uint8_t> Bytes, uint64_t Address,
                              raw_ostream &) const override;

private:
  DecodeStatus decodeWideLoad(MCInst &MI, Slot Low, Slot High) const;
};
} // namespace

DecodeStatus BPFDisassembler::decodeWideLoad(MCInst &MI, Slot Low,
                                             Slot High) const {
  if (Low.Off || Hi_32(High.toBits()) ||
      DecodeGPRRegisterClass(MI, Low.Dst, 0, this) == Fail)
    return Fail;
  MI.setOpcode(Low.Src ? BPF::LD_pseudo : BPF::LD_imm64);
  if (Low.Src)
    MI.addOperand(MCOperand::createImm(Low.Src));
  MI.addOperand(MCOperand::createImm(Make_64(High.Imm, Low.Imm)));
  return Success;
}

DecodeStatus BPFDisassembler::getInstruction(MCInst &MI, uint64_t &Size,
                                             ArrayRef<uint8_t> Bytes,
                                             uint64_t Address,
                                             raw_ostream &) const {
  Size = std::min<uint64_t>(SlotSize, Bytes.size());
  if (Size < SlotSize)
    return Fail;
  endianness Order = getByteOrder(compat::deref(getContext().getAsmInfo()));
  Slot First = Slot::read(Bytes.data(), Order);

  if (First.Opcode == WideLoadOpcode) {
    if (Bytes.size() < 2 * SlotSize ||
        decodeWideLoad(MI, First, Slot::read(&Bytes[SlotSize], Order)) == Fail)
      return Fail;
    Size = 2 * SlotSize;
    return Success;
  }

  // The syntax does not say whether the callee is a helper, a function or a
  // kernel function, nor which module has the last.
  if (First.Opcode == CallOpcode)
    First.Src = First.Off = 0;
  return decodeInstruction(DecoderTable64, MI, First.toBits(), Address, this,
                           STI);
}

extern "C" LLVM_ABI LLVM_EXTERNAL_VISIBILITY void
LLVMInitializeBPFDisassembler() {
  for (Target *T : getTargets())
    TargetRegistry::RegisterMCDisassembler(
        *T,
        [](const Target &, const MCSubtargetInfo &STI, MCContext &Ctx)
            -> MCDisassembler * { return new BPFDisassembler(STI, Ctx); });
}
