//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The agent's line to the host. Each message is a field: a name padded to 16
// bytes, a little-endian 32-bit size, and the value. Numbers are decimal text.
// A request ends with "object". In the answer, each program ends with
// "verdict", and the last is followed by "end".
//
//===----------------------------------------------------------------------===//

#ifndef UTILS_BPFKERNEL_AGENT_WIRE_H
#define UTILS_BPFKERNEL_AGENT_WIRE_H

#include <stddef.h>

enum { FieldNameSize = 16 };

/// The data is followed by a null byte, so that it can be read as text.
struct Bytes {
  char *Data;
  size_t Size;
};

/// Waits for the port to appear. Once the host has been silent for
/// \p IdleSeconds, the functions below end the process with SIGALRM.
void openWire(unsigned IdleSeconds);

/// The caller frees the value.
struct Bytes receiveField(char Name[FieldNameSize]);

void saveField(const char *Path, struct Bytes Value);

void sendField(const char *Name, const void *Data, size_t Size);
void sendText(const char *Name, const char *Text);
void sendNumber(const char *Name, size_t Number);

#endif // UTILS_BPFKERNEL_AGENT_WIRE_H
