// Follows which pieces a BitTorrent peer has and finds the rarest one still needed.
// packet: 02000000000102000000000208004500004c1234400040063c3cc0000201c6336407a0281ae1102030400000004d50182000000000000000000505f0c30081000000000000000504000000120000000101000000050400000000
// returns: 2066

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define PIECES 64
enum { CHOKE, UNCHOKE, HAVE = 4, BITFIELD };
__u8 ours[PIECES / 8] = {0xe0};
__u16 copies[PIECES] = {[3] = 4, [8] = 2, [9] = 3, [14] = 1, [15] = 5};

static void *tcp_data(void *data, void *data_end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = data + sizeof(*eth);
  if ((void *)(ip + 1) > data_end)
    return NULL;
  if (eth->h_proto != bpf_htons(ETH_P_IP) || ip->protocol != IPPROTO_TCP ||
      ip->ihl < 5)
    return NULL;
  struct tcphdr *tcp = (void *)ip + 4 * ip->ihl;
  if ((void *)(tcp + 1) > data_end || bpf_ntohs(tcp->dest) != port)
    return NULL;
  void *body = (void *)tcp + 4 * tcp->doff;
  return body <= data_end ? body : NULL;
}

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

static bool has(const __u8 *set, __u32 piece) {
  return set[piece / 8] & 0x80 >> piece % 8;
}

static void announce(__u8 *set, __u32 piece) {
  if (piece >= PIECES || has(set, piece))
    return;
  set[piece / 8] |= 0x80 >> piece % 8;
  copies[piece]++;
}

SEC("xdp")
int peer_bitfield(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u8 *p = tcp_data(data, data_end, 6881), *end = data_end,
       theirs[PIECES / 8] = {};
  bool choked = true;
  if (!p)
    return 0;
  while (end - p >= 4) {
    __u32 len = be32(p);
    p += 4;
    if (len > end - p)
      break;
    if (!len)
      continue;
    switch (p[0]) {
    case CHOKE:
    case UNCHOKE:
      choked = p[0] == CHOKE;
      break;
    case HAVE:
      if (len != 5)
        return 1;
      announce(theirs, be32(p + 1));
      break;
    case BITFIELD:
      if (len - 1 > sizeof(theirs))
        return 1;
      for (__u32 i = 0; i < 8 * (len - 1); i++)
        if (has(p + 1, i))
          announce(theirs, i);
      break;
    }
    p += len;
  }
  int rarest = -1, useful = 0;
  for (int i = 0; i < PIECES; i++)
    if (has(theirs, i) && !has(ours, i)) {
      useful++;
      if (rarest < 0 || copies[i] < copies[rarest])
        rarest = i;
    }
  return choked || rarest < 0 ? 2 : useful << 8 | rarest;
}

char LICENSE[] SEC("license") = "GPL";
