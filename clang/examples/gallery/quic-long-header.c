// Picks a server from the connection ID of a QUIC Initial packet.
// packet: 0200000000010200000000020800450000521234400040113c2bc0000201c63364079c4001bb003e0000c3000000010cf5b165224a58b791df6af1d80573a9bef4dc03aabbcc4018fd3feb3c9250b7974a9b528b69636321a461b55ef55b7bea
// returns: 1809296606

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct cursor {
  const __u8 *pos, *end;
};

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

static bool read_varint(struct cursor *c, __u64 *value) {
  if (c->pos >= c->end)
    return false;
  int len = 1 << (*c->pos >> 6);
  if (c->end - c->pos < len)
    return false;
  *value = *c->pos++ & 0x3f;
  while (--len)
    *value = *value << 8 | *c->pos++;
  return true;
}

static int read_id(struct cursor *c, __u8 id[20]) {
  if (c->pos >= c->end)
    return -1;
  int len = *c->pos++;
  if (len > 20 || c->end - c->pos < len)
    return -1;
  for (int i = 0; i < len; i++)
    id[i] = *c->pos++;
  return len;
}

SEC("xdp")
int quic_long_header(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct cursor c = {udp_payload(data, end, 443), end};
  if (!c.pos || end - c.pos < 5 || (*c.pos & 0xf0) != 0xc0)
    return 0;
  c.pos += 5;

  __u8 dcid[20], scid[20];
  int dlen = read_id(&c, dcid), slen = read_id(&c, scid);
  __u64 token, length;
  if (dlen < 0 || slen < 0 || !read_varint(&c, &token) || token > end - c.pos)
    return 1;
  c.pos += token;
  if (!read_varint(&c, &length) || length > end - c.pos)
    return 2;

  __u32 hash = length + slen;
  for (int i = 0; i < dlen; i++)
    hash = (hash ^ dcid[i]) * 16777619;
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
