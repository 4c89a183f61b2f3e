//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Links objects, bitcode and archives into one object that a loader takes.
// Clang runs it as it would run GCC to link, so it takes GCC's spelling of
// options.
//
//===----------------------------------------------------------------------===//

#include "Errors.h"
#include "Link.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;
using namespace llvm::bpf::link;

static cl::OptionCategory Category("Linker options");

static cl::list<std::string> Files(cl::Positional, cl::desc("<file>..."),
                                   cl::cat(Category));
static cl::opt<std::string> OutputPath("o", cl::init("a.out"),
                                       cl::desc("The object to write"),
                                       cl::value_desc("file"),
                                       cl::cat(Category));
static cl::list<std::string> Libraries("l", cl::Prefix,
                                       cl::desc("Use the archive lib<name>.a"),
                                       cl::value_desc("name"),
                                       cl::cat(Category));
static cl::list<std::string> Folders("L", cl::Prefix,
                                     cl::desc("Look for archives there"),
                                     cl::value_desc("folder"),
                                     cl::cat(Category));
static cl::opt<bool>
    IsPartial("r",
              cl::desc("Allow undefined symbols, and keep functions global"),
              cl::cat(Category));
static cl::opt<std::string>
    CPU("mcpu", cl::desc("The CPU for bitcode; by default its own"),
        cl::value_desc("name"), cl::cat(Category));
static cl::opt<std::string>
    Level("O", cl::AlwaysPrefix, cl::ValueOptional, cl::init("2"),
          cl::desc("How far to optimise bitcode; 2 by default"),
          cl::value_desc("level"), cl::cat(Category));

static CodeGenOptLevel getLevel() {
  // Clang has put -Os and -Oz into the attributes of each function.
  return Level == "0"                              ? CodeGenOptLevel::None
         : is_contained({"", "1", "g"}, Level)     ? CodeGenOptLevel::Less
         : is_contained({"3", "4", "fast"}, Level) ? CodeGenOptLevel::Aggressive
                                                   : CodeGenOptLevel::Default;
}

/// Takes the options that are meant for the linker out of GCC's wrapping.
static SmallVector<const char *> unwrap(ArrayRef<const char *> Arguments,
                                        StringSaver &Saver) {
  SmallVector<const char *> Plain;
  auto Add = [&](StringRef Word) {
    // These change nothing for BPF, whose C library the compiler supplies.
    if (!is_contained({"-Xlinker", "-static", "-nostdlib", "-nostartfiles",
                       "-nodefaultlibs", "-pie", "-no-pie", "--gc-sections",
                       "-lc", "-lm"},
                      Word))
      Plain.push_back(Saver.save(Word).data());
  };
  for (StringRef Word : Arguments)
    if (Word.consume_front("-Wl,"))
      for_each(split(Word, ','), Add);
    else
      Add(Word);
  return Plain;
}

static std::string findLibrary(StringRef Name) {
  for (StringRef Folder : Folders)
    if (std::string Path = (Folder + "/lib" + Name + ".a").str();
        sys::fs::exists(Path))
      return Path;
  fail("cannot find lib" + Name + ".a; name its folder with -L");
}

static std::vector<std::string> listInputs() {
  std::map<unsigned, std::string> ByPosition;
  for (auto [Index, Path] : enumerate(Files))
    ByPosition[Files.getPosition(Index)] = Path;
  for (auto [Index, Name] : enumerate(Libraries))
    ByPosition[Libraries.getPosition(Index)] = findLibrary(Name);
  auto Paths = make_second_range(ByPosition);
  return {Paths.begin(), Paths.end()};
}

int main(int Count, char **Words) {
  InitLLVM Init(Count, Words);
  LLVMInitializeBPFTargetInfo();
  LLVMInitializeBPFTargetMC();
  LLVMInitializeBPFTarget();
  LLVMInitializeBPFAsmPrinter();
  LLVMInitializeBPFAsmParser();

  BumpPtrAllocator Allocator;
  StringSaver Saver(Allocator);
  SmallVector<const char *> Arguments = unwrap({Words, Words + Count}, Saver);
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(Arguments.size(), Arguments.data(),
                              "Links BPF objects, bitcode and archives\n",
                              nullptr, nullptr, "BPF_LINK_OPTIONS");

  LLVMContext Context;
  installDiagnosticHandler(Context);
  StringPool Strings;
  Inputs Read = readInputs(listInputs(), Context, Strings);
  if (!Read.Modules.empty()) {
    auto Compiled = compileModules(Read, {CPU, getLevel(), IsPartial});
    Read.Objects.insert(Read.Objects.begin() + Read.PlaceOfModules,
                        Object::read(*Compiled, Strings));
  }
  Object Linked = mergeObjects(Read.Objects, Strings, IsPartial);
  if (!IsPartial)
    checkCompleteness(Linked, Strings);
  if (Error E = writeToOutput(OutputPath, [&](raw_ostream &OS) {
        Linked.write(OS, Strings);
        return Error::success();
      }))
    fail(toString(std::move(E)));
}
