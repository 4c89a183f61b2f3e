// Some programs must not so much as name some maps.
//
// RUN: %bpf-cc -mllvm -bpf-verify=off %s > %t.o
// RUN: %S/Inputs/same-as-kernels %t.o
// RUN: not bpf-verify --kernel 6.12 %t.o | FileCheck %s
#include "Inputs/programs.h"

struct guarded {
  struct bpf_spin_lock lock;
};
MAP(HASH, locked, struct guarded);

// CHECK-DAG: a program in 'kprobe' cannot use 'locked', which holds a spin lock
PROGRAM_IN("kprobe", lock_in_probe, "r1 = locked ll;")
PROGRAM_IN("socket", lock_in_filter, "r1 = locked ll;")
// CHECK-DAG: lock_in_tc: accepted
PROGRAM(lock_in_tc, "r1 = locked ll;")

PROGRAM(map_is_not_null, "r1 = locked ll; if r1 != 0 goto 9f; r1 = r2;")
