// Computes the start of the Poly1305 tag of a datagram under the one-time key of its slot.
// packet: 0200000000010200000000020800450000421234400040113c3bc0000201c63364079c401e78002e00000100000043727970746f6772617068696320466f72756d2052657365617263682047726f7570
// returns: 1092421288

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define SLOTS 4
#define MAX_MESSAGE 256
#define LIMB 0x3ffffff

struct key {
  __u32 r[5], pad;
};

// The multipliers are stored clamped, in limbs of 26 bits.
struct key keys[SLOTS] = {
    [1] = {{0x0bed685, 0x3555502, 0x047c036, 0x1003949, 0x00806d5},
           0x8a800301}};

static void *udp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->ihl < 5 || ip->protocol != IPPROTO_UDP)
    return NULL;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > end || udp->dest != bpf_htons(port))
    return NULL;
  return udp + 1;
}

static void absorb(__u32 h[5], const __u32 r[5], const __u8 *bytes, int len) {
  __u32 w[5] = {};
  __builtin_memcpy(w, bytes, len);
  ((__u8 *)w)[len] = 1;
  h[0] += w[0] & LIMB;
  for (int i = 1; i < 5; i++)
    h[i] += (w[i - 1] >> (32 - 6 * i) | w[i] << 6 * i) & LIMB;

  __u64 d[5] = {};
  for (int i = 0; i < 5; i++)
    for (int j = 0; j < 5; j++)
      d[i] += (__u64)h[j] * (j <= i ? r[i - j] : 5 * r[i + 5 - j]);
  __u64 carry = 0;
  for (int i = 0; i < 5; i++) {
    carry += d[i];
    h[i] = carry & LIMB;
    carry >>= 26;
  }
  carry = h[0] + carry * 5;
  h[0] = carry & LIMB;
  h[1] += carry >> 26;
}

SEC("xdp")
int poly1305_tag(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u32 *slot = udp_payload(data, data_end, 7800);
  if (!slot || (void *)(slot + 1) > data_end || *slot >= SLOTS)
    return 0;
  const struct key *key = &keys[*slot];
  const __u8 *message = (void *)(slot + 1);
  int len = (__u8 *)data_end - message;
  if (len > MAX_MESSAGE)
    return 1;
  __u32 h[5] = {};
  for (int pos = 0; pos < len; pos += 16)
    absorb(h, key->r, message + pos, len - pos < 16 ? len - pos : 16);

  // Only the first word of the tag is sent.
  __u32 carry = 5;
  for (int i = 0; i < 5; i++)
    carry = (h[i] + carry) >> 26;
  return (h[0] + 5 * carry + (h[1] << 26) + key->pad) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
