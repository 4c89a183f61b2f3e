//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What differs between LLVM 22 and 23 in IR and its passes.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_COMPAT_IR_H
#define LLVM_LIB_TARGET_BPF_COMPAT_IR_H

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/PassInstrumentation.h"

#if LLVM_VERSION_MAJOR >= 23
#include "llvm/Transforms/Scalar/ExpandMemCmp.h"
#else
#include "llvm/CodeGen/ExpandMemCmp.h"
#endif

namespace llvm {
class TargetMachine;

namespace bpf::compat {

#if LLVM_VERSION_MAJOR >= 23

/// LLVM 23's optimizer makes and expands calls of memcmp(), which 22 leaves to
/// the target. That would widen accesses, and come before alignment is raised.
inline void keepOptimizerFromMemCmp(PassInstrumentationCallbacks *Callbacks) {
  if (Callbacks)
    Callbacks->registerShouldRunOptionalPassCallback(
        [](StringRef Pass, const Any &) {
          return Pass != "ExpandMemCmpPass" && Pass != "MergeICmpsPass";
        });
}

/// LLVM's pass under a name that is not refused above.
struct LateExpandMemCmpPass : ExpandMemCmpPass {
  static StringRef name() { return "LateExpandMemCmpPass"; }
};

inline LateExpandMemCmpPass createExpandMemCmp(const TargetMachine &) {
  return {};
}

/// LLVM 23 reads these two intrinsics as casts.
inline bool convertsFromHalf(Intrinsic::ID) { return false; }
inline bool convertsToHalf(Intrinsic::ID) { return false; }

#else

inline void keepOptimizerFromMemCmp(PassInstrumentationCallbacks *) {}

inline ExpandMemCmpPass createExpandMemCmp(const TargetMachine &TM) {
  return ExpandMemCmpPass(TM);
}

inline bool convertsFromHalf(Intrinsic::ID ID) {
  return ID == Intrinsic::convert_from_fp16;
}
inline bool convertsToHalf(Intrinsic::ID ID) {
  return ID == Intrinsic::convert_to_fp16;
}

#endif

} // namespace bpf::compat
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_COMPAT_IR_H
