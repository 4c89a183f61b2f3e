//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Delta debugging on MIR and IR, for bpf-reduce. As with llvm-reduce, a test
// program gets the path of each candidate and says with the status 0 that it is
// still interesting. The input is taken to be so.
//
//===----------------------------------------------------------------------===//

#include "Program.h"
#include "Reductions.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;
using namespace llvm::bpfreduce;

static cl::OptionCategory Category("bpf-delta options");
static cl::opt<std::string> InputPath(cl::Positional, cl::Required,
                                      cl::desc("<input>"), cl::cat(Category));
static cl::opt<std::string>
    OutputPath("o", cl::Required, cl::value_desc("file"),
               cl::desc("For each candidate, and at the end for the best one"),
               cl::cat(Category));
static cl::opt<std::string> TestPath("test", cl::Required,
                                     cl::value_desc("program"),
                                     cl::desc("Judges a candidate"),
                                     cl::cat(Category));
static cl::opt<bool>
    DefineZero("define-zero",
               cl::desc("Make up definitions as zero, not as IMPLICIT_DEF"),
               cl::cat(Category));

static const ExitOnError Check("bpf-delta: error: ");

static void writeOutput(StringRef Text) {
  Check(writeToOutput(OutputPath, [&](raw_ostream &OS) {
    OS << Text;
    return Error::success();
  }));
}

static bool isInteresting(StringRef Text) {
  writeOutput(Text);
  std::string Message;
  int Status = sys::ExecuteAndWait(TestPath, {TestPath, OutputPath},
                                   std::nullopt, {}, 0, 0, &Message);
  if (Status < 0)
    Check(createFileError(TestPath, createStringError(Message)));
  return Status == 0;
}

static Expected<std::unique_ptr<Program>> parse(StringRef Text) {
  return Program::parse(MemoryBufferRef(Text, InputPath));
}

namespace {
class Search {
public:
  explicit Search(std::string Input)
      : Best(std::move(Input)),
        Instructions(Check(parse(Best))->countInstructions()) {}

  /// Returns the smallest interesting text.
  StringRef run();

private:
  using Reduction = void (*)(Program &, Chunk &);

  unsigned countThings(Reduction Reduce) const;
  bool tryChunk(Reduction Reduce, Chunk C);
  bool tryAllChunks(Reduction Reduce);

  std::string Best;
  unsigned Instructions;
};
} // namespace

unsigned Search::countThings(Reduction Reduce) const {
  Chunk Nothing(0, 0);
  Reduce(*Check(parse(Best)), Nothing);
  return Nothing.countSeen();
}

bool Search::tryChunk(Reduction Reduce, Chunk C) {
  std::unique_ptr<Program> P = Check(parse(Best));
  Reduce(*P, C);
  for (MachineFunction *MF : P->getFunctions())
    if (!MF->empty())
      defineOrphans(*MF, DefineZero);
  if (!P->passesVerifier())
    return false;

  // Each step makes this pair smaller, so the search ends.
  std::string Text = P->print();
  if (std::pair(P->countInstructions(), Text.size()) >=
      std::pair(Instructions, Best.size()))
    return false;
  // Machine code may refer to metadata that the IR has lost.
  if (errorToBool(parse(Text).takeError()) || !isInteresting(Text))
    return false;
  Best = std::move(Text);
  Instructions = P->countInstructions();
  return true;
}

bool Search::tryAllChunks(Reduction Reduce) {
  bool Progress = false;
  unsigned Count = countThings(Reduce);
  for (unsigned Size = Count; Size; Size = Size == 1 ? 0 : (Size + 1) / 2) {
    // From the end, so that a success does not renumber what is still to try.
    for (unsigned End = Count; End;) {
      unsigned Begin = End - std::min(End, Size);
      if (tryChunk(Reduce, Chunk(Begin, End))) {
        Progress = true;
        Count = countThings(Reduce);
      }
      End = std::min(Begin, Count);
    }
  }
  return Progress;
}

StringRef Search::run() {
  if (!Check(parse(Best))->isMIR()) {
    tryAllChunks(bypassIRInstructions);
    return Best;
  }
  for (bool Progress = true; Progress;) {
    Progress = false;
    for (Reduction Reduce :
         {deleteFunctions, deleteDebugInfo, deleteIRBodies, foldBranches,
          deleteInstructions, mergeBlocks, deleteUnusedGlobals})
      Progress |= tryAllChunks(Reduce);
  }
  return Best;
}

int main(int argc, char **argv) {
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(argc, argv, "Delta debugging for bpf-reduce\n");
  LLVMInitializeBPFTargetInfo();
  LLVMInitializeBPFTarget();
  LLVMInitializeBPFTargetMC();
  // This is how the parser reports MIR that fails the machine verifier.
  install_fatal_error_handler([](void *, const char *Reason, bool) {
    errs() << "bpf-delta: error: " << InputPath << ": " << Reason << '\n';
    std::_Exit(1);
  });

  auto Input = MemoryBuffer::getFile(InputPath);
  if (!Input)
    Check(createFileError(InputPath, Input.getError()));
  writeOutput(Search((*Input)->getBuffer().str()).run());
}
