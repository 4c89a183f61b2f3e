// Publishes and reads a flag with relaxed C11 atomic builtins.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 42

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 ready;

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __atomic_store_n(&ready, 41, __ATOMIC_RELAXED);
  bpf_get_prandom_u32();
  return __atomic_load_n(&ready, __ATOMIC_RELAXED) + 1;
}

char LICENSE[] SEC("license") = "GPL";
