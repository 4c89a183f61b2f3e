// Assigns one 1500-byte struct to another.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 42

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct frame {
  __u8 bytes[1500];
};
struct frame current = {{[1499] = 42}}, previous;

SEC("xdp")
int prog(struct xdp_md *ctx) {
  previous = current;
  bpf_get_prandom_u32();
  return previous.bytes[1499];
}

char LICENSE[] SEC("license") = "GPL";
