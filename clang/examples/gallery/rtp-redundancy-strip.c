// Removes the redundant audio blocks of an RTP RED packet and leaves only its primary encoding.
// packet: 02000000000102000000000208004500004d1234400040113c30c0000201c6336407a028138c003900008063001000003e80cafebabeef1e0006ef0f00056f6f6c646573746f6c646572746865207072696d617279206672616d65
// returns: 20017

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define RED_TYPE 99

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, __u64);
} saved_bytes SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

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

static void shorten(struct iphdr *ip, struct udphdr *udp, __u16 by) {
  __u16 before = bpf_ntohs(ip->tot_len), after = before - by;
  __u32 sum = (__u16)~bpf_ntohs(ip->check) + (__u16)~before + after;
  sum = (sum & 0xffff) + (sum >> 16);
  ip->check = bpf_htons(~(sum + (sum >> 16)));
  ip->tot_len = bpf_htons(after);
  udp->len = bpf_htons(bpf_ntohs(udp->len) - by);
  udp->check = 0;
}

SEC("xdp")
int rtp_redundancy_strip(struct xdp_md *ctx) {
  __u8 *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end,
       *rtp = udp_payload(data, end, 5004);
  if (!rtp || end - rtp < 12 || rtp[0] >> 6 != 2 || (rtp[1] & 127) != RED_TYPE)
    return 0;
  __u8 *body = rtp + 12 + (rtp[0] & 15) * 4;
  if (rtp[0] & 0x10) {
    if (body + 4 > end)
      return 1;
    body += 4 + be16(body + 2) * 4;
  }
  if (body >= end)
    return 1;
  __u8 *p = body;
  __u32 redundant = 0;
  while (*p & 0x80) {
    if (end - p < 5)
      return 1;
    redundant += be16(p + 2) & 0x3ff;
    p += 4;
  }
  __u8 type = *p++;
  if (redundant > end - p)
    return 1;
  p += redundant;
  int removed = p - body, kept = end - p;
  for (int i = 0; i < kept; i++)
    body[i] = p[i];
  rtp[1] = (rtp[1] & 0x80) | type;
  shorten((void *)(data + ETH_HLEN), (struct udphdr *)rtp - 1, removed);
  if (bpf_xdp_adjust_tail(ctx, -removed))
    return 2;
  __u32 zero = 0;
  __u64 *saved = bpf_map_lookup_elem(&saved_bytes, &zero);
  if (saved)
    *saved += removed;
  return removed * 1000 + kept;
}

char LICENSE[] SEC("license") = "GPL";
