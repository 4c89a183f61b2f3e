//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds what would keep the linked object from loading.
//
//===----------------------------------------------------------------------===//

#include "Errors.h"
#include "Link.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;
using namespace llvm::bpf::link;

static ArrayRef<Annotation> getAnnotations(const Object &Linked,
                                           AnnotationKind Kind,
                                           uint32_t SectionName) {
  auto It = Linked.Info.Annotations[Kind].find(SectionName);
  if (It == Linked.Info.Annotations[Kind].end())
    return {};
  return It->second;
}

/// The source line at an offset, or else the symbol there.
static std::string describePlace(const Object &Linked, unsigned Index,
                                 uint64_t Offset, StringPool &Strings) {
  const std::string &Name = Linked.Sections[Index].Name;
  const auto *Around = find_if(ArrayRef(Linked.Symbols), [&](const Symbol &S) {
    return S.Section == Index && Offset - S.Value < S.Size;
  });
  if (Around == ArrayRef(Linked.Symbols).end())
    return "in section '" + Name + "'";
  for (const Annotation &Line :
       reverse(getAnnotations(Linked, Lines, Strings.add(Name))))
    if (Around->Value <= Line.Offset && Line.Offset <= Offset)
      return (Strings[Line.Type] + ":" +
              Twine(BTF::BPFLineInfo{0, 0, 0, Line.Detail}.getLine()))
          .str();
  return "in '" + Around->Name + "'";
}

static bool reportUndefined(const Object &Linked, StringPool &Strings) {
  StringSet<> Settled = Linked.Info.findKernelSymbols(Strings);
  bool Found = false;
  for (auto [Index, Place] : enumerate(Linked.Sections))
    for (const Relocation &R : Place.Relocations) {
      const Symbol &S = Linked.Symbols[R.Symbol];
      if (S.isDefined() || S.isLocal() || !Settled.insert(S.Name).second)
        continue;
      reportError(describePlace(Linked, Index, R.Offset, Strings) + ": '" +
                  demangle(S.Name) +
                  "' is not defined in any file; if it is the kernel's, "
                  "declare it __ksym and compile with -g");
      Found = true;
    }
  return Found;
}

/// The kernel wants BTF for all functions of a program or for none.
static void warnOfMissingTypes(const Object &Linked, StringPool &Strings) {
  if (Linked.Info.Annotations[Functions].empty())
    return;
  for (const Symbol &S : Linked.Symbols) {
    if (S.Type != ELF::STT_FUNC || !S.isDefined() || S.Section == ELF::SHN_ABS)
      continue;
    uint32_t Name = Strings.add(Linked.Sections[S.Section].Name);
    if (none_of(getAnnotations(Linked, Functions, Name),
                [&](const Annotation &Note) { return Note.Offset == S.Value; }))
      return reportWarning("'" + demangle(S.Name) +
                           "' has no BTF, unlike other functions, so a program "
                           "may not load; compile every file with -g");
  }
}

void bpf::link::checkCompleteness(const Object &Linked, StringPool &Strings) {
  if (any_of(Linked.Sections, [](const Section &S) {
        return StringRef(S.Name).starts_with(".init_array") ||
               StringRef(S.Name).starts_with(".ctors");
      }))
    fail("loaders run no constructors; give each global variable a constant "
         "initializer");
  if (reportUndefined(Linked, Strings))
    std::exit(1);
  warnOfMissingTypes(Linked, Strings);
}
