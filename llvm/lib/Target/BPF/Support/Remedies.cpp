//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Remedies are a function's attribute.
//
//===----------------------------------------------------------------------===//

#include "Support/Remedies.h"
#include "Support/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace llvm::bpf;

static cl::opt<unsigned>
    Forced("bpf-force-remedies", cl::Hidden,
           cl::desc("BPF: give every function these remedies, to test them"));

static constexpr StringLiteral AttributeName = "bpf-remedies";

Remedy bpf::getPrescription(const Function &F) {
  return Remedy((F.getFnAttributeAsParsedInteger(AttributeName) | Forced) &
                BitmaskEnumDetail::Mask<Remedy>());
}

bool bpf::needs(const Function &F, Remedy Wanted) {
  return any(getPrescription(F) & Wanted);
}

void bpf::prescribe(Function &F, Remedy More, StringRef Section) {
  F.addFnAttr("bpf-section", Section);
  F.addFnAttr(AttributeName, utostr(to_underlying(getPrescription(F) | More)));
}

StringRef bpf::getSectionOfProgram(const Function &F) {
  Attribute Prescribed = F.getFnAttribute("bpf-section");
  return (Prescribed.isValid() ? Prescribed.getValueAsString() : F.getSection())
      .ltrim('?');
}

void bpf::noteProved(Function &F) { F.addFnAttr("bpf-proved"); }

bool bpf::isProved(const Function &F) { return F.hasFnAttribute("bpf-proved"); }

void bpf::noteForgetful(Function &F) { F.addFnAttr("bpf-forgetful"); }

bool bpf::isForgetful(const Function &F) {
  return F.hasFnAttribute("bpf-forgetful");
}

void bpf::noteBeyondRemedy(Function &F) { F.addFnAttr("bpf-beyond-remedy"); }

bool bpf::mayGetRemedy(const Function &F) {
  return checksPrograms() && !F.hasFnAttribute("bpf-beyond-remedy");
}
