//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The options that more than one part of the backend obeys.
//
//===----------------------------------------------------------------------===//

#include "Support/Options.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/VersionTuple.h"

using namespace llvm;

namespace {
struct VersionParser : cl::parser<std::string> {
  using parser::parser;

  bool parse(cl::Option &Option, StringRef, StringRef Text,
             std::string &Value) {
    VersionTuple Version;
    if (Version.tryParse(Text) || !Version.getMinor())
      return Option.error("'" + Text + "' is not a version such as 6.1");
    Value = Text;
    return false;
  }
};
} // namespace

static cl::opt<std::string, false, VersionParser>
    MinKernel("bpf-min-kernel", cl::value_desc("X.Y"),
              cl::desc("BPF: the oldest Linux that must load the program"));

static cl::opt<unsigned>
    StackSize("bpf-stack-size", cl::init(512),
              cl::desc("BPF: the most bytes of stack a program may use"));

static cl::opt<unsigned> MinJumpTableEntries(
    "bpf-min-jump-table-entries", cl::init(13),
    cl::desc("BPF: use a jump table for a switch with this many cases"));

static cl::opt<bool> MemcpyInOrder(
    "bpf-expand-memcpy-in-order",
    cl::desc("BPF: expand memcpy into ascending pairs of a load and a store"));

static cl::opt<bool>
    DisableTrapUnreachable("bpf-disable-trap-unreachable",
                           cl::desc("BPF: never trap at an unreachable point"));

unsigned bpf::getStackLimit() { return StackSize; }

bool bpf::kernelIsAtLeast(unsigned Major, unsigned Minor) {
  VersionTuple Oldest;
  return !Oldest.tryParse(MinKernel) && Oldest >= VersionTuple(Major, Minor);
}

std::optional<unsigned> bpf::getMinJumpTableEntries() {
  if (MinJumpTableEntries.getNumOccurrences() || kernelIsAtLeast(6, 19))
    return MinJumpTableEntries;
  return std::nullopt;
}

bool bpf::expandsMemcpyInOrder() { return MemcpyInOrder; }

bool bpf::marksUnreachable() { return !DisableTrapUnreachable; }
