//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Errors in the text are for the user's own assembler to report.
//
//===----------------------------------------------------------------------===//

#include "Support/Assembler.h"
#include "Compat/MC.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

bool bpf::streamAssembly(
    const TargetMachine &TM, StringRef Text,
    function_ref<std::unique_ptr<MCStreamer>(MCContext &)> MakeStreamer) {
  const Target &BPF = TM.getTarget();
  const MCSubtargetInfo &CPU = compat::deref(TM.getMCSubtargetInfo());
  const MCAsmInfo &MAI = compat::deref(TM.getMCAsmInfo());
  const MCRegisterInfo &MRI = compat::deref(TM.getMCRegisterInfo());
  const MCTargetOptions &Options = TM.Options.MCOptions;
  SourceMgr Sources;
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBufferCopy(Text), SMLoc());
  Sources.setDiagHandler([](const SMDiagnostic &, void *) {});
  MCContext Ctx = compat::createContext(TM.getTargetTriple(), MAI, MRI, CPU,
                                        Options, &Sources);
  Ctx.setDiagnosticHandler([](auto &&...) {});
  std::unique_ptr<MCObjectFileInfo> FileInfo(
      BPF.createMCObjectFileInfo(Ctx, /*PIC=*/false));
  Ctx.setObjectFileInfo(FileInfo.get());

  std::unique_ptr<MCStreamer> Streamer = MakeStreamer(Ctx);
  std::unique_ptr<MCAsmParser> Parser(
      createMCAsmParser(Sources, Ctx, *Streamer, MAI));
  std::unique_ptr<MCTargetAsmParser> TargetParser(compat::createTargetParser(
      BPF, CPU, *Parser, *TM.getMCInstrInfo(), Options));
  if (!TargetParser)
    return false;
  Parser->setTargetParser(*TargetParser);
  return !Parser->Run(/*NoInitialTextSection=*/false);
}

SmallString<0> bpf::assemble(const TargetMachine &TM, StringRef Text) {
  const Target &BPF = TM.getTarget();
  const MCSubtargetInfo &CPU = compat::deref(TM.getMCSubtargetInfo());
  SmallString<0> Object;
  raw_svector_ostream OS(Object);
  auto MakeStreamer = [&](MCContext &Ctx) {
    std::unique_ptr<MCAsmBackend> Backend(BPF.createMCAsmBackend(
        CPU, compat::deref(TM.getMCRegisterInfo()), TM.Options.MCOptions));
    std::unique_ptr<MCObjectWriter> Writer = Backend->createObjectWriter(OS);
    return std::unique_ptr<MCStreamer>(BPF.createMCObjectStreamer(
        TM.getTargetTriple(), Ctx, std::move(Backend), std::move(Writer),
        std::unique_ptr<MCCodeEmitter>(
            BPF.createMCCodeEmitter(*TM.getMCInstrInfo(), Ctx)),
        CPU));
  };
  if (!streamAssembly(TM, Text, MakeStreamer))
    return {};
  return Object;
}
