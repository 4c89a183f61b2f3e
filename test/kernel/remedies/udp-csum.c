// Recomputes a UDP checksum over the length that the header gives.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 64434 \
// RUN:   --packet 000102030405060708090a0b08004528004700010000401100000a0102030a040506003503e70033000700000000000000000000000003777777074578616d706c6503636f6d00000100010363646ec01000010001
#include <stdbool.h>
#include <stddef.h>
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/ipv6.h>
#include <linux/tcp.h>
#include <linux/udp.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_endian.h>

static __u32 sum_bytes(const void *buf, unsigned len, __u32 sum) {
  const __u16 *w = buf;

  for (; len > 1; len -= 2)
    sum += *w++;
  if (len)
    sum += *(const __u8 *)w;
  return sum;
}

static __u16 fold(__u32 sum) {
  while (sum >> 16)
    sum = (sum & 0xffff) + (sum >> 16);
  return ~sum;
}

SEC("xdp")
int prog(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);

  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP)
    return XDP_PASS;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > end)
    return XDP_DROP;
  unsigned len = bpf_ntohs(udp->len);
  if (len < sizeof *udp || len > 1480 || (void *)udp + len > end)
    return XDP_DROP;
  udp->check = 0;
  __u32 sum = sum_bytes(&ip->saddr, 8, bpf_htons(IPPROTO_UDP) + udp->len);
  udp->check = fold(sum_bytes(udp, len, sum));
  return udp->check;
}

char LICENSE[] SEC("license") = "GPL";
