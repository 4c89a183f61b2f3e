// A function fills every field of a key but not its padding.
//
// RUN: %warns
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct endpoint {
  __u16 port;
  __u32 addr;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, struct endpoint);
  __type(value, __u64);
} opened SEC(".maps");

static __noinline void make_key(struct bpf_sock_ops *ops, struct endpoint *k) {
  k->port = ops->local_port;
  k->addr = ops->local_ip4;
}

SEC("sockops")
int on_established(struct bpf_sock_ops *ops) {
  __u64 now = bpf_ktime_get_ns();
  struct endpoint k;

  if (ops->op != BPF_SOCK_OPS_PASSIVE_ESTABLISHED_CB)
    return 1;
  make_key(ops, &k);
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: the padding after 'k.port' is never set, so equal keys may not match
  bpf_map_update_elem(&opened, &k, &now, BPF_ANY);
  return 1;
}

char LICENSE[] SEC("license") = "GPL";
