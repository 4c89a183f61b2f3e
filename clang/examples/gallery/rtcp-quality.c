// Takes the loss and jitter of each stream from a compound RTCP packet.
// packet: 0200000000010200000000020800450000641234400040113c19c0000201c63364079c40138d0050000082c9000d00000009000011110c000021000013880000008c0000000000000000000022224000030000001b580000038e000000000000000081ca0003000000090104686f73740000
// returns: 276226

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define SENDER_REPORT 200
#define RECEIVER_REPORT 201

struct rtcp {
  __u8 flags, type;
  __be16 words;
  __be32 source;
};

struct report {
  __be32 source, lost, highest, jitter, last_report, delay;
};

struct quality {
  __u32 loss_percent, lost, worst_jitter;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 2048);
  __type(key, __u32);
  __type(value, struct quality);
} streams SEC(".maps");

static __u32 record(const struct report *r) {
  __u32 source = bpf_ntohl(r->source), lost = bpf_ntohl(r->lost);
  struct quality q = {(lost >> 24) * 100 / 256, lost & 0xffffff,
                      bpf_ntohl(r->jitter)};
  struct quality *old = bpf_map_lookup_elem(&streams, &source);
  if (old && old->worst_jitter > q.worst_jitter)
    q.worst_jitter = old->worst_jitter;
  bpf_map_update_elem(&streams, &source, &q, BPF_ANY);
  return q.loss_percent + q.worst_jitter;
}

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

SEC("xdp")
int rtcp_quality(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  void *pos = udp_payload(data, data_end, 5005);
  if (!pos)
    return 0;
  __u32 score = 0, parts = 0;
  while (pos + sizeof(struct rtcp) <= data_end) {
    struct rtcp *h = pos;
    void *next = pos + (bpf_ntohs(h->words) + 1) * 4;
    if (h->flags >> 6 != 2 || next > data_end)
      return 1;
    if (h->type == SENDER_REPORT || h->type == RECEIVER_REPORT) {
      struct report *r = (void *)(h + 1) + (h->type == SENDER_REPORT ? 20 : 0);
      for (int n = h->flags & 31; n > 0 && (void *)(r + 1) <= next; n--)
        score += record(r++);
    }
    parts++;
    pos = next;
  }
  return (score << 8 | parts) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
