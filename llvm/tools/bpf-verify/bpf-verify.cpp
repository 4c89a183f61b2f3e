//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Says what a kernel's verifier would answer to the programs of an object,
// without a kernel.
//
//===----------------------------------------------------------------------===//

#include "Explain/Explain.h"
#include "Listing.h"
#include "Loader/Object.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace llvm::bpf;
using model::Verdict;

enum ExitStatus { NothingRejected, SomethingRejected, Trouble };

static cl::OptionCategory Category("bpf-verify options");
static cl::list<std::string> Paths(cl::Positional, cl::desc("<object>..."),
                                   cl::cat(Category));
static cl::opt<std::string>
    KernelText("kernel", cl::value_desc("X.Y"),
               cl::desc("The Linux to answer for (the newest that is known)"),
               cl::cat(Category));
static cl::opt<std::string>
    BTFPath("btf", cl::value_desc("file"),
            cl::desc("The kernel's types: raw BTF, or an ELF file with .BTF"),
            cl::cat(Category));
static cl::list<std::string>
    Modules("module", cl::value_desc("file"),
            cl::desc("The types of a module of that kernel, in either form"),
            cl::cat(Category));
static cl::list<std::string> Chosen("program", cl::value_desc("name"),
                                    cl::desc("Verify only this program"),
                                    cl::cat(Category));
static cl::list<std::string>
    Settings("set", cl::value_desc("name=value"),
             cl::desc("Give a value to a read-only or .kconfig variable"),
             cl::cat(Category));
static cl::list<std::string>
    Rules("load-as", cl::value_desc("pattern=section"),
          cl::desc("Load the programs whose names or sections match as if they "
                   "were in this section"),
          cl::cat(Category));
static cl::opt<bool> AsCSV("csv", cl::desc("Print file,program,verdict,insns"),
                           cl::cat(Category));
static cl::opt<bool>
    ShowsPath("path", cl::desc("Print the steps that lead to a rejection"),
              cl::cat(Category));
static cl::opt<bool> ShowsTrace("trace", cl::desc("Print every step"),
                                cl::cat(Category));
static cl::opt<bool>
    ShowsProfile("profile",
                 cl::desc("Print the source lines that cost the most"),
                 cl::cat(Category));

static const ExitOnError Check("bpf-verify: error: ", Trouble);

namespace {
struct Input {
  std::unique_ptr<MemoryBuffer> Buffer;
  loader::Object Contents;
};
} // namespace

static Error inFile(StringRef Path, Error Failure) {
  return createStringError(Path + ": " + toString(std::move(Failure)));
}

static Expected<std::unique_ptr<MemoryBuffer>> readFile(StringRef Path) {
  return errorOrToExpected(MemoryBuffer::getFileOrSTDIN(Path));
}

/// The result is empty if the file has no such section.
static Expected<StringRef> findSection(MemoryBufferRef Buffer, StringRef Name) {
  if (!Buffer.getBuffer().starts_with(ELF::ElfMagic))
    return "";
  auto File = object::ObjectFile::createELFObjectFile(Buffer);
  if (!File)
    return File.takeError();
  for (object::SectionRef Section : (*File)->sections())
    if (expectedToOptional(Section.getName()) == Name)
      return Section.getContents();
  return "";
}

static Expected<StringRef> findBTF(MemoryBufferRef Buffer) {
  if (!Buffer.getBuffer().starts_with(ELF::ElfMagic))
    return Buffer.getBuffer();
  Expected<StringRef> Bytes = findSection(Buffer, ".BTF");
  if (Bytes && Bytes->empty())
    return createStringError("the file has no section '.BTF'");
  return Bytes;
}

namespace {
class KernelTypes {
public:
  model::Types Table;

  /// The first file is the kernel's, and the others are modules'.
  Error read(StringRef Path) {
    StringRef Bytes, Base;
    if (Error Failure = readFile(Path).moveInto(Buffers.emplace_back()))
      return Failure;
    if (Error Failure = findBTF(*Buffers.back()).moveInto(Bytes))
      return Failure;
    if (Buffers.size() == 1)
      return model::Types::read(Bytes).moveInto(Table);
    if (Error Failure =
            findSection(*Buffers.back(), ".BTF.base").moveInto(Base))
      return Failure;
    if (Base.empty())
      return Table.addModule(Bytes);
    Expected<model::Types> Excerpt = model::Types::read(Base);
    return Excerpt ? Table.addModule(Bytes, &*Excerpt) : Excerpt.takeError();
  }

private:
  std::vector<std::unique_ptr<MemoryBuffer>> Buffers;
};
} // namespace

