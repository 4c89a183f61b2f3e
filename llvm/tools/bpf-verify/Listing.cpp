//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Instructions are spelt by our disassembler, but for those with a relocation,
// which get the name of what they refer to.
//
//===----------------------------------------------------------------------===//

#include "Listing.h"
#include "Compat/MC.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

static const Target &getTarget(const Triple &TT) {
  LLVMInitializeBPFTargetInfo();
  LLVMInitializeBPFTargetMC();
  LLVMInitializeBPFDisassembler();
  std::string Unused;
  return *TargetRegistry::lookupTarget(TT, Unused);
}

namespace {
class Speller {
public:
  explicit Speller(const Program &Code) : Code(Code), Texts(Code.Code.size()) {}

  StringRef get(unsigned At) {
    if (Texts[At].empty())
      Texts[At] = spell(At);
    return Texts[At];
  }

private:
  std::string disassemble(unsigned At) const;
  std::string getName(const Reference &Target) const;
  std::string spell(unsigned At) const;

  const Program &Code;
  std::vector<std::string> Texts;
  Triple TT{"bpfel"};
  const Target &BPF = getTarget(TT);
  std::unique_ptr<MCRegisterInfo> MRI{BPF.createMCRegInfo(TT)};
  MCTargetOptions Options;
  std::unique_ptr<MCAsmInfo> MAI{BPF.createMCAsmInfo(*MRI, TT, Options)};
  std::unique_ptr<MCInstrInfo> MII{BPF.createMCInstrInfo()};
  std::unique_ptr<MCSubtargetInfo> STI{BPF.createMCSubtargetInfo(TT, "", "")};
  MCContext Ctx = bpf::compat::createContext(TT, *MAI, *MRI, *STI, Options);
  std::unique_ptr<MCDisassembler> Decoder{BPF.createMCDisassembler(*STI, Ctx)};
  std::unique_ptr<MCInstPrinter> Printer{
      BPF.createMCInstPrinter(TT, 0, *MAI, *MII, *MRI)};
};
} // namespace

std::string Speller::disassemble(unsigned At) const {
  uint8_t Bytes[2 * SlotSize];
  ArrayRef<Slot> Slots = ArrayRef(Code.Code).drop_front(At).take_front(2);
  for (auto [I, S] : enumerate(Slots))
    S.write(Bytes + I * SlotSize, endianness::little);
  MCInst MI;
  uint64_t Size;
  if (Decoder->getInstruction(MI, Size, {Bytes, Slots.size() * SlotSize}, 0,
                              nulls()) != MCDisassembler::Success)
    return "<unknown>";
  std::string Text;
  raw_string_ostream OS(Text);
  Printer->printInst(&MI, 0, "", *STI, OS);
  replace(Text, '\t', ' ');
  return StringRef(Text).trim().str();
}

std::string Speller::getName(const Reference &Target) const {
  switch (Target.Is) {
  case Reference::Map:
    return Code.Maps[Target.Index].Name;
  case Reference::MapValue:
    return Code.Maps[Target.Index].Name + "+" + std::to_string(Target.Offset);
  case Reference::Function:
    return Code.Functions[Target.Index].Name.str();
  case Reference::JumpTable:
    return ".jumptables";
  default:
    return Target.Name;
  }
}

std::string Speller::spell(unsigned At) const {
  std::string Text = disassemble(At);
  auto Found = Code.References.find(At);
  if (Found == Code.References.end())
    return Text;
  const Reference &Target = Found->second;
  std::string Name = getName(Target);
  if (Target.Is == Reference::Poison)
    return "<unresolved: " + Name + ">";
  if (StringRef(Text).starts_with("call"))
    return "call " + Name;
  if (Target.Is == Reference::LoaderConstant || Target.Is == Reference::TypeId)
    return Text + " <" + Name + ">";
  return formatv("r{0} = {1} ll", unsigned(Code.Code[At].Dst), Name);
}

static std::string describe(const SourceLine &Line) {
  return formatv("{0}:{1}:{2}", Line.File, Line.Line, Line.Column);
}

/// Line 0 is that of code which the compiler made up.
static const SourceLine *getRealLine(const Program &Code, unsigned At) {
  const SourceLine *Line = Code.getLineAt(At);
  return Line && Line->Line ? Line : nullptr;
}

std::string bpf::describePlace(const Program &Code, unsigned At) {
  const SourceLine *Line = getRealLine(Code, At);
  return (Line ? describe(*Line) + ", " : "") + "instruction " +
         std::to_string(At);
}

void bpf::printSteps(raw_ostream &OS, const Program &Code,
                     const VerifierOptions &Options, const Verdict &Result) {
  Speller Texts(Code);
  const SourceLine *Shown = nullptr;
  trace(Code, Options, Result, [&](unsigned At, StringRef Changes) {
    const SourceLine *Line = getRealLine(Code, At);
    if (Line &&
        (!Shown || Line->Line != Shown->Line || Line->File != Shown->File)) {
      OS << "  ; " << describe(*Line) << (Line->Text.empty() ? "" : ": ")
         << Line->Text.trim() << '\n';
      Shown = Line;
    }
    OS << formatv("{0,7}: ", At);
    if (Changes.empty())
      OS << Texts.get(At) << '\n';
    else
      OS << formatv("{0,-36} ; {1}\n", Texts.get(At), Changes);
  });
}

void bpf::printProfile(raw_ostream &OS, const Program &Code,
                       const Verdict &Result) {
  constexpr size_t MostRows = 20;
  struct Row {
    uint64_t Visits = 0;
    StringRef Text;
  };
  // Code without lines counts towards its function.
  MapVector<std::pair<StringRef, unsigned>, Row> ByLine;
  uint64_t Total = 0;
  for (auto [At, Visits] : enumerate(Result.Visits)) {
    if (!Visits)
      continue;
    const SourceLine *Line = getRealLine(Code, At);
    Row &R = Line ? ByLine[{Line->File, Line->Line}]
                  : ByLine[{Code.Functions[Code.getFunctionAt(At)].Name, 0}];
    R.Visits += Visits;
    R.Text = Line ? Line->Text.trim() : "";
    Total += Visits;
  }
  auto Rows = ByLine.takeVector();
  sort(Rows, [](const auto &A, const auto &B) {
    return std::tie(B.second.Visits, A.first) <
           std::tie(A.second.Visits, B.first);
  });

  auto PrintShare = [&](uint64_t Visits) -> raw_ostream & {
    return OS << formatv("{0,9} {1,6:P1}  ", Visits, double(Visits) / Total);
  };
  uint64_t Rest = Total;
  for (const auto &[Place, R] : ArrayRef(Rows).take_front(MostRows)) {
    PrintShare(R.Visits) << Place.first;
    if (Place.second)
      OS << ':' << Place.second;
    OS << (R.Text.empty() ? "" : ": ") << R.Text << '\n';
    Rest -= R.Visits;
  }
  if (Rest)
    PrintShare(Rest) << "all other lines\n";
}
