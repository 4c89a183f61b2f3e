// The Ethernet header is written through a pointer from before bpf_xdp_adjust_head.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_endian.h>

SEC("xdp")
int decap(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *outer = (void *)(eth + 1);

  if ((void *)(outer + 1) > data_end || outer->protocol != IPPROTO_IPIP)
    return XDP_PASS;
  if (bpf_xdp_adjust_head(ctx, sizeof(*outer)))
    return XDP_DROP;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'eth' points into the packet, which may have moved
  eth->h_proto = bpf_htons(ETH_P_IP);
  return XDP_PASS;
}

char LICENSE[] SEC("license") = "GPL";