static Expected<KernelVersion> parseKernel() {
  if (!KernelText.getNumOccurrences())
    return NewestKernel;
  std::optional<KernelVersion> Kernel = KernelVersion::parse(KernelText);
  if (!Kernel)
    return createStringError("--kernel needs a version such as 6.12, not '" +
                             KernelText + "'");
  if (*Kernel < OldestKernel)
    return createStringError("the oldest kernel that is known is " +
                             OldestKernel.str());
  return *Kernel;
}

static Error parseRule(StringRef Rule, loader::Options &Given) {
  auto [Text, Section] = Rule.split('=');
  if (Text.empty() || Section.empty())
    return createStringError("--load-as needs PATTERN=SECTION, not '" + Rule +
                             "'");
  std::optional<GlobPattern> Pattern =
      expectedToOptional(GlobPattern::create(Text));
  if (!Pattern)
    return createStringError("--load-as: '" + Text + "' is a bad pattern");
  if (!getProgramKind(Section))
    return createStringError("--load-as: libbpf knows no section '" + Section +
                             "'");
  Given.SectionRules.emplace_back(std::move(*Pattern), Section);
  return Error::success();
}

static Error parseOptions(loader::Options &Given) {
  if (Paths.empty())
    return createStringError("no object is named; try --help");
  if (AsCSV && (ShowsPath || ShowsTrace || ShowsProfile))
    return createStringError("--csv excludes --path, --trace and --profile");
  if (!Modules.empty() && !BTFPath.getNumOccurrences())
    return createStringError("--module needs --btf");
  for (StringRef Setting : Settings) {
    auto [Name, Value] = Setting.split('=');
    if (Name.empty() || Name == Setting)
      return createStringError("--set needs NAME=VALUE, not '" + Setting + "'");
    Given.Settings[Name] = Value;
  }
  for (StringRef Rule : Rules)
    if (Error Failure = parseRule(Rule, Given))
      return Failure;
  return parseKernel().moveInto(Given.Kernel);
}

static Expected<Input> readInput(StringRef Path, const loader::Options &Given) {
  Expected<std::unique_ptr<MemoryBuffer>> Buffer = readFile(Path);
  if (!Buffer)
    return Buffer.takeError();
  Expected<loader::Object> Contents = loader::Object::read(**Buffer, Given);
  if (!Contents)
    return Contents.takeError();
  return Input{std::move(*Buffer), std::move(*Contents)};
}

/// A name that nothing has is likely to be misspelt.
static Error checkNames(ArrayRef<Input> Inputs, const loader::Options &Given) {
  for (StringRef Name : Given.Settings.keys())
    if (none_of(Inputs,
                [&](const Input &I) { return I.Contents.usesSetting(Name); }))
      return createStringError("no object has a read-only variable '" + Name +
                               "'");
  for (StringRef Name : Chosen)
    if (none_of(Inputs, [&](const Input &I) {
          return any_of(seq(I.Contents.getNumPrograms()), [&](unsigned N) {
            return I.Contents.getProgramName(N) == Name;
          });
        }))
      return createStringError("no object has a program '" + Name + "'");
  return Error::success();
}

static std::string quote(StringRef Field) {
  if (Field.find_first_of(",\"\r\n") == StringRef::npos)
    return Field.str();
  return '"' + join(split(Field, '"'), "\"\"") + '"';
}

static StringRef getName(Verdict::Answer Is) {
  return Is == Verdict::Accepted   ? "accepted"
         : Is == Verdict::Rejected ? "rejected"
                                   : "unknown";
}

static void printVerdict(raw_ostream &OS, StringRef Path,
                         const model::Program &Code, const Verdict &Result) {
  OS << Path << ": " << Code.Name << ": " << getName(Result.Is) << ": ";
  if (Result.Is == Verdict::Accepted)
    OS << Result.Processed << " instructions processed";
  else
    OS << Result.getSentence();
  if (Result.Is != Verdict::Accepted && Result.At)
    OS << " [" << describePlace(Code, *Result.At) << "]";
  OS << '\n';
}

