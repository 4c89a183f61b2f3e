//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The few facts about clang's command line that decide what we add to it.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_DRIVER_COMMANDLINE_H
#define LLVM_CLANG_DRIVER_COMMANDLINE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace llvm::bpf::driver {

struct CommandLine {
  explicit CommandLine(ArrayRef<const char *> Arguments);

  /// Started as bpf-clang, rather than as the drop-in clang.
  bool HasOwnName = false;
  bool TargetsBPF = false;
  bool AsksForHelp = false, AsksForVersion = false;
  /// The project says where the system's headers are, or that there are none.
  bool ChoosesSystemHeaders = false;
  bool StopsBeforeLinking = false;
  bool SavesTemporaries = false;
  bool LoadsPasses = false;
  /// The last of -flto and -fno-lto is -flto.
  bool UsesLTO = false;
  /// The options for the code generator, as llc spells them.
  SmallVector<StringRef> BackendOptions;
};

} // namespace llvm::bpf::driver

#endif // LLVM_CLANG_DRIVER_COMMANDLINE_H
