//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Gives an untouched clang our macro, headers and linker.
//
// The first thing that clang does is to have libclang-cpp expand the response
// files in its command line. Our library is searched before that one, so it
// gets the call, and then edits the command line.
//
//===----------------------------------------------------------------------===//

#include "CommandLine.h"
#include "Identity.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/TargetParser/Triple.h"
#include <cstdlib>
#include <dlfcn.h>

using namespace llvm;
using namespace llvm::bpf::driver;

namespace clang::driver {
LLVM_EXTERNAL_VISIBILITY Error
expandResponseFiles(SmallVectorImpl<const char *> &Arguments, bool IsClangCL,
                    BumpPtrAllocator &Allocator, vfs::FileSystem *Files);
} // namespace clang::driver

/// The library and the symbol of our expandResponseFiles.
static Dl_info findOurselves() {
  Dl_info Info;
  dladdr(reinterpret_cast<void *>(clang::driver::expandResponseFiles), &Info);
  return Info;
}

static std::string findHeaders() {
  SmallString<128> Path;
  sys::fs::real_path(findOurselves().dli_fname, Path);
  return (sys::path::parent_path(sys::path::parent_path(Path)) + "/include")
      .str();
}

/// The driver refuses to hand bitcode to a BPF linker. So it is told that there
/// is no LTO, and the compiler that there is. This then makes the compiler's
/// object a bitcode file.
static void emitBitcodeForLTO(MutableArrayRef<const char *> Arguments) {
  auto Find = [&](StringRef Word) {
    return find_if(Arguments, [&](const char *A) { return A && A == Word; });
  };
  const char **End = Arguments.end(), **Action = Find("-emit-obj"),
             **Target = Find("-triple");
  if (Action != End && End - Target > 1 && Triple(Target[1]).isBPF() &&
      Find("-flto=full") != End && Find("-ffat-lto-objects") == End)
    *Action = "-emit-llvm-bc";
}

/// An argument for the linker would make the driver link where it does not, so
/// these go through the environment, as GCC's do.
static void tellLinker(ArrayRef<StringRef> Options) {
  std::string Text;
  raw_string_ostream OS(Text);
  for (StringRef Option : Options) {
    sys::printArg(OS, Option, /*Quote=*/true);
    OS << ' ';
  }
  setenv("BPF_LINK_OPTIONS", Text.c_str(), /*replace=*/true);
}

static void addBPFArguments(SmallVectorImpl<const char *> &Arguments,
                            const CommandLine &Line, StringSaver Saver) {
  // In front, so that the user's own arguments win.
  SmallVector<const char *> Added = {"--start-no-unused-arguments",
                                     "-D__llvm_bpf__=" BPF_VERSION_NUMBER,
                                     "-ccc-gcc-name", "bpf-link"};
  // A second run of the optimizer would leave out a plugin's passes.
  if (!Line.LoadsPasses)
    Added.append({"-Xclang", "-mllvm", "-Xclang", "-bpf-keep-source"});
  // These are searched after each folder of the same kind that the user names.
  if (Line.HasOwnName && !Line.ChoosesSystemHeaders)
    Added.append({"-Xclang", "-internal-isystem", "-Xclang",
                  Saver.save(findHeaders()).data(), "-Xclang", "-idirafter",
                  "-Xclang", ("/usr/include/" BPF_MULTIARCH)});
  if (!Line.StopsBeforeLinking) {
    tellLinker(Line.BackendOptions);
    // The driver does not know that the linker uses them.
    if (!Line.BackendOptions.empty())
      Added.push_back("-Wno-unused-command-line-argument");
    // With -save-temps an assembler makes the object.
    if (Line.UsesLTO && !Line.SavesTemporaries) {
      Added.append({"-Xclang", "-flto=full"});
      Arguments.insert(
          find_if(Arguments,
                  [](const char *Word) { return StringRef(Word) == "--"; }),
          "-fno-lto");
    }
  }
  Added.push_back("--end-no-unused-arguments");
  Arguments.insert(Arguments.begin() + 1, Added.begin(), Added.end());
}

/// Prints after clang has. By then LLVM has forgotten its options, so the text
/// is made now.
static void printAtExit(function_ref<void(raw_ostream &)> Print) {
  static std::string Text;
  raw_string_ostream OS(Text);
  Print(OS);
  // The stream must exist already, or it would be destroyed first.
  outs();
  std::atexit([] { outs() << Text; });
}

Error clang::driver::expandResponseFiles(
    SmallVectorImpl<const char *> &Arguments, bool IsClangCL,
    BumpPtrAllocator &Allocator, vfs::FileSystem *Files) {
  auto *Original = reinterpret_cast<decltype(expandResponseFiles) *>(
      dlsym(RTLD_NEXT, findOurselves().dli_sname));
  if (Error E = Original(Arguments, IsClangCL, Allocator, Files))
    return E;

  claimCrashReports();
  if (Arguments.size() > 1 && StringRef(Arguments[1]).starts_with("-cc1")) {
    emitBitcodeForLTO(Arguments);
    return Error::success();
  }
  CommandLine Line(Arguments);
  if (Line.AsksForHelp && Line.TargetsBPF)
    printAtExit(printHelp);
  else if (Line.AsksForVersion)
    printAtExit(printVersion);
  if (Line.TargetsBPF)
    addBPFArguments(Arguments, Line, Allocator);
  return Error::success();
}
