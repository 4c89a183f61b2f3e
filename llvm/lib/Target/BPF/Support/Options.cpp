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
#include "Kernel/Capabilities.h"
#include "Kernel/Limits.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

static cl::opt<unsigned>
    StackSize("bpf-stack-size", cl::init(bpf::MaxStackSize),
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

static cl::opt<bool> RuntimeChecks(
    "bpf-runtime-checks",
    cl::desc(
        "BPF: check at run time what the verifier would reject as unsafe"));

static cl::opt<bool> KeepProbeReads(
    "bpf-keep-probe-reads",
    cl::desc("BPF: make every probe read by calling its helper"));

namespace {
enum class Mode : uint8_t { Off, Warn, Error };
} // namespace

static cl::opt<Mode> Verify(
    "bpf-verify", cl::init(Mode::Warn),
    cl::desc("BPF: run a model of the kernel's verifier on each program"),
    cl::values(clEnumValN(Mode::Off, "off", "No check, and no second attempt"),
               clEnumValN(Mode::Warn, "warn", "Warn of a rejection"),
               clEnumValN(Mode::Error, "error", "Fail at a rejection")));

bool bpf::checksPrograms() { return Verify != Mode::Off; }

bool bpf::failsAtRejection() { return Verify == Mode::Error; }

bool bpf::keepsProbeReads() { return KeepProbeReads; }

bool bpf::checksAtRunTime() { return RuntimeChecks; }

unsigned bpf::getStackLimit() { return StackSize; }

std::optional<unsigned> bpf::getMinJumpTableEntries() {
  if (MinJumpTableEntries.getNumOccurrences() ||
      kernelHas(Capability::JumpTables))
    return MinJumpTableEntries;
  return std::nullopt;
}

bool bpf::expandsMemcpyInOrder() { return MemcpyInOrder; }

bool bpf::marksUnreachable() { return !DisableTrapUnreachable; }
