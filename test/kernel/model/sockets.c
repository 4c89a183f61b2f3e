// One instruction may not see two views of a socket.
//
// RUN: %bpf-cc -mllvm -bpf-verify=off %s > %t.o
// RUN: %S/Inputs/same-as-kernels %t.o
#include "Inputs/programs.h"

// The full socket in r6, and its TCP view in r7.
#define VIEWS                                                                  \
  "r1 = *(u64 *)(r1 + 168); if r1 == 0 goto 9f; call 95; if r0 == 0 goto 9f;"  \
  "r6 = r0; r1 = r0; call 96; if r0 == 0 goto 9f; r7 = r0;"

PROGRAM(two_views_apart, VIEWS "r1 = *(u32 *)(r6 + 4); r1 = *(u32 *)(r7 + 4);")

PROGRAM(two_views_in_one_load,
        VIEWS UNKNOWN "if r0 == 0 goto +1; r6 = r7; r1 = *(u32 *)(r6 + 4);")
