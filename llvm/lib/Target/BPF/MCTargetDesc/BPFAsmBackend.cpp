//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Fills in fields once the layout is known, and decides which of them become
// relocations. Whatever BPF has no relocation for is an error here.
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/BPFMCTargetDesc.h"
#include "MCTargetDesc/Fixups.h"
#include "MCTargetDesc/Slot.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCAssembler.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/MCSection.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCValue.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::bpf;

std::string bpf::describeOverflow(FixupKind Kind, int64_t Value) {
  switch (Kind) {
  case FixupDisplacement:
    return formatv("offset {0} does not fit in 16 signed bits", Value);
  case FixupNearJump:
    return formatv("a jump of {0} slots does not fit in 16 signed bits; "
                   "'gotol' reaches further",
                   Value);
  case FixupFarJump:
    return formatv("a jump of {0} slots does not fit in 32 signed bits", Value);
  case FixupCall:
    return formatv("call target {0} does not fit in 32 bits", Value);
  default:
    return formatv("immediate {0} does not fit in 32 bits; load it into a "
                   "register with 'll'",
                   Value);
  }
}

namespace {
/// A fixup with all that is known of it after layout.
struct Site {
  const MCFragment &Fragment;
  const MCFixup &Fixup;
  const MCValue &Target;
  uint8_t *Data;
};

class BPFAsmBackend : public MCAsmBackend {
public:
  explicit BPFAsmBackend(endianness Order) : MCAsmBackend(Order) {}

  std::unique_ptr<MCObjectTargetWriter>
  createObjectTargetWriter() const override {
    return createELFObjectWriter();
  }
  std::optional<MCFixupKind> getFixupKind(StringRef Name) const override;
  MCFixupKindInfo getFixupKindInfo(MCFixupKind Kind) const override;
  void applyFixup(const MCFragment &Fragment, const MCFixup &Fixup,
                  const MCValue &Target, uint8_t *Data, uint64_t Value,
                  bool IsResolved) override;
  bool writeNopData(raw_ostream &OS, uint64_t Count,
                    const MCSubtargetInfo *) const override;

private:
  void applyData(const Site &S);
  void applyConstant(const Site &S);
  void applyWideLoad(const Site &S);
  void applyJump(const Site &S);
  void applyCall(const Site &S);
  void checkSlotBoundary(const Site &S);

  int64_t relocate(const Site &S);
  int64_t getDistanceToTarget(const Site &S) const;
  bool hasStrayBytes(const MCSection &Section) const;
  void setDistance(const Site &S, int64_t Bytes);
  void setField(const Site &S, int64_t Value);
  uint64_t getOffset(const Site &S) const {
    return Asm->getFragmentOffset(S.Fragment) + S.Fixup.getOffset();
  }
  void fail(const Site &S, const Twine &Message) const {
    getContext().reportError(S.Fixup.getLoc(), Message);
  }
};
} // namespace

std::optional<MCFixupKind> BPFAsmBackend::getFixupKind(StringRef Name) const {
  return StringSwitch<std::optional<MCFixupKind>>(Name)
#define ELF_RELOC(Name, Type) .Case(#Name, FirstLiteralRelocationKind + Type)
#include "llvm/BinaryFormat/ELFRelocs/BPF.def"
#undef ELF_RELOC
      .Default(std::nullopt);
}

MCFixupKindInfo BPFAsmBackend::getFixupKindInfo(MCFixupKind Kind) const {
  static constexpr MCFixupKindInfo Infos[] = {
      {"imm32", 32, 32, 0},        {"imm64", 32, 32, 0},
      {"displacement", 16, 16, 0}, {"near_jump", 16, 16, 0},
      {"far_jump", 32, 32, 0},     {"call", 32, 32, 0},
      {"slot_boundary", 0, 0, 0}};
  static_assert(std::size(Infos) ==
                FixupSlotBoundary - FirstTargetFixupKind + 1);
  if (mc::isRelocation(Kind))
    return {};
  if (Kind < FirstTargetFixupKind)
    return MCAsmBackend::getFixupKindInfo(Kind);
  return Infos[Kind - FirstTargetFixupKind];
}

/// Whether the target is a place in the section of the fixup.
static bool isInSameSection(const Site &S) {
  const MCSymbol *Symbol = S.Target.getAddSym();
  return Symbol && !S.Target.getSubSym() && Symbol->isInSection() &&
         &Symbol->getSection() == S.Fragment.getParent();
}

/// Returns the target's value if it is a number. Otherwise makes a relocation
/// and returns its addend, which BPF keeps in the relocated field.
int64_t BPFAsmBackend::relocate(const Site &S) {
  uint64_t Value = S.Target.getConstant();
  if (S.Target.getSubSym())
    fail(S, "the two symbols of a difference must be defined in one section");
  else if (S.Target.getAddSym())
    Asm->getWriter().recordRelocation(S.Fragment, S.Fixup, S.Target, Value);
  return Value;
}

int64_t BPFAsmBackend::getDistanceToTarget(const Site &S) const {
  return Asm->getSymbolOffset(*S.Target.getAddSym()) + S.Target.getConstant() -
         getOffset(S);
}

void BPFAsmBackend::setField(const Site &S, int64_t Value) {
  auto Kind = FixupKind(S.Fixup.getKind());
  if (!fitsField(Kind, Value))
    return fail(S, describeOverflow(Kind, Value));
  Slot Fields = Slot::read(S.Data, Endian);
  if (Kind == FixupDisplacement || Kind == FixupNearJump)
    Fields.Off = Value;
  else
    Fields.Imm = Value;
  Fields.write(S.Data, Endian);
}

