//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Makes room for the backend in a process whose libLLVM has its own.
//
//===----------------------------------------------------------------------===//

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

// libLLVM registers these names when it is loaded, and a second option of the
// same name aborts. The priority runs this before our options are constructed.
__attribute__((constructor(101))) static void removeStockOptions() {
  for (StringRef Name :
       {"bpf-disable-avoid-speculation", "bpf-disable-serialize-icmp",
        "bpf-disable-trap-unreachable", "bpf-expand-memcpy-in-order",
        "bpf-min-jump-table-entries", "bpf-stack-size", "disable-bpf-peephole",
        "disable-bswap", "disable-gotol", "disable-gotox", "disable-ldsx",
        "disable-load-acq-store-rel", "disable-movsx", "disable-sdiv-smod",
        "disable-storeimm", "gotol-abs-low-bound"})
    if (cl::Option *Stock = cl::getRegisteredOptions().lookup(Name))
      Stock->removeArgument();

  cl::AddExtraVersionPrinter([](raw_ostream &OS) {
    OS << "\n  BPF backend: llvm-bpf " BPF_VERSION "\n";
  });
}
