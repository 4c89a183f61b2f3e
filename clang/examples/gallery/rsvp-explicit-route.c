// Takes this router off the explicit route of an RSVP path message and closes the gap.
// packet: 02000000000102000000000208004500004812344000402e3c18c0000201c633640710010000400000340008050100007530001c14010108c633640720000108cb00710120008108cb00710920000008130100000800
// returns: 52317

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define ROUTER_ID 0xc6336407

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

static __u16 checksum(const __u8 *p, int size) {
  __u32 sum = 0;
  for (; size > 1; size -= 2, p += 2)
    sum += be16(p);
  while (sum >> 16)
    sum = (sum & 0xffff) + (sum >> 16);
  return ~sum;
}

static void put16(__u8 *p, __u16 value) {
  p[0] = value >> 8;
  p[1] = value;
}

SEC("xdp")
int rsvp_explicit_route(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_RSVP || ip->ihl < 5)
    return 0;
  __u8 *message = (__u8 *)ip + ip->ihl * 4;
  if (message + 8 > end || message[1] != 1)
    return 0;
  int total = be16(message + 6), at = 8, size;
  if (total != end - message)
    return 1;
  for (;; at += size) {
    if (at + 4 > total)
      return 2;
    size = be16(message + at);
    if (size < 4 || size % 4 || at + size > total)
      return 1;
    if (message[at + 2] == 20)
      break;
  }
  int cut = 0;
  while (4 + cut + 8 <= size) {
    __u8 *hop = message + at + 4 + cut;
    if ((hop[0] & 0x7f) != 1 || hop[1] != 8 || be32(hop + 2) != ROUTER_ID)
      break;
    cut += 8;
  }
  if (!cut)
    return 2;
  for (int i = at + 4; i + cut < total; i++)
    message[i] = message[i + cut];
  put16(message + at, size - cut);
  put16(message + 6, total - cut);
  put16(message + 2, 0);
  put16(message + 2, checksum(message, total - cut));
  ip->tot_len = bpf_htons(ip->ihl * 4 + total - cut);
  ip->check = 0;
  ip->check = bpf_htons(checksum((__u8 *)ip, ip->ihl * 4));
  int result = be16(message + 2);
  return bpf_xdp_adjust_tail(ctx, -cut) ? 1 : result;
}

char LICENSE[] SEC("license") = "GPL";
