// Unescapes the HDLC frames of a tunnelled serial line and checks their FCS.
// packet: 0200000000010200000000020800450000481234400040113c35c0000201c63364079c401b59003400007eff7d23c0217d217d217d207d2a7d257d267d5e7d5d7d312270627eff7d237d20217061796c6f6164db527e
// returns: 1638912

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define FLAG 0x7e
#define ESCAPE 0x7d
#define GOOD_FCS 0xf0b8
#define MAX_FRAME 128
#define MAX_INPUT 256

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} frames SEC(".maps");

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

static __u16 update_fcs(__u16 fcs, __u8 byte) {
  fcs ^= byte;
  for (int bit = 0; bit < 8; bit++)
    fcs = fcs & 1 ? fcs >> 1 ^ 0x8408 : fcs >> 1;
  return fcs;
}

SEC("xdp")
int hdlc_frames(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u8 *input = udp_payload(data, data_end, 7001);
  if (!input)
    return 0;
  __u8 frame[MAX_FRAME];
  __u32 len = 0, good = 0, bad = 0, bytes = 0;
  __u16 fcs = 0xffff;
  bool escaped = false;
  for (__u8 *p = input; (void *)p < data_end && p < input + MAX_INPUT; p++) {
    if (*p == FLAG) {
      if (len >= 4 && fcs == GOOD_FCS) {
        bpf_ringbuf_output(&frames, frame, len - 2, 0);
        bytes += len - 2;
        good++;
      } else if (len) {
        bad++;
      }
      len = 0;
      fcs = 0xffff;
      escaped = false;
    } else if (*p == ESCAPE) {
      escaped = true;
    } else {
      if (len == MAX_FRAME)
        return 1;
      frame[len] = escaped ? *p ^ 0x20 : *p;
      fcs = update_fcs(fcs, frame[len++]);
      escaped = false;
    }
  }
  return bytes << 16 | good << 8 | bad;
}

char LICENSE[] SEC("license") = "GPL";
