// Renumbers the header extensions of an RTP packet for its receiver and blanks the rest.
// packet: 0200000000010200000000020800450000411234400040113c3cc0000201c6336407a028138c002d0000916000010000100011223344aabbccddbede0003108532010203510a0b0000006d65646961
// returns: 203

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct session {
  __u8 ids[16];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 256);
  __type(key, __u32);
  __type(value, struct session);
} sessions SEC(".maps");

static const struct session standard = {{[1] = 4, [2] = 2, [3] = 7}};

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

SEC("xdp")
int rtp_extension_ids(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  __u8 *p = (__u8 *)(udp + 1);
  if (p > end || udp->dest != bpf_htons(5004))
    return 0;
  if (end - p < 12 || p[0] >> 6 != 2 || !(p[0] & 0x10))
    return 0;
  __u32 source = be32(p + 8);
  const struct session *s = bpf_map_lookup_elem(&sessions, &source);
  if (!s)
    s = &standard;
  __u8 *header = p + 12 + (p[0] & 15) * 4;
  if (header + 4 > end || be16(header) != 0xbede)
    return 0;
  int total = be16(header + 2) * 4;
  __u8 *block = header + 4;
  if (block + total > end)
    return 1;
  int kept = 0, blanked = 0;
  for (int i = 0; i < total;) {
    int id = block[i] >> 4, size = (block[i] & 15) + 2;
    if (id == 0) {
      i++;
      continue;
    }
    if (id == 15 || i + size > total)
      break;
    if (s->ids[id]) {
      block[i] = s->ids[id] << 4 | (size - 2);
      kept++;
    } else {
      for (int j = 0; j < size; j++)
        block[i + j] = 0;
      blanked += size;
    }
    i += size;
  }
  udp->check = 0;
  return kept * 100 + blanked;
}

char LICENSE[] SEC("license") = "GPL";
