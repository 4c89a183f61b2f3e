// A tail call is made while a reservation is held.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 18);
} trace SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_PROG_ARRAY);
  __uint(max_entries, 4);
  __type(key, __u32);
  __type(value, __u32);
} stages SEC(".maps");

SEC("xdp")
int dispatch(struct xdp_md *ctx) {
  __u32 *rec = bpf_ringbuf_reserve(&trace, sizeof(*rec), 0);

  if (!rec)
    return XDP_PASS;
  *rec = ctx->ingress_ifindex;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: a reference is still held at a tail call
  bpf_tail_call(ctx, &stages, 0);
  bpf_ringbuf_submit(rec, 0);
  return XDP_PASS;
}

char LICENSE[] SEC("license") = "GPL";
