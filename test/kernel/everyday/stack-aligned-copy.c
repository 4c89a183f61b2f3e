// Copies a 128-byte character array from a global into an aligned stack
// struct.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 99

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct params {
  char algo[128];
  __u64 flags;
};
char algo[128] = "cbc(aes)";

SEC("xdp")
int prog(struct xdp_md *ctx) {
  struct params p = {.flags = 1};
  __builtin_memcpy(p.algo, algo, sizeof(algo));
  char first[4];
  bpf_probe_read_kernel(first, 4, &p);
  return first[2];
}

char LICENSE[] SEC("license") = "GPL";
