//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Statistics and debug output of the passes.
//
//===----------------------------------------------------------------------===//

#include "Support/Rewrites.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineBasicBlock.h"
#include "llvm/IR/Instruction.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Debug.h"

using namespace llvm;

#ifndef NDEBUG
// A release of LLVM has the machinery behind -debug-only, but not the option.
static cl::opt<std::string>
    DebugOnly("bpf-debug-only", cl::value_desc("pass,..."),
              cl::desc("BPF: show what these passes do"),
              cl::callback([](const std::string &List) {
                SmallVector<std::string> Names(split(List, ','));
                auto Types =
                    map_to_vector(Names, std::mem_fn(&std::string::c_str));
                setCurrentDebugTypes(Types.data(), Types.size());
                DebugFlag = true;
              }));
#endif

template <typename Printer>
static void note(TrackingStatistic &Kind, [[maybe_unused]] Printer Print) {
  ++Kind;
  DEBUG_WITH_TYPE(
      Kind.getDebugType(),
      Print(dbgs() << Kind.getDebugType() << ": " << Kind.getDesc() << ": "));
}

void bpf::noteRewrite(TrackingStatistic &Kind, const Instruction &I) {
  note(Kind, [&](raw_ostream &OS) { OS << I << '\n'; });
}

void bpf::noteRewrite(TrackingStatistic &Kind, const MachineInstr &MI) {
  note(Kind, [&](raw_ostream &OS) { OS << MI; });
}

void bpf::noteRewrite(TrackingStatistic &Kind, const MachineBasicBlock &MBB) {
  note(Kind, [&](raw_ostream &OS) { OS << printMBBReference(MBB) << '\n'; });
}
