// Blanks the DHCP option whose static routes would pull traffic out of a VPN.
// packet: 02000000000102000000000208004500012b1234400040113b52c0000201c633640700430044011700000201060000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000638253633501050104ffffff00791300c000020118c63364c0000201080ac0000263ff
// returns: 86019

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

static const struct prefix {
  __u32 network;
  int bits;
} tunnelled[] = {{0x0a000000, 8}, {0xac100000, 12}, {0x64400000, 10}};

// Returns the number of routes that overlap the tunnel, or -1 for a bad list.
static int hijacks(const __u8 *p, int size) {
  int found = 0;
  for (int at = 0; at < size;) {
    int bits = p[at++], octets = (bits + 7) / 8;
    if (bits > 32 || at + octets + 4 > size)
      return -1;
    __u32 network = 0;
    for (int i = 0; i < octets; i++)
      network |= (__u32)p[at++] << (24 - 8 * i);
    at += 4;
    for (int i = 0; bits && i < 3; i++) {
      int common = bits < tunnelled[i].bits ? bits : tunnelled[i].bits;
      found += !((network ^ tunnelled[i].network) >> (32 - common));
    }
  }
  return found;
}

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

SEC("xdp")
int classless_routes(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(udp + 1) > end || udp->dest != bpf_htons(68))
    return 0;
  __u8 *p = (__u8 *)(udp + 1);

  if (end - p < 240 || p[0] != 2 || be32(p + 236) != 0x63825363)
    return 0;
  int blanked = 0, options = 0;
  for (p += 240; p < end && *p != 255;) {
    if (!*p) {
      p++;
      continue;
    }
    if (end - p < 2 || p[1] > end - p - 2)
      return 1;
    __u8 *next = p + 2 + p[1];
    if ((*p == 121 || *p == 249) && hijacks(p + 2, p[1])) {
      blanked += next - p;
      while (p < next)
        *p++ = 0;
      udp->check = 0;
    }
    options++;
    p = next;
  }
  return blanked << 12 | options;
}

char LICENSE[] SEC("license") = "GPL";
