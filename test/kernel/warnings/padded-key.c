// Uses a key with unset padding, so a lookup of an equal key can miss (1 = found, 2 = missed).
//
// RUN: %warns
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct flow {
  __u8 proto;
  __u32 addr;
};
struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 8);
  __type(key, struct flow);
  __type(value, __u32);
} flows SEC(".maps");

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u32 one = 1;
  {
    struct flow k = {};
    k.proto = 6, k.addr = 77;
    bpf_map_update_elem(&flows, &k, &one, BPF_ANY);
  }
  {
    __u64 head;
    bpf_xdp_load_bytes(ctx, 8, &head, sizeof(head));
  }
  struct flow k;
  k.proto = 6, k.addr = 77;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: the padding after 'k.proto' is never set, so equal keys may not match
  return bpf_map_lookup_elem(&flows, &k) ? 1 : 2;
}

char LICENSE[] SEC("license") = "GPL";
