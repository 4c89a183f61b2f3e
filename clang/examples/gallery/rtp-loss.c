// Skips the CSRCs, extension and padding of RTP and tracks lost packets.
// packet: 0200000000010200000000020800450000501234400040113c2dc0000201c63364079c40138c003c0000b260010500015f90cafe00010000001100000022bede000110aa0000f5b165224a58b791df6af1d8303e61cdc4bb86c300000004
// returns: 273760817

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct rtp_header {
  __u8 flags, type;
  __be16 sequence;
  __be32 timestamp, ssrc;
  __be32 csrc[];
};

struct stream {
  __u16 expected;
  __u32 lost, bytes;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 512);
  __type(key, __u32);
  __type(value, struct stream);
} streams SEC(".maps");

static __u8 *udp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return NULL;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > end || udp->dest != bpf_htons(port))
    return NULL;
  return (__u8 *)(udp + 1);
}

SEC("xdp")
int rtp_loss(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u8 *p = udp_payload(data, end, 5004);
  struct rtp_header *rtp = (void *)p;
  if (!p || end - p < sizeof(*rtp) || rtp->flags >> 6 != 2)
    return 0;

  int len = end - p, sources = rtp->flags & 15;
  int off = sizeof(*rtp) + 4 * sources;
  if (rtp->flags & 0x10) {
    if (off + 4 > len)
      return 1;
    off += 4 + 4 * (p[off + 2] << 8 | p[off + 3]);
  }
  if (rtp->flags & 0x20)
    len -= p[len - 1];
  if (off > len)
    return 2;

  __u32 ssrc = rtp->ssrc, mixers = 0;
  for (int i = 0; i < sources; i++)
    mixers = mixers * 31 + bpf_ntohl(rtp->csrc[i]);
  struct stream *known = bpf_map_lookup_elem(&streams, &ssrc), s = {};
  if (known)
    s = *known;
  s.lost += (__u16)(bpf_ntohs(rtp->sequence) - s.expected);
  s.expected = bpf_ntohs(rtp->sequence) + 1;
  s.bytes += len - off;
  bpf_map_update_elem(&streams, &ssrc, &s, BPF_ANY);
  return (s.lost << 20 ^ s.bytes << 12 ^ mixers) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
