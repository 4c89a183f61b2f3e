//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Decides which files and members of archives take part.
//
// As with LLD, the place of an archive on the command line matters only among
// the archives: the first that defines a needed symbol supplies it.
//
//===----------------------------------------------------------------------===//

#include "Errors.h"
#include "Link.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Object/Archive.h"

using namespace llvm;
using namespace llvm::bpf::link;

namespace {
/// An object or a module, and what it means to the others.
struct Unit {
  std::optional<Object> Native;
  std::unique_ptr<Module> Bitcode;
  std::string Name;
  bool IsLittleEndian = true;
  std::vector<std::string> Needed, Strong, Weak, Programs, ExceptionCallbacks;

  void define(StringRef Symbol, StringRef Section, bool IsWeak, bool IsProgram);
  void noteTag(StringRef Tag);
};

class Resolver {
public:
  Resolver(LLVMContext &Context, StringPool &Strings)
      : Context(Context), Strings(Strings) {}
  void addFile(StringRef Path);
  Inputs resolve();

private:
  bool addUnit(MemoryBufferRef File);
  void addArchive(MemoryBufferRef File);
  void take(size_t Index);

  LLVMContext &Context;
  StringPool &Strings;
  std::vector<Unit> Units;
  /// The files that were named, and the members that are taken.
  std::vector<size_t> Named, Taken;
  /// The first member of an archive that defines each symbol.
  StringMap<size_t> Offered;
  StringMap<size_t> StrongDefinitions;
  StringSet<> Defined;
};
} // namespace

void Unit::define(StringRef Symbol, StringRef Section, bool IsWeak,
                  bool IsProgram) {
  if (IsProgram)
    Programs.emplace_back(Symbol);
  // Loaders would find the code of an overridden program.
  ((IsWeak && !IsProgram) || holdsOneValue(Section) ? Weak : Strong)
      .emplace_back(Symbol);
}

void Unit::noteTag(StringRef Tag) {
  if (!Tag.consume_front("exception_callback:"))
    return;
  ExceptionCallbacks.emplace_back(Tag);
  Needed.emplace_back(Tag);
}

static Unit describe(Object Native, const StringPool &Strings) {
  Unit U;
  U.Name = Native.Name;
  U.IsLittleEndian = Native.Order == endianness::little;
  for (const Symbol &S : Native.Symbols) {
    bool IsWeak = S.Binding == ELF::STB_WEAK;
    if (S.isLocal() || (IsWeak && !S.isDefined()))
      continue;
    const Section &Home =
        Native.Sections[S.Section == ELF::SHN_ABS ? 0 : S.Section];
    if (S.isDefined())
      U.define(S.Name, Home.Name, IsWeak, Home.holdsPrograms());
    else
      U.Needed.push_back(S.Name);
  }
  for (const TypeRecord &Record : Native.Info.Types)
    if (Record.getKind() == BTF::BTF_KIND_DECL_TAG)
      U.noteTag(Strings[Record.Name]);
  U.Native = std::move(Native);
  return U;
}

static Unit describe(std::unique_ptr<Module> M, StringRef Path) {
  if (!M->getTargetTriple().isBPF())
    fail(Path + ": not bitcode for BPF");
  if (verifyModule(*M))
    fail(Path + ": the bitcode is damaged");
  Unit U;
  U.Name = M->getSourceFileName();
  U.IsLittleEndian = M->getTargetTriple().isLittleEndian();
  for (const GlobalValue &V : M->global_values()) {
    if (V.hasLocalLinkage() || V.hasExternalWeakLinkage() ||
        V.getName().starts_with("llvm."))
      continue;
    if (V.isDeclarationForLinker())
      U.Needed.emplace_back(V.getName());
    else
      U.define(V.getName(), V.getSection(), V.isWeakForLinker(),
               isa<Function>(V) && isProgramSection(V.getSection()));
  }
  for (const Function &F : *M)
    if (const DISubprogram *Source = F.getSubprogram();
        Source && Source->getAnnotations())
      for (const Metadata *Tag : Source->getAnnotations()->operands())
        if (const auto *Text =
                dyn_cast<MDString>(cast<MDNode>(Tag)->getOperand(1)))
          U.noteTag(Text->getString());
  U.Bitcode = std::move(M);
  return U;
}

