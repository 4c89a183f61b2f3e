//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Stops the program where its source gives up: at a failed assertion, a call of
// abort, or a panic.
//
//===----------------------------------------------------------------------===//

#include "Expand/Expansions.h"
#include "Expand/Queries.h"
#include "Expand/Stops.h"
#include "Transforms/ReplaceRuntime.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::bpf;

static std::optional<StopReason> getReason(const CallInst &Call) {
  return StringSwitch<std::optional<StopReason>>(
             Call.getCalledFunction()->getName())
      .Case("__bpf_assert_fail", StopReason::FailedAssertion)
      .Case("__bpf_abort", StopReason::Abort)
      // A virtual destructor calls `operator delete`, and there is no heap.
      .Cases({"_ZdlPv", "_ZdlPvm"}, StopReason::Abort)
      .Case(PanicRoutine, StopReason::Panic)
      .Default(std::nullopt);
}

bool bpf::expandFailures(Module &M, ExpansionContext &) {
  auto Failures = findCallsOfDeclarations(
      M, [](CallInst &Call) { return getReason(Call).has_value(); });
  for (auto &[F, Calls] : Failures) {
    // Backwards, since the rest of a block goes with its first failure.
    for (CallInst *Call : reverse(Calls)) {
      IRBuilder<> B(Call);
      BasicBlock *Block = Call->getParent();
      BasicBlock *Stop = createStop(B, *getReason(*Call));
      changeToUnreachable(Call);
      ReplaceInstWithInst(Block->getTerminator(), BranchInst::Create(Stop));
    }
    removeUnreachableBlocks(*F);
  }
  return !Failures.empty();
}
