// An argument of a tracing program is loaded as a number, but may be a pointer.
// Its comparison must stay a jump.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u64 known[16], matches;

SEC("tp_btf/sched_wakeup") int tally(__u64 *arguments) {
  __u64 task = arguments[0];
  unsigned count = 0;
#pragma nounroll
  for (int i = 0; i < 16; i++)
    count += known[i] == task;
  matches = count;
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
