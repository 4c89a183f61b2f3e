//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Loads the programs of an object with libbpf and runs them.
//
//===----------------------------------------------------------------------===//

#ifndef UTILS_BPFKERNEL_AGENT_LOADER_H
#define UTILS_BPFKERNEL_AGENT_LOADER_H

#include "Wire.h"

/// A part that the host left out has null data.
struct Request {
  struct Bytes Object, Packet, Program, TargetBTF, LogLevel, Seconds, Loader,
      Uncreated, Survey;
};

/// Where the request's BTF is saved, if it has any.
#define TARGET_BTF_PATH "/target.btf"

/// Sends the host a report on each program.
void loadObject(const struct Request *Request);

/// The same, for an application's object: with a loader's help, sharing maps,
/// and without running anything.
void surveyObject(const struct Request *Request);

/// Runs the request's own loader, and reports on that.
void runLoader(const struct Request *Request);

#endif // UTILS_BPFKERNEL_AGENT_LOADER_H
