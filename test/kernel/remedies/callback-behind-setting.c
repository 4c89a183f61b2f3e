// Linux 6.1 walks a callback once. It must not delete code that only later
// rounds reach, though a setting that is off hides that code from the compiler.
//
// RUN: %bpf-cc %s > %t.o
// RUN: printf '\1\0\0\0\1\0\0\0\144\0\0\0\5\0\0\0' > %t.rodata
// RUN: llvm-objcopy --update-section .rodata=%t.rodata %t.o
// RUN: kernel-run --from 6.1 --returns 7 %t.o

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

const volatile __u32 enabled = 0, slot = 0, rounds = 0, limit = 1000;
long calls[4];

__weak __noinline int step(__u32 *state) {
  if (state)
    ++*state;
  return 0;
}

SEC("tc") int long_loop(void *ctx) {
  __u32 state = 0, hits = 0;
  for (__u32 i = 0; i < 300000; i++) {
    if (enabled && state == 5)
      hits += 7;
    step(&state);
  }
  return hits;
}

struct run {
  __u32 state, hits;
};

static long advance(__u32 index, struct run *run) {
  if (enabled && run->state == 5)
    run->hits += 7;
  run->state++;
  return 0;
}

SEC("tc") int own_callback(void *ctx) {
  struct run run = {};
  calls[slot]++;
  bpf_loop(100, advance, &run, 0);
  return run.hits;
}

static long reach_five(__u32 index, struct run *run) {
  run->hits += run->state++ == 5 ? 7 : 0;
  return 0;
}

SEC("tc") int rounds_by_setting(void *ctx) {
  struct run run = {};
  bpf_loop(rounds, reach_five, &run, 0);
  return run.hits;
}

static long reach_limit(__u32 index, struct run *run) {
  if (run->state++ == limit)
    run->hits += 7;
  return 0;
}

SEC("tc") int limit_by_setting(void *ctx) {
  struct run run = {};
  bpf_loop(100, reach_limit, &run, 0);
  return run.hits;
}

char LICENSE[] SEC("license") = "GPL";
