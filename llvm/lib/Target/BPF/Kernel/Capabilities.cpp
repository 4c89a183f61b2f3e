//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The oldest Linux that must load the program.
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
    if (!KernelVersion::parse(Text))
      return Option.error("'" + Text + "' is not a version such as 6.1");
    Value = Text;
    return false;
  }
};
} // namespace

static cl::opt<std::string, false, VersionParser>
    MinKernel("bpf-min-kernel", cl::value_desc("X.Y"),
              cl::desc("BPF: the oldest Linux that must load the program"));

std::optional<KernelVersion> KernelVersion::parse(StringRef Text) {
  VersionTuple Version;
  if (Version.tryParse(Text) || !Version.getMinor())
    return std::nullopt;
  return KernelVersion(std::min(Version.getMajor(), 255u),
                       std::min(*Version.getMinor(), 255u));
}

std::string KernelVersion::str() const {
  return VersionTuple(getMajor(), getMinor()).getAsString();
}

static KernelVersion getFirstKernel(StringRef CPU) {
  return StringSwitch<KernelVersion>(CPU)
      .Case("v2", {4, 14})
      .Case("v3", {5, 1})
      .Case("v4", KernelVersion::firstWith(Capability::VersionFour))
      .Default({});
}

std::optional<KernelVersion> bpf::getPromisedKernel() {
  return KernelVersion::parse(MinKernel);
}

bool bpf::kernelHas(Capability Wanted, StringRef CPU) {
  return getPromisedKernel().value_or(KernelVersion()).has(Wanted) ||
         getFirstKernel(CPU).has(Wanted);
}
