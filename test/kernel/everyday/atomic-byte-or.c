// Sets a bit in a one-byte flag field atomically.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 5.12 --returns 211

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __u8 state, flags;
  __u16 pad;
} __attribute__((aligned(4))) conn = {1, 2};

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 old = __sync_fetch_and_or(&conn.flags, 8);
  return old * 100 + conn.flags + conn.state;
}

char LICENSE[] SEC("license") = "GPL";
