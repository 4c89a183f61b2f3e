// Translates a UDP packet for the well-known NAT64 prefix from IPv6 to IPv4.
// packet: 02000000000102000000000286dd60000000001411ff20010db80000000000000000000000010064ff9b0000000000000000c63364070fa0007b0014123474696d652c20706c65617365
// returns: 1145601516

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/ipv6.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

static const __u8 well_known[12] = {0x00, 0x64, 0xff, 0x9b};
__be32 public_address = 0x010200c0;

static __u32 sum_bytes(const void *buf, unsigned len) {
  const __u8 *p = buf;
  __u32 sum = 0;
  for (unsigned i = 0; i + 1 < len; i += 2)
    sum += p[i] << 8 | p[i + 1];
  while (sum > 0xffff)
    sum = (sum & 0xffff) + (sum >> 16);
  return sum;
}

SEC("xdp")
int nat64(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct ipv6hdr *ip6 = (void *)(eth + 1);
  struct udphdr *udp = (void *)(ip6 + 1);
  if ((void *)(udp + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IPV6))
    return 0;
  if (ip6->nexthdr != IPPROTO_UDP || ip6->hop_limit <= 1 ||
      __builtin_memcmp(&ip6->daddr, well_known, sizeof(well_known)))
    return 1;

  struct iphdr ip = {.version = 4,
                     .ihl = 5,
                     .tot_len = bpf_htons(bpf_ntohs(ip6->payload_len) + 20),
                     .frag_off = bpf_htons(0x4000),
                     .ttl = ip6->hop_limit - 1,
                     .protocol = IPPROTO_UDP,
                     .saddr = public_address,
                     .daddr = ip6->daddr.s6_addr32[3]};
  ip.check = bpf_htons(~sum_bytes(&ip, sizeof(ip)));

  // Only the addresses of the pseudo-header change.
  __u32 sum = (__u16)~bpf_ntohs(udp->check) +
              (__u16)~sum_bytes((__u8 *)ip6 + 8, 32) +
              sum_bytes((__u8 *)&ip + 12, 8);
  sum = (sum & 0xffff) + (sum >> 16);
  __u16 check = ~(sum + (sum >> 16));
  udp->check = check ? bpf_htons(check) : 0xffff;

  int shrink = sizeof(*ip6) - sizeof(ip);
  eth->h_proto = bpf_htons(ETH_P_IP);
  __builtin_memmove(data + shrink, eth, ETH_HLEN);
  __builtin_memcpy(data + shrink + ETH_HLEN, &ip, sizeof(ip));
  if (bpf_xdp_adjust_head(ctx, shrink))
    return 2;
  return ip.check << 15 ^ check;
}

char LICENSE[] SEC("license") = "GPL";
