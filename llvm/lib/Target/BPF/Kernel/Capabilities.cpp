//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The first Linux to have each ability.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Capabilities.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/VersionTuple.h"

using namespace llvm;
using namespace llvm::bpf;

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

static VersionTuple getFirstKernel(Capability Wanted) {
  switch (Wanted) {
  case Capability::LinkedCopies:
  case Capability::BoundedXor:
    return VersionTuple(5, 10);
  case Capability::RangeComparisons:
  case Capability::TrackedImmediateStores:
    return VersionTuple(6, 8);
  case Capability::LinkedSpills:
    return VersionTuple(6, 9);
  case Capability::BoundedVariableOperands:
    return VersionTuple(6, 10);
  case Capability::Trap:
    return VersionTuple(6, 16);
  case Capability::JumpTables:
    return VersionTuple(6, 19);
  }
  llvm_unreachable("not a capability");
}

static VersionTuple getFirstKernel(StringRef CPU) {
  return StringSwitch<VersionTuple>(CPU)
      .Case("v2", VersionTuple(4, 14))
      .Case("v3", VersionTuple(5, 1))
      .Case("v4", VersionTuple(6, 6))
      .Default({});
}

bool bpf::kernelHas(Capability Wanted, StringRef CPU) {
  VersionTuple Promised, Needed = getFirstKernel(Wanted);
  return (!Promised.tryParse(MinKernel) && Promised >= Needed) ||
         getFirstKernel(CPU) >= Needed;
}
