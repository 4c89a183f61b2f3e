// The result of an array lookup is incremented without a null check.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 64);
  __type(key, __u32);
  __type(value, __u64);
} pkt_count SEC(".maps");

SEC("xdp")
int count_queues(struct xdp_md *ctx) {
  __u32 queue = ctx->rx_queue_index;
  __u64 *n = bpf_map_lookup_elem(&pkt_count, &queue);

  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'n' may be null here
  *n += 1;
  return XDP_PASS;
}

char LICENSE[] SEC("license") = "GPL";
