//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The texts of --version, --help and a crash dump.
//
//===----------------------------------------------------------------------===//

#include "Identity.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/raw_ostream.h"
#include <map>

using namespace llvm;
using namespace llvm::bpf;

void driver::printVersion(raw_ostream &OS) {
  OS << "BPF backend: llvm-bpf " BPF_VERSION "\n";
}

static void printOption(raw_ostream &OS, StringRef Name, StringRef Help) {
  constexpr unsigned NameWidth = 35;
  OS << "  " << left_justify(Name, NameWidth) << ' ' << Help << '\n';
}

void driver::printHelp(raw_ostream &OS) {
  OS << "\nBPF OPTIONS (llvm-bpf " BPF_VERSION "):\n";
  printOption(OS, "--target=<bpf|bpfel|bpfeb>", "the byte order");
  printOption(OS, "-mcpu=<v1|v2|v3|v4>", "the instruction set; v3 by default");
  printOption(OS, "-g", "emit BTF, which maps and CO-RE need");
  printOption(OS, "-flto", "optimise the linked files as one program");

  OS << "\nBPF OPTIONS, each after -mllvm:\n";
  std::map<StringRef, const cl::Option *> Sorted;
  for (const cl::Option *Option : make_second_range(cl::getRegisteredOptions()))
    Sorted[Option->ArgStr] = Option;
  for (const auto &[Name, Option] : Sorted) {
    StringRef Help = Option->HelpStr;
    if (!Help.consume_front("BPF: "))
      continue;
    std::string Usage = "-" + Name.str();
    if (Option->getValueExpectedFlag() == cl::ValueRequired)
      Usage += "=<" +
               (Option->ValueStr.empty() ? "value" : Option->ValueStr.str()) +
               ">";
    printOption(OS, Usage, Help);
  }
}

void driver::claimCrashReports() {
  setBugReportMsg("This tool has the BPF backend of llvm-bpf " BPF_VERSION
                  ". Please report a crash in compiling for BPF to that "
                  "project; bpf-reduce shrinks the input.\n");
}
