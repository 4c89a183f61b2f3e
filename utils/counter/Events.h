//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Does a little of what processes do, for tracing programs to see.
//
//===----------------------------------------------------------------------===//

#ifndef UTILS_COUNTER_EVENTS_H
#define UTILS_COUNTER_EVENTS_H

void causeEvents(void);

#endif // UTILS_COUNTER_EVENTS_H
