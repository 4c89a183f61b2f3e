//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Puts the parts of the MC layer together as llvm-mc does.
//
//===----------------------------------------------------------------------===//

#include "MCLayer.h"
#include "Compat/MC.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/FormattedStream.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;
using namespace llvm::bpf;

// LLVM's allocators poison memory in their inline code but, as libLLVM is not
// instrumented, do not always unpoison it.
extern "C" LLVM_EXTERNAL_VISIBILITY const char *__asan_default_options() {
  return "allow_user_poisoning=0";
}

void bpf::require(bool Holds, const Twine &Failure) {
  if (!Holds)
    reportFatalInternalError(Failure);
}

MCLayer::MCLayer(StringRef TripleName) : TT(TripleName) {
  LLVMInitializeBPFTargetInfo();
  LLVMInitializeBPFTargetMC();
  LLVMInitializeBPFAsmParser();
  LLVMInitializeBPFDisassembler();
  std::string Error;
  TheTarget = TargetRegistry::lookupTarget(TT, Error);
  require(TheTarget, Error);
  MRI.reset(TheTarget->createMCRegInfo(TT));
  MAI.reset(TheTarget->createMCAsmInfo(*MRI, TT, Options));
  MII.reset(TheTarget->createMCInstrInfo());
  STI.reset(TheTarget->createMCSubtargetInfo(TT, "", ""));
}

const MCLayer &MCLayer::get(bool BigEndian) {
  static const MCLayer Little("bpfel"), Big("bpfeb");
  return BigEndian ? Big : Little;
}

std::optional<std::string> MCLayer::assemble(StringRef Source,
                                             Output Kind) const {
  SourceMgr Sources;
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBufferCopy(Source), SMLoc());
  Sources.setDiagHandler([](const SMDiagnostic &, void *) {});
  MCContext Ctx =
      bpf::compat::createContext(TT, *MAI, *MRI, *STI, Options, &Sources);
  Ctx.setDiagnosticHandler([](auto &&...) {});
  Ctx.setUseNamesOnTempLabels(true);
  std::unique_ptr<MCObjectFileInfo> FileInfo(
      TheTarget->createMCObjectFileInfo(Ctx, /*PIC=*/false));
  Ctx.setObjectFileInfo(FileInfo.get());

  SmallString<0> Result;
  raw_svector_ostream OS(Result);
  std::unique_ptr<MCStreamer> Streamer;
  if (Kind == Output::Object) {
    std::unique_ptr<MCAsmBackend> Backend(
        TheTarget->createMCAsmBackend(*STI, *MRI, Options));
    std::unique_ptr<MCObjectWriter> Writer = Backend->createObjectWriter(OS);
    std::unique_ptr<MCCodeEmitter> Emitter(
        TheTarget->createMCCodeEmitter(*MII, Ctx));
    Streamer.reset(TheTarget->createMCObjectStreamer(
        TT, Ctx, std::move(Backend), std::move(Writer), std::move(Emitter),
        *STI));
  } else {
    std::unique_ptr<MCInstPrinter> Printer(
        TheTarget->createMCInstPrinter(TT, 0, *MAI, *MII, *MRI));
    Streamer.reset(TheTarget->createAsmStreamer(
        Ctx, std::make_unique<formatted_raw_ostream>(OS), std::move(Printer),
        nullptr, nullptr));
  }

  std::unique_ptr<MCAsmParser> Parser(
      createMCAsmParser(Sources, Ctx, *Streamer, *MAI));
  std::unique_ptr<MCTargetAsmParser> TargetParser(
      bpf::compat::createTargetParser(*TheTarget, *STI, *Parser, *MII,
                                      Options));
  Parser->setTargetParser(*TargetParser);
  if (Parser->Run(/*NoInitialTextSection=*/false))
    return std::nullopt;
  return std::string(Result);
}

MCLayer::Decoded MCLayer::disassemble(ArrayRef<uint8_t> Bytes) const {
  MCContext Ctx = bpf::compat::createContext(TT, *MAI, *MRI, *STI, Options);
  std::unique_ptr<MCDisassembler> Disassembler(
      TheTarget->createMCDisassembler(*STI, Ctx));
  Decoded Result;
  MCInst MI;
  if (Disassembler->getInstruction(MI, Result.Size, Bytes, 0, nulls()) !=
      MCDisassembler::Success)
    return Result;
  std::unique_ptr<MCInstPrinter> Printer(
      TheTarget->createMCInstPrinter(TT, 0, *MAI, *MII, *MRI));
  raw_string_ostream OS(Result.Text);
  Printer->printInst(&MI, 0, "", *STI, OS);
  return Result;
}
