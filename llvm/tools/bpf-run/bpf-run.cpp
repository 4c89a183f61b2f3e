//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Runs functions of a BPF object without a kernel. It is for tests only.
//
//===----------------------------------------------------------------------===//

#include "Machine.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace llvm::bpfrun;

static cl::OptionCategory Category("bpf-run options");
static cl::opt<std::string> ObjectPath(cl::Positional, cl::Required,
                                       cl::desc("<object>"), cl::cat(Category));
static cl::list<std::string> Names(cl::Positional, cl::desc("[function...]"),
                                   cl::cat(Category));
static cl::list<std::string> ArgumentTexts("args", cl::CommaSeparated,
                                           cl::value_desc("n,..."),
                                           cl::desc("Values for r1 to r5"),
                                           cl::cat(Category));
static cl::opt<std::string>
    PacketPath("packet", cl::value_desc("file"),
               cl::desc("Run XDP or tc programs on the bytes of this file"),
               cl::cat(Category));
static cl::opt<bool> Count("count",
                           cl::desc("Print the instructions executed too"),
                           cl::cat(Category));
static cl::opt<bool> Trace("trace",
                           cl::desc("Print the registers before each step"),
                           cl::cat(Category));
static cl::opt<unsigned> StackSize("stack-size", cl::init(512),
                                   cl::desc("Bytes in each frame (512)"),
                                   cl::cat(Category));
static cl::opt<uint64_t>
    MaxInstructions("max-insns", cl::init(100'000'000),
                    cl::desc("Give up after this many (100000000)"),
                    cl::cat(Category));

static const ExitOnError Check("bpf-run: error: ");

static Expected<std::vector<uint64_t>> parseArguments() {
  if (ArgumentTexts.size() > 5)
    return createStringError("--args takes at most five values");
  if (!ArgumentTexts.empty() && !PacketPath.empty())
    return createStringError("--args and --packet exclude each other");
  std::vector<uint64_t> Values;
  for (StringRef Text : ArgumentTexts) {
    StringRef Digits = Text;
    bool Negative = Digits.consume_front("-");
    uint64_t Value;
    if (Digits.getAsInteger(0, Value))
      return createStringError("'" + Text + "' is not a 64-bit number");
    Values.push_back(Negative ? -Value : Value);
  }
  return Values;
}

static StringRef sectionOf(Image &Loaded, const Function &F) {
  return Loaded.Mem.regionAt(F.Address)->Name;
}

static Expected<std::vector<Function>> selectFunctions(Image &Loaded) {
  std::vector<Function> Selected;
  for (const std::string &Name : Names) {
    auto Found = find_if(Loaded.Functions,
                         [&](const Function &F) { return F.Name == Name; });
    if (Found == Loaded.Functions.end())
      return createStringError("there is no function '" + Name + "'");
    Selected.push_back(*Found);
  }
  if (Names.empty())
    copy_if(Loaded.Functions, std::back_inserter(Selected),
            [&](const Function &F) {
              return F.IsGlobal &&
                     (PacketPath.empty()
                          ? StringRef(F.Name).starts_with("test")
                          : !sectionOf(Loaded, F).starts_with(".text"));
            });
  if (Selected.empty())
    return createStringError("nothing to run; name a function");
  return Selected;
}

template <typename T> static T checkFile(StringRef Path, Expected<T> Result) {
  if (!Result)
    Check(createFileError(Path, Result.takeError()));
  return std::move(*Result);
}

static std::unique_ptr<MemoryBuffer> readFile(StringRef Path) {
  return checkFile(Path, errorOrToExpected(MemoryBuffer::getFileOrSTDIN(Path)));
}

int main(int argc, char **argv) {
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(
      argc, argv,
      "BPF interpreter for tests\n\n"
      "  Without names it runs the global functions called test*, or with\n"
      "  --packet every program.\n");
  std::vector<uint64_t> Arguments = Check(parseArguments());
  if (StackSize % 8 || StackSize >> 24)
    Check(createStringError(
        "--stack-size must be a multiple of 8 and under 16 MiB"));

  std::unique_ptr<MemoryBuffer> File = readFile(ObjectPath);
  auto Object =
      checkFile(ObjectPath, object::ObjectFile::createObjectFile(*File));
  std::unique_ptr<Image> Loaded = checkFile(ObjectPath, loadImage(*Object));
  std::unique_ptr<MemoryBuffer> Packet;
  if (!PacketPath.empty())
    Packet = readFile(PacketPath);

  Machine Interpreter(*Loaded, {StackSize, MaxInstructions}, Trace);
  int Status = 0;
  for (const Function &F : checkFile(ObjectPath, selectFunctions(*Loaded))) {
    if (Packet)
      Arguments = {Interpreter.makeContext(
          sectionOf(*Loaded, F).starts_with("xdp") ? ContextKind::XDP
                                                   : ContextKind::SocketBuffer,
          arrayRefFromStringRef(Packet->getBuffer()))};
    Expected<uint64_t> Result = Interpreter.run(F, Arguments);
    if (!Result) {
      outs().flush();
      WithColor::error(errs(), "bpf-run")
          << F.Name << ": " << toString(Result.takeError()) << '\n';
      Status = 1;
      continue;
    }
    // The kernel looks only at the low half of a program's result.
    outs() << F.Name << " returns " << (Packet ? uint32_t(*Result) : *Result);
    if (Count)
      outs() << " insns=" << Interpreter.getInstructionCount();
    outs() << '\n';
  }
  return Status;
}
