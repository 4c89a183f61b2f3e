// Uses a map lookup without a null check.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>
#include <bpf/bpf_helpers.h>

struct stats {
  struct bpf_spin_lock lock;
  __u64 packets, by_ttl[64];
};
struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 64);
  __type(key, __u32);
  __type(value, struct stats);
} stats SEC(".maps");

SEC("xdp")
int prog(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  struct iphdr *ip = data + sizeof(struct ethhdr);

  if ((void *)(ip + 1) > end)
    return XDP_PASS;
  __u32 key = ip->saddr;
  struct stats *s = bpf_map_lookup_elem(&stats, &key);
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 's' may be null here
  s->packets++;
  return XDP_PASS;
}

char LICENSE[] SEC("license") = "GPL";
