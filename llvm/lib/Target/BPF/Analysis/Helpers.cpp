//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the verifier takes the result of a helper to point to.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Helpers.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;
using namespace llvm::bpf;

std::optional<ResultKinds> bpf::getHelperResult(const CallBase &Call) {
  std::optional<unsigned> Number = getHelperNumber(Call);
  if (!Number)
    return std::nullopt;
  switch (*Number) {
  case MapLookup:
  case MapLookupPerCpu:
  case GetLocalStorage:
  case SkStorageGet:
  case InodeStorageGet:
  case TaskStorageGet:
  case CgroupStorageGet:
    return ResultKinds{{PointerKind::MapValue}, /*IsAligned=*/true};
  case RingbufReserve:
    return ResultKinds{{PointerKind::Memory}, /*IsAligned=*/true};
  case DynptrData:
    return ResultKinds{{PointerKind::Memory}};
  case 84: // sk_lookup_tcp
  case 85: // sk_lookup_udp
  case 95: // sk_fullsock
  case 96: // tcp_sock
  case 98: // get_listener_sock
  case 99: // skc_lookup_tcp
    return ResultKinds{{PointerKind::Socket}};
  }
  if (Call.getType()->isPointerTy())
    return ResultKinds{{PointerKind::Kernel, PointerKind::Memory}};
  // task_pt_regs is declared to return an integer.
  return *Number == TaskPtRegs ? ResultKinds{{PointerKind::Kernel}}
                               : ResultKinds{};
}
