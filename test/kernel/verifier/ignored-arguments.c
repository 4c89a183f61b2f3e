// The optimizer passes poison for what a global function does not use, but the
// verifier checks every argument.
//
// RUN: %bpf-cc %s | kernel-run --from 5.12 --returns 8

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

int four = 4;

__noinline int twice(struct __sk_buff *skb, int unused, int *result, int x) {
  return 2 * x;
}

SEC("tc") int prog(struct __sk_buff *skb) {
  int result = bpf_get_prandom_u32();
  return twice(skb, result, &result, four);
}

char LICENSE[] SEC("license") = "GPL";
