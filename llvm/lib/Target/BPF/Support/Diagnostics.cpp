//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Errors and warnings about the user's program.
//
//===----------------------------------------------------------------------===//

#include "Support/Diagnostics.h"
#include "Support/Languages.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instruction.h"

using namespace llvm;

static void report(const Function &F, const DebugLoc &Innermost,
                   const Twine &Message, DiagnosticSeverity Severity) {
  DebugLoc Loc = bpf::skipLibrary(Innermost);
  DiagnosticLocation Where = Loc && Loc.getLine()
                                 ? DiagnosticLocation(Loc)
                                 : DiagnosticLocation(F.getSubprogram());
  F.getContext().diagnose(
      DiagnosticInfoUnsupported(F, Message, Where, Severity));
}

void bpf::reportError(const Function &F, const DebugLoc &Loc,
                      const Twine &Message) {
  report(F, Loc, Message, DS_Error);
}

void bpf::reportError(const Instruction &I, const Twine &Message) {
  report(*I.getFunction(), I.getDebugLoc(), Message, DS_Error);
}

void bpf::reportWarning(const Instruction &I, const Twine &Message) {
  report(*I.getFunction(), I.getDebugLoc(), Message, DS_Warning);
}
