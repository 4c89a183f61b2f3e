// As maps.c, for what Linux 5.10 lacks.
//
// RUN: %bpf-cc -mllvm -bpf-verify=off %s > %t.o
// RUN: %S/Inputs/same-as-kernels %t.o --from 6.1
// RUN: not bpf-verify --kernel 6.12 %t.o | FileCheck %s
#include "Inputs/programs.h"

struct guarded {
  struct bpf_spin_lock lock;
};
struct timed {
  struct bpf_timer timer;
};
MAP(HASH, locked, struct guarded);
MAP(HASH, timers, struct timed);
MAP(PROG_ARRAY, stages, int);

PROGRAM_IN("syscall", lock_while_sleepable, "r1 = locked ll;")
// CHECK-DAG: a program in 'kprobe' cannot use 'timers', which holds a timer
PROGRAM_IN("kprobe", timer_in_probe, "r1 = timers ll;")
// CHECK-DAG: a program that may sleep cannot use the {{.*}} 'stages'
PROGRAM_IN("syscall", stages_while_sleepable, "r1 = stages ll;")
