// Limits how fast the channels of an Art-Net universe may change between frames.
// packet: 02000000000102000000000208004500005e1234400040113c1fc0000201c6336407a0281936004a00004172742d4e6574000050000e01000200003000254a6f94b9de03284d7297bce1062b50759abfe4092e53789dc2e70c31567ba0c5ea0f34597ea3c8ed12375c81a6cb
// returns: 1740839

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_STEP 40

struct universe {
  __u8 sequence;
  __u8 level[512];
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 16);
  __type(key, __u32);
  __type(value, struct universe);
} universes SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static __u16 le16(const __u8 *p) { return p[0] | p[1] << 8; }

static int starts(const __u8 *p, const __u8 *end, const char *word) {
  for (; *word; p++, word++)
    if (p >= end || *p != *word)
      return 0;
  return 1;
}

SEC("xdp")
int artnet_fade(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(udp + 1) > end || udp->dest != bpf_htons(6454))
    return 0;
  __u8 *p = (__u8 *)(udp + 1);

  if (end - p < 18 || !starts(p, end, "Art-Net") || le16(p + 8) != 0x5000)
    return 0;
  __u32 number = le16(p + 14), channels = be16(p + 16);
  struct universe *u = bpf_map_lookup_elem(&universes, &number);
  __u8 *level = p + 18;
  if (!u || channels > sizeof(u->level) || channels > end - level)
    return 1;
  if (p[12] && u->sequence && (__s8)(p[12] - u->sequence) <= 0)
    return 1;
  u->sequence = p[12];

  int limited = 0, total = 0;
  for (__u32 i = 0; i < channels; i++) {
    int step = level[i] - u->level[i];
    if (step > MAX_STEP || step < -MAX_STEP) {
      level[i] = u->level[i] + (step > 0 ? MAX_STEP : -MAX_STEP);
      limited++;
    }
    u->level[i] = level[i];
    total += level[i];
  }
  if (limited)
    udp->check = 0;
  return total << 10 | limited;
}

char LICENSE[] SEC("license") = "GPL";
