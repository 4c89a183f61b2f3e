// Uses a packet pointer after bpf_xdp_adjust_head.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  struct iphdr *ip = data + sizeof(struct ethhdr);

  if ((void *)(ip + 1) > end)
    return XDP_PASS;
  if (bpf_xdp_adjust_head(ctx, -20))
    return XDP_DROP;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'ip' points into the packet, which may have moved
  ip->ttl--;
  return XDP_TX;
}

char LICENSE[] SEC("license") = "GPL";
