//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the verifier knows of the kernel's helpers, which are called by number:
// what they return, and which of their arguments are sizes of buffers.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_ANALYSIS_HELPERS_H
#define LLVM_LIB_TARGET_BPF_ANALYSIS_HELPERS_H

#include "Analysis/PointerKind.h"

namespace llvm {
class CallBase;

namespace bpf {

/// The helpers that the backend singles out.
enum Helper : unsigned {
  MapLookup = 1,
  MapUpdate = 2,
  MapDelete = 3,
  TailCall = 12,
  RedirectMap = 51,
  GetLocalStorage = 81,
  MapPush = 87,
  MapPop = 88,
  MapPeek = 89,
  RingbufReserve = 131,
  PerCpuPtr = 153,
  ThisCpuPtr = 154,
  CurrentTask = 158,
  ForEachMapElem = 164,
  TimerSetCallback = 170,
  TaskPtRegs = 175,
  FindVma = 180,
  RunLoop = 181,
  KptrExchange = 194,
  MapLookupPerCpu = 195,
  DynptrData = 203,
  UserRingbufDrain = 209,
};

std::optional<unsigned> getHelperNumber(const CallBase &Call);

struct HelperResult {
  PointerKindSet Kinds;
  /// Whether it is the start of plain memory that is aligned to 8.
  bool IsAligned = false;
};

/// Returns nothing unless \p Call calls a helper.
std::optional<HelperResult> getHelperResult(const CallBase &Call);

/// An argument that gives the size of the buffer in the argument before it.
struct SizeArgument {
  unsigned Index;
  bool MayBeZero;
};

SmallVector<SizeArgument, 2> getSizeArguments(unsigned Helper);
/// The same for a call, if its arguments have the types that they should.
SmallVector<SizeArgument, 2> getSizeArguments(const CallBase &Call);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_ANALYSIS_HELPERS_H
