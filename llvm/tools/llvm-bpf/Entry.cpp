//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Puts the backend in place of stock's, in a process whose libLLVM has that.
//
// Our own tools load this library ahead of libLLVM, so they initialise our
// backend and never stock's. Any other tool loads it as a plugin, after stock
// has registered, and the library then takes the targets over. Whatever would
// leave stock in use is an error.
//
//===----------------------------------------------------------------------===//

#include "Driver/Identity.h"
#include "TargetInfo/BPFTargetInfo.h"
#include "llvm-c/Core.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/raw_ostream.h"
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>

using namespace llvm;

/// Keeps clear of LLVM, which may be the wrong one.
[[noreturn]] static void fail(const std::string &Message) {
  std::fprintf(stderr, "llvm-bpf: error: %s\n", Message.c_str());
  std::_Exit(1);
}

/// Whether the tool's own calls to \p Name reach \p Function.
template <typename Signature>
static bool toolCalls(const char *Name, Signature *Function) {
  // RTLD_DEFAULT would search our own dependencies too.
  void *Tool = dlopen(nullptr, RTLD_LAZY);
  return dlsym(Tool, Name) == reinterpret_cast<void *>(Function);
}

static std::string describeLLVM(unsigned Major, unsigned Minor) {
  return "LLVM " + std::to_string(Major) + "." + std::to_string(Minor);
}

/// LLVM keeps its C++ ABI only within one X.Y series.
static void checkLLVMVersion() {
  std::string Needed = describeLLVM(LLVM_VERSION_MAJOR, LLVM_VERSION_MINOR);
  unsigned Major, Minor;
  LLVMGetVersion(&Major, &Minor, nullptr);
  std::string Found = describeLLVM(Major, Minor);
  // A tool of another version keeps its libLLVM, beside the one we brought in.
  if (!toolCalls("LLVMContextCreate", LLVMContextCreate))
    Found = "another LLVM";
  if (Found != Needed)
    fail("this backend was built for " + Needed + ", but the tool uses " +
         Found);
}

/// libLLVM registers these names when it is loaded, and a second option of the
/// same name aborts.
static void removeStockOptions() {
  for (const char *Name :
       {"bpf-disable-avoid-speculation", "bpf-disable-serialize-icmp",
        "bpf-disable-trap-unreachable", "bpf-expand-memcpy-in-order",
        "bpf-min-jump-table-entries", "bpf-stack-size", "disable-bpf-peephole",
        "disable-bswap", "disable-gotol", "disable-gotox", "disable-ldsx",
        "disable-load-acq-store-rel", "disable-movsx", "disable-sdiv-smod",
        "disable-storeimm", "gotol-abs-low-bound"}) {
    cl::Option *Stock = cl::getRegisteredOptions().lookup(Name);
    if (!Stock)
      continue;
    if (Stock->getNumOccurrences())
      fail(std::string("-load must come before -") + Name);
    Stock->removeArgument();
  }
}

static void takeOverTargets() {
  for (Target *T : bpf::getTargets()) {
    if (!T->getName())
      fail("the tool does not use the shared libLLVM's BPF target, so a plugin "
           "cannot replace it; use bpf-clang or bpf-llc");
    // The parts that a target may lack. Ours replace all the others.
    TargetRegistry::RegisterELFStreamer(*T, nullptr);
    TargetRegistry::RegisterMCInstrAnalysis(*T, nullptr);
  }
  LLVMInitializeBPFTargetMC();
  LLVMInitializeBPFTarget();
  LLVMInitializeBPFAsmPrinter();
  LLVMInitializeBPFAsmParser();
  LLVMInitializeBPFDisassembler();
}

// The priority runs this before our options are constructed.
__attribute__((constructor(101))) static void replaceStock() {
  checkLLVMVersion();
  removeStockOptions();
  if (!toolCalls("LLVMInitializeBPFTargetInfo", LLVMInitializeBPFTargetInfo))
    takeOverTargets();

  bpf::driver::claimCrashReports();
  cl::AddExtraVersionPrinter(
      [](raw_ostream &OS) { bpf::driver::printVersion(OS << "\n  "); });
}
