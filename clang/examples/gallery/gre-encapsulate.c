// Wraps an IPv4 packet in GRE, with the optional fields that its tunnel uses.
// packet: 0200000000010200000000020800450000291234400040113c54c0000201c63364079c400fa000150000696e6e6572207061796c6f6164
// returns: 1533495088

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct tunnel {
  __be32 local, remote;
  __u32 key, sequence;
  __u8 use_key, use_sequence;
};

struct tunnel tunnel = {0x017100cb, 0x027100cb, 4242, 17, 1, 1};

SEC("xdp")
int gre_encapsulate(struct xdp_md *ctx) {
  struct ethhdr eth;
  if (bpf_xdp_load_bytes(ctx, 0, &eth, sizeof(eth)) ||
      eth.h_proto != bpf_htons(ETH_P_IP))
    return 0;

  __be32 gre[3];
  __u32 flags = 0;
  int words = 1;
  if (tunnel.use_key) {
    flags |= 0x2000;
    gre[words++] = bpf_htonl(tunnel.key);
  }
  if (tunnel.use_sequence) {
    flags |= 0x1000;
    gre[words++] = bpf_htonl(tunnel.sequence);
    tunnel.sequence++;
  }
  gre[0] = bpf_htonl(flags << 16 | ETH_P_IP);
  int added = sizeof(struct iphdr) + words * 4;
  if (bpf_xdp_adjust_head(ctx, -added))
    return 1;

  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  if (data + ETH_HLEN + added > end)
    return 2;
  __builtin_memcpy(data, &eth, sizeof(eth));
  struct iphdr *ip = (void *)(data + ETH_HLEN);
  *ip = (struct iphdr){.version = 4,
                       .ihl = 5,
                       .tot_len = bpf_htons(end - data - ETH_HLEN),
                       .ttl = 64,
                       .protocol = IPPROTO_GRE};
  ip->saddr = tunnel.local;
  ip->daddr = tunnel.remote;
  __builtin_memcpy(ip + 1, gre, words * 4);

  __u32 sum = 0, hash = 0;
  for (__u8 *p = (__u8 *)ip; p < (__u8 *)(ip + 1); p += 2)
    sum += p[0] << 8 | p[1];
  sum = (sum & 0xffff) + (sum >> 16);
  ip->check = bpf_htons((__u16) ~(sum + (sum >> 16)));
  for (int i = 0; i < ETH_HLEN + added; i++)
    hash = hash * 31 + data[i];
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
