// Calls a helper for socket buffers from XDP.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  struct iphdr ip;

  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: XDP programs cannot call bpf_skb_load_bytes()
  if (bpf_skb_load_bytes(ctx, sizeof(struct ethhdr), &ip, sizeof ip))
    return XDP_PASS;
  return ip.ttl < 2 ? XDP_DROP : XDP_PASS;
}

char LICENSE[] SEC("license") = "GPL";