static Verdict::Answer
verifyProgram(StringRef Path, const model::Program &Code, KernelVersion Kernel,
              function_ref<void(const Verdict &)> Explain) {
  model::VerifierOptions Options;
  Options.Kernel = Kernel;
  Verdict Result = model::verify(Code, Options);
  if (AsCSV) {
    outs() << quote(Path) << ',' << quote(Code.Name) << ','
           << getName(Result.Is) << ',' << Result.Processed << '\n';
    outs().flush();
    if (Result.Is != Verdict::Accepted)
      printVerdict(errs(), Path, Code, Result);
    return Result.Is;
  }
  printVerdict(outs(), Path, Code, Result);
  if (Result.Is == Verdict::Rejected && !Code.Lines.empty())
    Explain(Result);
  if (ShowsTrace)
    printSteps(outs(), Code, Options, Verdict());
  else if (ShowsPath && !Result.Path.empty())
    printSteps(outs(), Code, Options, Result);
  if (ShowsProfile)
    printProfile(outs(), Code, Result);
  return Result.Is;
}

static ExitStatus verifyObject(const Input &I, KernelVersion Kernel) {
  StringRef Path = I.Buffer->getBufferIdentifier();
  if (!I.Contents.getNumPrograms() && !AsCSV)
    outs() << Path << ": no programs\n";
  ExitStatus Status = NothingRejected;
  explain::Sources Source(*I.Buffer);
  explain::Report Report;
  for (unsigned N : seq(I.Contents.getNumPrograms())) {
    if (!Chosen.empty() && !is_contained(Chosen, I.Contents.getProgramName(N)))
      continue;
    model::Program Code = I.Contents.link(N);
    auto Explain = [&](const Verdict &Result) {
      // Damaged DWARF can crash LLVM's reader.
      CrashRecoveryContext::Enable();
      if (!CrashRecoveryContext().RunSafely([&] {
            Report.add(explainRejection(Code, Result, Source), Code.Name,
                       Kernel);
          }))
        Check(inFile(
            Path, createStringError("the debug information cannot be read; "
                                    "'llvm-strip --strip-debug' removes it")));
    };
    if (verifyProgram(Path, Code, Kernel, Explain) == Verdict::Rejected)
      Status = SomethingRejected;
  }
  for (const explain::Message &Said : Report.takeMessages())
    print(outs(), Said, SourceMgr::DK_Warning, Path);
  return Status;
}

int main(int argc, char **argv) {
  InitLLVM Init(argc, argv);
  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << "bpf-verify of llvm-bpf " BPF_VERSION ", for Linux "
       << OldestKernel.str() << " to " << NewestKernel.str() << '\n';
  });
  if (!cl::ParseCommandLineOptions(argc, argv, "A model of the BPF verifier\n",
                                   &errs()))
    return Trouble;
  loader::Options Given;
  Check(parseOptions(Given));

  KernelTypes Known;
  if (BTFPath.getNumOccurrences()) {
    for (const std::string &Path :
         concat<const std::string>(ArrayRef(BTFPath.getValue()), Modules))
      if (Error Failure = Known.read(Path))
        Check(inFile(Path, std::move(Failure)));
    Given.KernelTypes = &Known.Table;
  }

  // A damaged object does not keep the others from their verdicts.
  ExitStatus Status = NothingRejected;
  std::vector<Input> Inputs;
  for (StringRef Path : Paths) {
    if (Expected<Input> Next = readInput(Path, Given)) {
      Inputs.push_back(std::move(*Next));
    } else {
      WithColor::error(errs(), "bpf-verify")
          << Path << ": " << toString(Next.takeError()) << '\n';
      Status = Trouble;
    }
  }
  if (Status != Trouble)
    Check(checkNames(Inputs, Given));
  if (AsCSV && !Inputs.empty())
    outs() << "file,program,verdict,insns\n";
  for (const Input &I : Inputs)
    Status = std::max(Status, verifyObject(I, Given.Kernel));
  return Status;
}
