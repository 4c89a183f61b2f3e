// Parses the options of a TCP SYN, and clamps its MSS.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 67519 \
// RUN:   --packet 000102030405060708090a0b08004528003c00010000400600000a0102030a04050610e100500000000100000002a00203e700070000020405b40402080a010203040000000001030307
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

struct options {
  __u16 mss;
  __u8 wscale;
  bool sack;
  __u32 tsval;
};

static int parse_options(__u8 *p, int len, struct options *o) {
  while (len > 0) {
    __u8 kind = p[0];
    if (kind == 0)
      break;
    if (kind == 1) {
      p++, len--;
      continue;
    }
    if (len < 2)
      return -1;
    __u8 size = p[1];
    if (size < 2 || size > len)
      return -1;
    switch (kind) {
    case 2:
      if (size == 4) {
        o->mss = p[2] << 8 | p[3];
        if (o->mss > 1400)
          p[2] = 1400 >> 8, p[3] = 1400 & 255;
      }
      break;
    case 3:
      if (size == 3)
        o->wscale = p[2] > 14 ? 14 : p[2];
      break;
    case 4:
      o->sack = true;
      break;
    case 8:
      if (size == 10)
        o->tsval = p[2] << 24 | p[3] << 16 | p[4] << 8 | p[5];
      break;
    }
    p += size, len -= size;
  }
  return 0;
}

SEC("xdp")
int prog(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  struct options o = {};

  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP)
    return XDP_PASS;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > end || !tcp->syn || tcp->doff < 5)
    return XDP_PASS;
  if ((void *)tcp + tcp->doff * 4 > end)
    return XDP_DROP;
  if (parse_options((__u8 *)(tcp + 1), tcp->doff * 4 - sizeof *tcp, &o))
    return XDP_DROP;
  return o.mss + o.wscale + o.sack + (o.tsval >> 8);
}

char LICENSE[] SEC("license") = "GPL";
