// The address of a pointer is passed as a large map value.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct totals {
  __u64 packets, bytes, drops, first, last;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 64);
  __type(key, __u32);
  __type(value, struct totals);
} live SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 64);
  __type(key, __u32);
  __type(value, struct totals);
} archive SEC(".maps");

SEC("sockops")
int snapshot(struct bpf_sock_ops *ops) {
  __u32 port = ops->local_port;
  struct totals *t = bpf_map_lookup_elem(&live, &port);

  if (t && ops->op == BPF_SOCK_OPS_STATE_CB)
    // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: '&t' has no room on the stack for bpf_map_update_elem()'s read of 40 bytes
    bpf_map_update_elem(&archive, &port, &t, BPF_ANY);
  return 1;
}

char LICENSE[] SEC("license") = "GPL";
