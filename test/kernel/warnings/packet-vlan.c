// The VLAN tag moves the IPv6 header past what was checked.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ipv6.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_endian.h>

SEC("xdp")
int hop_limit(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  __u32 off = sizeof(*eth);
  struct ipv6hdr *ip6;

  if (data + off + sizeof(*ip6) > data_end)
    return XDP_PASS;
  if (eth->h_proto == bpf_htons(ETH_P_8021Q))
    off += 4;
  ip6 = data + off;
  if (ip6->version != 6)
    return XDP_PASS;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'ip6' may point past the end of the packet: a read of 4 bytes needs 40 checked, and 36 are
  if (ip6->daddr.s6_addr32[3] == bpf_htonl(1))
    return XDP_DROP;
  return XDP_PASS;
}

char LICENSE[] SEC("license") = "GPL";
