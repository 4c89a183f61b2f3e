//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What every way of loading an object needs: the messages of libbpf and the
// verifier, a time limit, and the report to the host.
//
//===----------------------------------------------------------------------===//

#ifndef UTILS_BPFKERNEL_AGENT_ATTEMPT_H
#define UTILS_BPFKERNEL_AGENT_ATTEMPT_H

#include "Loader.h"
#include <bpf/libbpf.h>

/// What the verifier and libbpf have said since the object was opened.
extern char Log[(1 << 24) - 1], Warnings[1 << 20];

/// Null if libbpf cannot read it.
struct bpf_object *openObject(const struct Request *Request);

void captureLog(const struct Request *Request, struct bpf_program *Program);

void startTimeLimit(const struct Request *Request);
/// Whether the time ran out.
bool endTimeLimit(void);

/// libbpf carries on when the kernel refuses BTF that is optional.
bool isBTFRefused(const struct bpf_object *Object);

void sendSize(int ProgramFD, size_t Slots);
/// Ends the report on a program.
void sendVerdict(const char *Verdict);

#endif // UTILS_BPFKERNEL_AGENT_ATTEMPT_H
