// Counts the frames of an animated GIF and how long they play.
// packet: 02000000000102000000000208004500008d1234400040063bfbc0000201c6336407a0281f90102030400000004d50182000000000004749463839610a000a0080000000000000000021f904000a0000002c000000000a000a000002030102030204050021f90400010000002c000000000a000a000002030102030204050021f90400190000002c000000000a000a00000203010203020405003b
// returns: 2359555

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MIN_DELAY 2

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

static __u16 le16(const __u8 *p) { return p[0] | p[1] << 8; }

static __u32 palette_size(__u8 flags) {
  return flags & 0x80 ? 3 * (2 << (flags & 7)) : 0;
}

static int skip_blocks(const __u8 *gif, int at, int len) {
  while (at < len) {
    int size = gif[at++];
    if (!size)
      return at;
    at += size;
  }
  return -1;
}

SEC("tc")
int gif_frames(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  const __u8 *gif = tcp_data(data, data_end, 8080);
  if (!gif)
    return 0;
  int len = (const __u8 *)data_end - gif;
  if (len < 13 || __builtin_memcmp(gif, "GIF8", 4))
    return 0;
  __u32 width = le16(gif + 6), height = le16(gif + 8), frames = 0, duration = 0,
        flashes = 0;
  int at = 13 + palette_size(gif[10]);
  while (at >= 0 && at < len && gif[at] != ';') {
    if (gif[at] == '!' && at + 2 <= len) {
      if (gif[at + 1] == 0xf9 && at + 6 <= len) {
        __u16 delay = le16(gif + at + 4);
        duration += delay;
        flashes += delay < MIN_DELAY;
      }
      at += 2;
    } else if (gif[at] == ',' && at + 10 <= len) {
      const __u8 *d = gif + at + 1;
      if (le16(d) + le16(d + 4) > width || le16(d + 2) + le16(d + 6) > height)
        return 2;
      at += 11 + palette_size(d[8]);
      frames++;
    } else
      return 1;
    at = skip_blocks(gif, at, len);
  }
  return (duration << 16 | flashes << 8 | frames) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
