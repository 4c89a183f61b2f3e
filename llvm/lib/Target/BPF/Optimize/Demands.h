//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds what code asks of the loader and the kernel even where it never runs.
//
// They check each map, external symbol and opcode before the verifier's walk.
// A function that stays out of line keeps the code that a caller's constants
// would have removed, and with it such demands.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_OPTIMIZE_DEMANDS_H
#define LLVM_LIB_TARGET_BPF_OPTIMIZE_DEMANDS_H

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Function.h"
#include <map>

namespace llvm::bpf {

class Demands {
public:
  /// Maps, external symbols and callbacks. Null stands for the newer atomics.
  using Set = SmallPtrSet<const Value *, 8>;

  /// Those of \p F for any arguments, once all that it calls is inlined.
  const Set &of(Function &F) { return of(F, Arguments(F.arg_size())); }

private:
  /// Null for each that is not a constant.
  using Arguments = SmallVector<Constant *, 5>;

  const Set &of(Function &F, const Arguments &Given);

  std::map<std::pair<const Function *, Arguments>, Set> Known;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_OPTIMIZE_DEMANDS_H
