// Remembers the last segments of each TCP flow and counts those sent again.
// packet: 0200000000010200000000020800450000451234400040063c43c0000201c6336407a02801bb102030400000004d501820000000000061207365676d656e74206f66206170706c69636174696f6e2064617461
// returns: 1893814924

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define HISTORY 8

struct flow {
  __be32 saddr, daddr;
  __be16 sport, dport;
};

struct history {
  struct {
    __u32 start, end;
  } sent[HISTORY];
  __u32 total, repeated;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, struct flow);
  __type(value, struct history);
} flows SEC(".maps");

static int before(__u32 a, __u32 b) { return (__s32)(a - b) < 0; }

SEC("tc")
int tcp_retransmits(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->ihl < 5 || ip->protocol != IPPROTO_TCP)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > data_end)
    return 0;
  int len = bpf_ntohs(ip->tot_len) - ip->ihl * 4 - tcp->doff * 4;
  if (len <= 0)
    return 1;

  struct flow key = {ip->saddr, ip->daddr, tcp->source, tcp->dest};
  struct history *h = bpf_map_lookup_elem(&flows, &key);
  if (!h) {
    struct history empty = {};
    bpf_map_update_elem(&flows, &key, &empty, BPF_NOEXIST);
    h = bpf_map_lookup_elem(&flows, &key);
    if (!h)
      return 2;
  }

  __u32 start = bpf_ntohl(tcp->seq), end = start + len;
  __u32 known = h->total < HISTORY ? h->total : HISTORY;
  for (__u32 i = 0; i < known; i++)
    if (before(start, h->sent[i].end) && before(h->sent[i].start, end)) {
      h->repeated++;
      break;
    }
  __u32 slot = h->total++ % HISTORY;
  h->sent[slot].start = start;
  h->sent[slot].end = end;
  return (h->sent[slot].end * 7 + h->total + (h->repeated << 20)) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
