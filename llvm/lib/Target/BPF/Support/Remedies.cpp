//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Remedies are a function's attribute, so that tests can ask for one.
//
//===----------------------------------------------------------------------===//

#include "Support/Remedies.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace llvm::bpf;

static constexpr StringLiteral AttributeName = "bpf-remedies";

static Remedy getRemedies(const Function &F) {
  return Remedy(F.getFnAttributeAsParsedInteger(AttributeName) &
                BitmaskEnumDetail::Mask<Remedy>());
}

bool bpf::needs(const Function &F, Remedy Wanted) {
  return any(getRemedies(F) & Wanted);
}

void bpf::prescribe(Function &F, Remedy More) {
  F.addFnAttr(AttributeName, utostr(to_underlying(getRemedies(F) | More)));
}
