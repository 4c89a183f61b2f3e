// Turns an oversized IPv4 packet that may not be split into an ICMP error.
// packet: 0200000000010200000000020800450000e41234400040113b99c0000201c6336407a028232800d00000000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f202122232425262728292a2b2c2d2e2f303132333435363738393a3b3c3d3e3f404142434445464748494a4b4c4d4e4f505152535455565758595a5b5c5d5e5f606162636465666768696a6b6c6d6e6f707172737475767778797a7b7c7d7e7f808182838485868788898a8b8c8d8e8f909192939495969798999a9b9c9d9e9fa0a1a2a3a4a5a6a7a8a9aaabacadaeafb0b1b2b3b4b5b6b7b8b9babbbcbdbebfc0c1c2c3c4c5c6c7
// returns: 1153915704

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define QUOTED 28

struct reply {
  struct ethhdr eth;
  struct iphdr ip;
  __u8 type, code;
  __u16 check;
  __be16 unused, mtu;
  __u8 quote[QUOTED];
} __attribute__((packed));

__u16 path_mtu = 128;

static __u16 checksum(const void *buf, int len) {
  const __u8 *p = buf;
  __u32 sum = 0;
  for (; len > 1; p += 2, len -= 2)
    sum += p[0] << 8 | p[1];
  if (len)
    sum += p[0] << 8;
  while (sum >> 16)
    sum = (sum & 0xffff) + (sum >> 16);
  return bpf_htons(~sum);
}

SEC("xdp")
int icmp_too_big(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  int size = data_end - data;
  if (size < (int)sizeof(struct reply))
    return 0;
  struct ethhdr *eth = data;
  struct iphdr *ip = data + sizeof(*eth);
  if (eth->h_proto != bpf_htons(ETH_P_IP) || ip->ihl != 5)
    return 0;
  if (size - ETH_HLEN <= path_mtu || !(ip->frag_off & bpf_htons(0x4000)))
    return 1;

  struct reply r = {.type = 3, .code = 4, .mtu = bpf_htons(path_mtu)};
  __builtin_memcpy(r.eth.h_dest, eth->h_source, ETH_ALEN);
  __builtin_memcpy(r.eth.h_source, eth->h_dest, ETH_ALEN);
  r.eth.h_proto = eth->h_proto;
  r.ip = (struct iphdr){.version = 4,
                        .ihl = 5,
                        .ttl = 64,
                        .protocol = IPPROTO_ICMP,
                        .tot_len = bpf_htons(sizeof(r) - ETH_HLEN),
                        .saddr = ip->daddr,
                        .daddr = ip->saddr};
  __builtin_memcpy(r.quote, ip, QUOTED);
  r.ip.check = checksum((char *)&r + ETH_HLEN, sizeof(r.ip));
  r.check = checksum((char *)&r + offsetof(struct reply, type), 8 + QUOTED);

  __builtin_memcpy(data, &r, sizeof(r));
  if (bpf_xdp_adjust_tail(ctx, (int)sizeof(r) - size))
    return 2;
  return r.ip.check << 15 ^ r.check;
}

char LICENSE[] SEC("license") = "GPL";
