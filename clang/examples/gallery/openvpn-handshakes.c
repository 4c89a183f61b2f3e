// Tracks the acknowledgements in OpenVPN control packets and drops sessions that never move forward.
// packet: 0200000000010200000000020800450000431234400040113c3ac0000201c6336407a02804aa002f00002011223344556677880300000000000000010000000399aabbccddeeff00000000021603030005
// returns: 402

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_ACKS 8
#define MAX_STALLS 16

struct session {
  __u64 acknowledged, received;
  __u32 stalls, packets;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, __u64);
  __type(value, struct session);
} sessions SEC(".maps");

static void *udp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return NULL;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > end || udp->dest != bpf_htons(port))
    return NULL;
  return udp + 1;
}

SEC("xdp")
int openvpn_handshakes(struct xdp_md *ctx) {
  __u8 *data = (void *)(long)ctx->data,
       *p = udp_payload(data, (void *)(long)ctx->data_end, 1194);
  if (!p)
    return 0;
  __u32 offset = p - data;
  struct {
    __u8 opcode, id[8], acks;
  } head;
  if (bpf_xdp_load_bytes(ctx, offset, &head, sizeof(head)))
    return 1;
  offset += sizeof(head);
  int opcode = head.opcode >> 3;
  if (opcode == 6 || opcode == 9)
    return 0;
  if (head.acks > MAX_ACKS)
    return 1;
  __be32 acks[MAX_ACKS];
  if (head.acks) {
    if (bpf_xdp_load_bytes(ctx, offset, acks, head.acks * 4))
      return 1;
    offset += head.acks * 4 + 8;
  }
  __u64 id;
  __builtin_memcpy(&id, head.id, 8);
  struct session fresh = {};
  bpf_map_update_elem(&sessions, &id, &fresh, BPF_NOEXIST);
  struct session *s = bpf_map_lookup_elem(&sessions, &id);
  if (!s)
    return 2;
  int news = 0;
  for (int i = 0; i < head.acks; i++) {
    __u32 number = bpf_ntohl(acks[i]);
    if (number < 64 && !(s->acknowledged >> number & 1)) {
      s->acknowledged |= 1ULL << number;
      news++;
    }
  }
  if (opcode != 5) {
    __be32 wire;
    if (bpf_xdp_load_bytes(ctx, offset, &wire, 4))
      return 1;
    __u32 number = bpf_ntohl(wire);
    if (number < 64 && !(s->received >> number & 1)) {
      s->received |= 1ULL << number;
      news++;
    }
  }
  s->packets++;
  s->stalls = news ? 0 : s->stalls + 1;
  if (s->stalls > MAX_STALLS)
    return 3;
  int in_order = 0;
  for (__u64 bits = s->acknowledged; bits & 1; bits >>= 1)
    in_order++;
  return news * 100 + in_order;
}

char LICENSE[] SEC("license") = "GPL";
