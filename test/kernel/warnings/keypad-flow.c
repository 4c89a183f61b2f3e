// A flow key has three bytes of tail padding that are never cleared.
//
// RUN: %warns
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>
#include <bpf/bpf_helpers.h>

struct flow {
  __u32 src, dst;
  __u8 proto;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 4096);
  __type(key, struct flow);
  __type(value, __u8);
} blocked SEC(".maps");

SEC("xdp")
int firewall(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct iphdr *ip = data + ETH_HLEN;
  struct flow f;

  if ((void *)(ip + 1) > data_end)
    return XDP_PASS;
  f.src = ip->saddr;
  f.dst = ip->daddr;
  f.proto = ip->protocol;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: the padding after 'f.proto' is never set, so equal keys may not match
  return bpf_map_lookup_elem(&blocked, &f) ? XDP_DROP : XDP_PASS;
}

char LICENSE[] SEC("license") = "GPL";
