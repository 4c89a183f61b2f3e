// How deep calls may go.
//
// RUN: %bpf-cc -mllvm -bpf-verify=off %s > %t.o
// RUN: %S/Inputs/same-as-kernels %t.o
#include "Inputs/programs.h"

#define CALLER(linkage, name, callee)                                          \
  __attribute__((naked, used)) linkage int name(void) {                        \
    asm volatile("call " #callee "; exit;");                                   \
  }
#define FOUR(name, callee)                                                     \
  CALLER(static, name##_3, callee)                                             \
  CALLER(static, name##_2, name##_3)                                           \
  CALLER(static, name##_1, name##_2)                                           \
  CALLER(static, name, name##_1)

FOUR(four, 7)
FOUR(eight, four)
FOUR(twelve, eight)
FOUR(sixteen, twelve)
CALLER(, global, twelve)
FOUR(above_global, global)
CALLER(, recursive, recursive)

PROGRAM(eight_frames, "call eight_1;")
PROGRAM(nine_frames, "call eight;")
PROGRAM(sixteen_frames, "call sixteen_1;")
PROGRAM(seventeen_frames, "call sixteen;")
PROGRAM(eighteen_frames_through_global, "call above_global;")
PROGRAM(endless_frames, "call recursive;")
