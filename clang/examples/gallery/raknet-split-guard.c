// Drops RakNet datagrams whose frames announce too many pieces or too many split messages.
// packet: 02000000000102000000000208004500004d1234400040113c30c0000201c6336407a0284abc0039000084010000000018aabbcc600020010000020000000102030470002802000003000001000000040021000000010102030405
// returns: 49155

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_PIECES 64
#define SLOTS 4

struct split {
  __u64 received;
  __u16 id, pieces;
};

struct peer {
  struct split open[SLOTS];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 512);
  __type(key, __be32);
  __type(value, struct peer);
} peers SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

static int add_piece(struct peer *peer, __u16 id, __u32 pieces, __u32 index) {
  if (pieces > MAX_PIECES || index >= pieces)
    return 0;
  struct split *slot = NULL;
  for (struct split *s = peer->open; s < peer->open + SLOTS; s++) {
    if (s->pieces && s->id == id) {
      slot = s;
      break;
    }
    if (!s->pieces && !slot)
      slot = s;
  }
  if (!slot || (slot->pieces && slot->pieces != pieces))
    return 0;
  slot->id = id;
  slot->pieces = pieces;
  slot->received |= 1ULL << index;
  if (slot->received == ~0ULL >> (64 - pieces))
    *slot = (struct split){};
  return 1;
}

SEC("xdp")
int raknet_split_guard(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(udp + 1) > end || udp->dest != bpf_htons(19132))
    return 0;
  __u8 *p = (__u8 *)(udp + 1);

  if (end - p < 4 || (p[0] & 0xe0) != 0x80)
    return 0;
  __be32 source = ip->saddr;
  struct peer fresh = {};
  bpf_map_update_elem(&peers, &source, &fresh, BPF_NOEXIST);
  struct peer *peer = bpf_map_lookup_elem(&peers, &source);
  if (!peer)
    return 1;
  static const __u8 indices[8] = {0, 7, 3, 7, 10, 0, 3, 7};
  int frames = 0, bytes = 0;
  for (p += 4; end - p >= 3; frames++) {
    int split = p[0] & 0x10, size = (be16(p + 1) + 7) / 8;
    int header = 3 + indices[p[0] >> 5] + (split ? 10 : 0);
    if (!size || header + size > end - p)
      return 1;
    p += header;
    if (split && !add_piece(peer, be16(p - 6), be32(p - 10), be32(p - 4)))
      return 1;
    p += size;
    bytes += size;
  }
  return bytes << 12 | frames;
}

char LICENSE[] SEC("license") = "GPL";
