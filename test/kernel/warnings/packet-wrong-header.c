// The check before the UDP header tests the IP header a second time.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_endian.h>

SEC("xdp")
int drop_ntp(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  struct udphdr *udp = (void *)(ip + 1);

  if ((void *)(ip + 1) > data_end)
    return XDP_PASS;
  if (eth->h_proto != bpf_htons(ETH_P_IP) || ip->protocol != IPPROTO_UDP)
    return XDP_PASS;
  if ((void *)ip + sizeof(*ip) > data_end)
    return XDP_PASS;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'udp' may point past the end of the packet: a read of 2 bytes needs 2 checked, and 0 are
  return udp->source == bpf_htons(123) ? XDP_DROP : XDP_PASS;
}

char LICENSE[] SEC("license") = "GPL";
