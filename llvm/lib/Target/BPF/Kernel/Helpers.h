//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The kernel's helpers, which are called by number.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_KERNEL_HELPERS_H
#define LLVM_LIB_TARGET_BPF_KERNEL_HELPERS_H

#include "llvm/ADT/SmallVector.h"
#include <optional>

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
  SkLookupTcp = 84,
  SkLookupUdp = 85,
  SkRelease = 86,
  MapPush = 87,
  MapPop = 88,
  MapPeek = 89,
  TakeSpinLock = 93,
  SpinUnlock = 94,
  SkcLookupTcp = 99,
  SkStorageGet = 107,
  RingbufReserve = 131,
  RingbufSubmit = 132,
  RingbufDiscard = 133,
  InodeStorageGet = 145,
  PerCpuPtr = 153,
  ThisCpuPtr = 154,
  TaskStorageGet = 156,
  CurrentTask = 158,
  ForEachMapElem = 164,
  TimerSetCallback = 170,
  TaskPtRegs = 175,
  FindVma = 180,
  RunLoop = 181,
  KptrExchange = 194,
  MapLookupPerCpu = 195,
  RingbufReserveDynptr = 198,
  RingbufSubmitDynptr = 199,
  RingbufDiscardDynptr = 200,
  DynptrData = 203,
  UserRingbufDrain = 209,
  CgroupStorageGet = 210,
};

std::optional<unsigned> getHelperNumber(const CallBase &Call);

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

#endif // LLVM_LIB_TARGET_BPF_KERNEL_HELPERS_H
