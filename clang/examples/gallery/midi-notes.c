// Transposes the notes of a MIDI stream with running status and tracks held keys.
// packet: 0200000000010200000000020800450000321234400040113c4bc0000201c63364079c4055a8001e0000903c6440644364f8c005803c00904000b00764904870
// returns: 24578

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

int semitones = 2;
__u64 held[16][2];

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

static int data_bytes(__u8 status) {
  switch (status >> 4) {
  case 0xc:
  case 0xd:
    return 1;
  case 0xf:
    return 0;
  default:
    return 2;
  }
}

static void set_key(__u8 channel, __u8 note, bool down) {
  __u64 bit = 1ULL << note % 64;
  if (down)
    held[channel][note / 64] |= bit;
  else
    held[channel][note / 64] &= ~bit;
}

SEC("xdp")
int midi_notes(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u8 *p = udp_data(data, data_end, 21928), *end = data_end;
  if (!p)
    return 0;
  __u8 status = 0;
  __u32 moved = 0;
  while (p < end) {
    if (*p >= 0xf8) {
      p++;
      continue;
    }
    if (*p & 0x80)
      status = *p++;
    if (!status)
      return 1;
    int n = data_bytes(status);
    if (!n) {
      while (p < end && *p < 0x80)
        p++;
      continue;
    }
    if (end - p < n)
      return 1;
    if (status < 0xa0) {
      long note = (long)p[0] + semitones;
      if (note < 0 || note > 127)
        return 2;
      p[0] = note;
      set_key(status & 15, note, status >= 0x90 && p[1]);
      moved++;
    }
    p += n;
  }
  __u32 down = 0;
  for (int c = 0; c < 16; c++)
    down += __builtin_popcountll(held[c][0]) + __builtin_popcountll(held[c][1]);
  return moved << 12 | down;
}

char LICENSE[] SEC("license") = "GPL";
