// An XDP program calls bpf_skb_load_bytes.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int drop_icmp(struct xdp_md *ctx) {
  struct iphdr ip;

  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: XDP programs cannot call bpf_skb_load_bytes()
  if (bpf_skb_load_bytes(ctx, ETH_HLEN, &ip, sizeof(ip)))
    return XDP_PASS;
  if (ip.protocol == IPPROTO_ICMP)
    return XDP_DROP;
  return XDP_PASS;
}

char LICENSE[] SEC("license") = "GPL";
