// The verifier first stumbles over a safe access. The message is about the bug.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 16);
  __type(key, __u32);
  __type(value, __u32);
} counts SEC(".maps");

SEC("xdp") int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 2 > end)
    return XDP_DROP;
  __u32 last = end[-1], *count = bpf_map_lookup_elem(&counts, &last);
  // CHECK: [[#@LINE+1]]:{{[0-9]+}}: warning: 'count' may be null here
  return *count;
}
