// Reads the audio level from RTP header extensions and forwards only the three loudest speakers of a call.
// packet: 0200000000010200000000020800450000501234400040113c2dc0000201c6336407a028138c003c0000916f010200001000cafe004200000007bede000322aabbcc003101f4109e0000000102030405060708090a0b0c0d0e0f10111213
// returns: 3107

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define AUDIO_LEVEL_ID 1
#define SPEAKERS 12
#define FORWARDED 3

struct speaker {
  __u32 ssrc;
  __u32 loudness;
};

struct call {
  struct speaker speakers[SPEAKERS];
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct call);
} calls SEC(".maps");

static int audio_level(const __u8 *block, int size, bool two_byte) {
  int i = 0;
  while (i < size) {
    int id = block[i++], length;
    if (!id)
      continue;
    if (two_byte) {
      if (i == size)
        break;
      length = block[i++];
    } else {
      length = (id & 0xf) + 1;
      id >>= 4;
      if (id == 15)
        break;
    }
    if (length > size - i)
      break;
    if (id == AUDIO_LEVEL_ID && length)
      return block[i] & 0x7f;
    i += length;
  }
  return -1;
}

SEC("xdp")
int active_speaker(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > data_end || udp->dest != bpf_htons(5004))
    return 0;
  __u8 *rtp = (__u8 *)(udp + 1);
  if ((void *)(rtp + 12) > data_end || (rtp[0] & 0xd0) != 0x90)
    return 0;
  __u8 *extension = rtp + 12 + 4 * (rtp[0] & 0xf);
  if ((void *)(extension + 4) > data_end)
    return 1;
  int profile = extension[0] << 8 | extension[1];
  int size = 4 * (extension[2] << 8 | extension[3]);
  if ((void *)(extension + 4 + size) > data_end ||
      (profile != 0xbede && profile >> 4 != 0x100))
    return 1;
  int level = audio_level(extension + 4, size, profile != 0xbede);
  __u32 zero = 0, ssrc = bpf_ntohl(*(__be32 *)(rtp + 8));
  struct call *call = bpf_map_lookup_elem(&calls, &zero);
  if (level < 0 || !call)
    return 0;

  struct speaker *me = call->speakers, *s;
  for (s = call->speakers; s < call->speakers + SPEAKERS; s++) {
    if (s->ssrc == ssrc) {
      me = s;
      break;
    }
    if (s->loudness < me->loudness)
      me = s;
  }
  if (me->ssrc != ssrc)
    *me = (struct speaker){ssrc, 0};
  me->loudness = me->loudness - me->loudness / 8 + (127 - level) * 32;
  int louder = 0;
  for (s = call->speakers; s < call->speakers + SPEAKERS; s++)
    louder += s->loudness > me->loudness;
  return louder >= FORWARDED ? 2 : 3 + (me->loudness & 0xffff);
}

char LICENSE[] SEC("license") = "GPL";
