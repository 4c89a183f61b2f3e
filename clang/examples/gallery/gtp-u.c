// Skips the extension headers of GTP-U and accounts the inner packet.
// packet: 0200000000010200000000020800450000541234400040113c29c0000201c63364079c4008680040000036ff00300000beef000700850110094001086800450000241234400040113c59c0000201c63364079c400035001000006162636465666768
// returns: 324952256

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct gtp_header {
  __u8 flags, type;
  __be16 length;
  __be32 teid;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, __u32);
  __type(value, __u64);
} tunnel_bytes SEC(".maps");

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
int gtp_u(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct gtp_header *gtp = (void *)udp_payload(data, end, 2152);
  if (!gtp || (__u8 *)(gtp + 1) > end || gtp->type != 255)
    return 0;

  __u8 *p = (__u8 *)(gtp + 1), qfi = 0;
  if (gtp->flags & 7) {
    if (p + 4 > end)
      return 1;
    __u8 next = gtp->flags & 4 ? p[3] : 0;
    p += 4;
    while (next) {
      if (p >= end)
        return 1;
      int len = p[0] * 4;
      if (len == 0 || p + len > end)
        return 1;
      if (next == 0x85)
        qfi = p[2] & 0x3f;
      next = p[len - 1];
      p += len;
    }
  }

  struct iphdr *inner = (void *)p;
  if ((__u8 *)(inner + 1) > end)
    return 2;
  __u32 teid = bpf_ntohl(gtp->teid);
  __u64 bytes = bpf_ntohs(inner->tot_len);
  __u64 *total = bpf_map_lookup_elem(&tunnel_bytes, &teid);
  if (total)
    *total += bytes;
  else
    bpf_map_update_elem(&tunnel_bytes, &teid, &bytes, BPF_NOEXIST);
  return (teid * 4099 + qfi * 65537 + bytes + inner->daddr) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
