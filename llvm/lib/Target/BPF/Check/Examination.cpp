//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The compiler knows no kernel's types and no loader's settings, so a program
// counts as rejected only if none could save it.
//
//===----------------------------------------------------------------------===//

#include "Check/Examination.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

/// Those that must load the program, newest first.
static SmallVector<KernelVersion> getKernels() {
  KernelVersion Oldest =
      std::max(getPromisedKernel().value_or(OldestKernel), OldestKernel);
  SmallVector<KernelVersion> Kernels;
  for (KernelVersion Kernel : reverse(TestedKernels))
    if (Oldest < Kernel)
      Kernels.push_back(Kernel);
  Kernels.push_back(Oldest);
  return Kernels;
}

/// Whether the fault is one for any loader. Another than libbpf may resolve
/// more, or give the program another type than its section suggests.
static bool isCertain(const Program &Code, const Verdict &Result) {
  if (Result.Is != Verdict::Rejected || Result.Kind == Fault::Unresolved)
    return false;
  return getProgramKind(Code.Section) ||
         !is_contained({Fault::ContextAccess, Fault::Unavailable,
                        Fault::BadResult, Fault::ReadOnly, Fault::Sleep},
                       Result.Kind);
}

static void examine(Finding &F) {
  SmallVector<KernelVersion> Kernels = getKernels();
  for (KernelVersion Kernel : Kernels) {
    VerifierOptions Options;
    Options.Kernel = Kernel;
    Options.AnySettingsWillDo = true;
    Verdict Result = verify(F.Code, Options);
    if (isCertain(F.Code, Result))
      F.Rejections.push_back({Kernel, std::move(Result)});
    else if (!F.Processed)
      F.Processed = Result.Processed;
  }
  F.IsRejectedByAll = F.Rejections.size() == Kernels.size();
}

Examination::Examination(SmallString<0> Object, const StringSet<> &Exempt)
    : Bytes(std::move(Object)),
      Contents(expectedToOptional(loader::Object::read(getObject(), Given))) {
  for (unsigned N = 0; Contents && N < Contents->getNumPrograms(); ++N)
    if (!Exempt.contains(Contents->getProgramName(N))) {
      Findings.emplace_back().Code = Contents->link(N);
      examine(Findings.back());
    }
}

const Finding *Examination::find(StringRef Program) const {
  auto Found = find_if(
      Findings, [&](const Finding &F) { return F.Code.Name == Program; });
  return Found == Findings.end() ? nullptr : &*Found;
}
