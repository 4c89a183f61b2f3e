//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Does for an opened object what an application's own loader would, as far as
// that can be guessed.
//
//===----------------------------------------------------------------------===//

#ifndef UTILS_BPFKERNEL_AGENT_HELP_H
#define UTILS_BPFKERNEL_AGENT_HELP_H

#include <bpf/libbpf.h>

/// What was done, as lines for the user.
struct Help {
  char Text[256];
};

/// Makes each map one that the kernel can create, and create quickly.
struct Help helpMaps(struct bpf_object *Object);

/// Gives the program a type and an attach target. \p Rules has lines of the
/// form PATTERN=SECTION: the first that matches the program's name or section
/// says how to load it.
struct Help helpProgram(const struct bpf_object *Object,
                        struct bpf_program *Program, const char *Rules);

#endif // UTILS_BPFKERNEL_AGENT_HELP_H
