//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The list of helpers is closed: newer kernels add kfuncs instead.
//
//===----------------------------------------------------------------------===//

#include "Kernel/HelperSignatures.h"
#include "Kernel/Helpers.h"
#include "llvm/ADT/StringRef.h"

using namespace llvm;

/// A digit for each helper. trace_printk, the v, takes two to five arguments.
static constexpr StringLiteral ArgumentCounts =
    "24230v00555330021314422154353332310323221032311254" // from 1
    "34424352242243254544444434141024255132244311111155" // from 51
    "43334442155333321044511305312432222111114443423354" // from 101
    "14212420203154534132311113414543321011445332314422" // from 151
    "55333220442";                                       // from 201

bool bpf::takesArguments(uint64_t Helper, unsigned Count) {
  if (!Helper || Helper > ArgumentCounts.size())
    return false;
  char Digit = ArgumentCounts[Helper - 1];
  return Digit == 'v' ? Count >= 2 : Count == unsigned(Digit - '0');
}

std::optional<bpf::CallbackSignature>
bpf::getCallbackSignature(unsigned Helper) {
  switch (Helper) {
  case ForEachMapElem:
    return CallbackSignature{1, 2, 3};
  case FindVma:
    return CallbackSignature{2, 3, 2};
  case RunLoop:
  case UserRingbufDrain:
    return CallbackSignature{1, 2, 1};
  default:
    return std::nullopt;
  }
}
