// Checks the CRC of aircraft squitters, mends one bad bit, and decodes the call sign.
// packet: 0200000000010200000000020800450000381234400040113c45c0000201c63364079c407532002400008d4840d6202cc371c32ce05760988d4840d6202cc371c32de0576098
// returns: 234497

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define FRAME 14
#define POLYNOMIAL 0x1fff409

struct call_sign {
  char text[8];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 2048);
  __type(key, __u32);
  __type(value, struct call_sign);
} aircraft SEC(".maps");

static __u8 *udp_data(void *data, void *data_end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = data + sizeof(*eth);
  if ((void *)(ip + 1) > data_end)
    return NULL;
  if (eth->h_proto != bpf_htons(ETH_P_IP) || ip->protocol != IPPROTO_UDP ||
      ip->ihl < 5)
    return NULL;
  struct udphdr *udp = (void *)ip + 4 * ip->ihl;
  if ((void *)(udp + 1) > data_end || bpf_ntohs(udp->dest) != port)
    return NULL;
  return (__u8 *)(udp + 1);
}

static __u32 shift(__u32 r, __u32 bit) {
  r = r << 1 | bit;
  return r >> 24 ? r ^ POLYNOMIAL : r;
}

static __u32 syndrome(const __u8 *frame) {
  __u32 r = 0;
  for (int i = 0; i < 8 * FRAME; i++)
    r = shift(r, frame[i / 8] >> (7 - i % 8) & 1);
  return r;
}

static bool mend(__u8 *frame, __u32 wanted) {
  __u32 r = 1;
  for (int i = 8 * FRAME - 1; i >= 5; i--, r = shift(r, 0))
    if (r == wanted) {
      frame[i / 8] ^= 0x80 >> i % 8;
      return true;
    }
  return false;
}

SEC("xdp")
int adsb_identity(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u8 *p = udp_data(data, data_end, 30002);
  if (!p)
    return 0;
  __u32 mended = 0, letters = 0;
  for (int n = 0; n < 8 && (void *)(p + FRAME) <= data_end; n++, p += FRAME) {
    __u32 error = syndrome(p);
    if (p[0] >> 3 != 17 || (error && !mend(p, error)))
      continue;
    mended += error != 0;
    if (p[4] >> 3 < 1 || p[4] >> 3 > 4)
      continue;
    __u64 bits = 0;
    struct call_sign sign;
    for (int i = 5; i < 11; i++)
      bits = bits << 8 | p[i];
    for (int i = 7; i >= 0; i--, bits >>= 6) {
      __u8 c = bits & 63;
      sign.text[i] = c < 32 ? c + 64 : c;
      letters += sign.text[i];
    }
    __u32 address = p[1] << 16 | p[2] << 8 | p[3];
    bpf_map_update_elem(&aircraft, &address, &sign, BPF_ANY);
  }
  return letters << 8 | mended;
}

char LICENSE[] SEC("license") = "GPL";
