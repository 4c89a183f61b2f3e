// Scrambles a captured packet's addresses, keeping shared prefixes, and cuts its payload.
// packet: 02000000000102000000000208004500004a1234400040063c3ec0000201c6336407a0280050102030400000004d5018200000000000474554202f707269766174652f646f63756d656e7420485454502f312e310d0a0d0a
// returns: 1022309273

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

__u64 secret = 0x243f6a8885a308d3;

// Each bit is flipped or not by a keyed hash of the bits before it.
static __be32 scramble(__be32 address) {
  __u32 plain = bpf_ntohl(address), flips = 0;
  for (int bit = 0; bit < 32; bit++) {
    __u64 x = ((__u64)plain >> (32 - bit) | 1ULL << bit) ^ secret;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    flips = flips << 1 | x >> 63;
  }
  return bpf_htonl(plain ^ flips);
}

static __sum16 header_checksum(const struct iphdr *ip) {
  const __u8 *bytes = (const __u8 *)ip;
  __u32 sum = 0;
  for (int i = 0; i < ip->ihl * 4; i += 2)
    sum += bytes[i] << 8 | bytes[i + 1];
  sum = (sum & 0xffff) + (sum >> 16);
  return bpf_htons(~(sum + (sum >> 16)) & 0xffff);
}

SEC("xdp")
int anonymize_capture(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->ihl < 5)
    return 0;
  void *keep = (void *)ip + ip->ihl * 4;
  if (keep > data_end)
    return 1;
  if (ip->protocol == IPPROTO_TCP) {
    struct tcphdr *tcp = keep;
    if ((void *)(tcp + 1) > data_end)
      return 1;
    tcp->check = 0;
    keep += tcp->doff * 4;
  } else if (ip->protocol == IPPROTO_UDP) {
    keep += sizeof(struct udphdr);
  }

  __builtin_memset(eth->h_dest + 3, 0, 3);
  __builtin_memset(eth->h_source + 3, 0, 3);
  ip->saddr = scramble(ip->saddr);
  ip->daddr = scramble(ip->daddr);
  ip->check = 0;
  ip->check = header_checksum(ip);
  __u32 digest = ip->saddr ^ ip->daddr ^ ip->check;
  if (keep < data_end && bpf_xdp_adjust_tail(ctx, keep - data_end))
    return 2;
  return digest & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
