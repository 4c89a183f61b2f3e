// The TCP header is checked at a fixed offset but read at the offset that ihl gives.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_endian.h>

SEC("xdp")
int no_telnet(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct iphdr *ip = data + ETH_HLEN;
  struct tcphdr *tcp;

  if (data + ETH_HLEN + sizeof(*ip) + sizeof(*tcp) > data_end)
    return XDP_PASS;
  if (ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return XDP_PASS;
  tcp = (void *)ip + ip->ihl * 4;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'tcp' may point past the end of the packet: a read of 2 bytes needs 4 checked, and 0 are
  if (tcp->dest == bpf_htons(23))
    return XDP_DROP;
  return XDP_PASS;
}

char LICENSE[] SEC("license") = "GPL";