/// Returns false if \p File is neither bitcode nor an object.
bool Resolver::addUnit(MemoryBufferRef File) {
  StringRef Path = File.getBufferIdentifier();
  file_magic Kind = identify_magic(File.getBuffer());
  if (Kind == file_magic::bitcode)
    Units.push_back(
        describe(check(parseBitcodeFile(File, Context), Path), Path));
  else if (Kind == file_magic::elf_relocatable)
    Units.push_back(describe(Object::read(File, Strings), Strings));
  else
    return false;
  return true;
}

void Resolver::addArchive(MemoryBufferRef File) {
  StringRef Path = File.getBufferIdentifier();
  auto Archive = check(object::Archive::create(File), Path);
  Error E = Error::success();
  for (const object::Archive::Child &Member : Archive->children(E)) {
    // A copy, since a member is not aligned.
    auto Copy = MemoryBuffer::getMemBufferCopy(
        check(Member.getBuffer(), Path),
        Path + "(" + check(Member.getName(), Path) + ")");
    if (!addUnit(*Copy))
      continue;
    Unit &U = Units.back();
    U.Name = Copy->getBufferIdentifier();
    for (const std::string &Name : concat<std::string>(U.Strong, U.Weak))
      Offered.try_emplace(Name, Units.size() - 1);
  }
  check(std::move(E), Path);
}

void Resolver::addFile(StringRef Path) {
  auto File = check(errorOrToExpected(MemoryBuffer::getFile(Path)), Path);
  if (identify_magic(File->getBuffer()) == file_magic::archive)
    return addArchive(*File);
  if (!addUnit(*File))
    fail(Path + ": not an object, a bitcode file or an archive");
  Named.push_back(Units.size() - 1);
}

void Resolver::take(size_t Index) {
  Unit &U = Units[Index];
  Taken.push_back(Index);
  if (const Unit &First = Units[Taken.front()];
      First.IsLittleEndian != U.IsLittleEndian)
    fail(First.Name + " and " + U.Name + " have different byte orders");
  for (const std::string &Name : U.Strong)
    if (auto [It, IsNew] = StrongDefinitions.try_emplace(Name, Index); !IsNew)
      fail("'" + demangle(Name) + "' is defined in both " +
           Units[It->second].Name + " and " + U.Name + "; remove one" +
           (is_contained(U.Programs, Name) ? ""
                                           : ", or make it static or weak"));
  Defined.insert_range(concat<std::string>(U.Strong, U.Weak));
}

Inputs Resolver::resolve() {
  for (size_t Index : Named)
    take(Index);
  Inputs Files;
  for (size_t Next = 0; Next != Taken.size(); ++Next) {
    Unit &U = Units[Taken[Next]];
    for (const std::string &Name : U.Needed)
      if (!Defined.contains(Name) && Offered.contains(Name))
        take(Offered.lookup(Name));
    Files.HasPrograms |= !U.Programs.empty();
    Files.ExceptionCallbacks.insert_range(U.ExceptionCallbacks);
    if (Files.Modules.empty())
      Files.PlaceOfModules = Next;
    if (U.Native)
      Files.Objects.push_back(std::move(*U.Native));
    else
      Files.Modules.push_back(std::move(U.Bitcode));
  }
  if (Taken.empty())
    fail("there is no object or bitcode file to link");
  return Files;
}

Inputs bpf::link::readInputs(ArrayRef<std::string> Paths, LLVMContext &Context,
                             StringPool &Strings) {
  Resolver Files(Context, Strings);
  for (StringRef Path : Paths)
    Files.addFile(Path);
  return Files.resolve();
}