bool BPFAsmBackend::hasStrayBytes(const MCSection &Section) const {
  for (const MCFragment &Fragment : Section)
    for (const MCFixup &Fixup : Fragment.getFixups())
      if (Fixup.getKind() == FixupSlotBoundary &&
          (Asm->getFragmentOffset(Fragment) + Fixup.getOffset()) % SlotSize)
        return true;
  return false;
}

/// Jumps and calls count slots from the instruction after them.
void BPFAsmBackend::setDistance(const Site &S, int64_t Bytes) {
  if (Bytes % SlotSize == 0)
    return setField(S, Bytes / SlotSize - 1);
  // If stray bytes are the cause, the error belongs where they are.
  if (!getContext().hadError() && !hasStrayBytes(*S.Fragment.getParent()))
    fail(S, "the target is not at the start of an instruction");
}

void BPFAsmBackend::applyData(const Site &S) {
  unsigned Bits = getFixupKindInfo(S.Fixup.getKind()).TargetSize;
  if (Bits < 32 && !S.Target.isAbsolute())
    return fail(S, "an address needs 4 or 8 bytes");
  int64_t Value = relocate(S);
  if (!isIntN(Bits, Value) && !isUIntN(Bits, Value))
    return fail(S, formatv("value {0} does not fit in {1} bits", Value, Bits));
  unsigned Size = Bits / 8;
  for (unsigned I = 0; I != Size; ++I)
    S.Data[Endian == endianness::little ? I : Size - 1 - I] = Value >> 8 * I;
}

void BPFAsmBackend::applyConstant(const Site &S) {
  if (S.Target.isAbsolute() || S.Target.getSubSym())
    return setField(S, relocate(S));
  StringRef Name = S.Target.getAddSym()->getName();
  fail(S, formatv("'{0}' is not a constant; an address is loaded with "
                  "'rN = {0} ll'",
                  Name));
}

void BPFAsmBackend::applyWideLoad(const Site &S) {
  int64_t Value = relocate(S);
  setField(S, Value);
  if (S.Target.isAbsolute()) {
    Slot UpperHalf;
    UpperHalf.Imm = Hi_32(Value);
    UpperHalf.write(S.Data + SlotSize, Endian);
  } else if (!fitsField(FixupImm32, Value)) {
    fail(S, formatv("offset {0} from a symbol does not fit in 32 bits", Value));
  }
}

void BPFAsmBackend::applyJump(const Site &S) {
  if (S.Target.isAbsolute() || S.Target.getSubSym())
    return setField(S, relocate(S));
  if (isInSameSection(S))
    return setDistance(S, getDistanceToTarget(S));
  const MCSymbol &Label = *S.Target.getAddSym();
  fail(S, formatv("cannot jump to '{0}', which is {1}", Label.getName(),
                  Label.isUndefined() ? "not defined" : "in another section"));
}

void BPFAsmBackend::applyCall(const Site &S) {
  if (S.Target.isAbsolute() || S.Target.getSubSym())
    return setField(S, relocate(S));

  // The source field tells a call of a function from a call of a helper.
  Slot Fields = Slot::read(S.Data, Endian);
  Fields.Src = 1;
  Fields.write(S.Data, Endian);

  // A linker may replace a function that is not local.
  bool IsFinal = isInSameSection(S) &&
                 Asm->getWriter().isSymbolRefDifferenceFullyResolvedImpl(
                     *S.Target.getAddSym(), S.Fragment, /*InSet=*/false,
                     /*IsPCRel=*/true);
  setDistance(S, IsFinal ? getDistanceToTarget(S) : relocate(S));
}

void BPFAsmBackend::checkSlotBoundary(const Site &S) {
  // One stray byte displaces all that follows, so only the first is reported.
  unsigned Stray = getOffset(S) % SlotSize;
  if (Stray && S.Fragment.getParent()->hasInstructions() &&
      !getContext().hadError())
    fail(S, formatv("the size of the code is not a multiple of 8 bytes: {0} "
                    "left over here",
                    Stray));
}

void BPFAsmBackend::applyFixup(const MCFragment &Fragment, const MCFixup &Fixup,
                               const MCValue &Target, uint8_t *Data,
                               uint64_t Value, bool IsResolved) {
  if (mc::isRelocation(Fixup.getKind()))
    return maybeAddReloc(Fragment, Fixup, Target, Value, IsResolved);
  // An expression that LLVM could not evaluate, and has reported.
  if (IsResolved && !Target.isAbsolute())
    return;

  Site S{Fragment, Fixup, Target, Data};
  switch (Fixup.getKind()) {
  case FixupImm32:
  case FixupDisplacement:
    return applyConstant(S);
  case FixupImm64:
    return applyWideLoad(S);
  case FixupNearJump:
  case FixupFarJump:
    return applyJump(S);
  case FixupCall:
    return applyCall(S);
  case FixupSlotBoundary:
    return checkSlotBoundary(S);
  default:
    return applyData(S);
  }
}

bool BPFAsmBackend::writeNopData(raw_ostream &OS, uint64_t Count,
                                 const MCSubtargetInfo *) const {
  // `goto +0` is the same in both byte orders.
  static constexpr char Nop[SlotSize] = {0x05};
  OS.write_zeros(Count % SlotSize);
  for (uint64_t I = 0; I != Count / SlotSize; ++I)
    OS.write(Nop, SlotSize);
  return true;
}

MCAsmBackend *bpf::createAsmBackend(const Target &, const MCSubtargetInfo &STI,
                                    const MCRegisterInfo &,
                                    const MCTargetOptions &) {
  return new BPFAsmBackend(STI.getTargetTriple().isLittleEndian()
                               ? endianness::little
                               : endianness::big);
}
