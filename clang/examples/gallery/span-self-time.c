// Computes how much of a traced request no child span covers, from a batch of spans in any order.
// packet: 02000000000102000000000208004500006e1234400040113c0fc0000201c6336407a0281aaf005a0000000003e8000023280500001450000003840672656e6465720000044c000007d00864622e7175657279000009c4000004b00563616368650000251c000007d005617564697400000190000003200461757468
// returns: 490005

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define SPANS 24

struct interval {
  __u32 from, to;
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 11);
  __type(key, __u32);
  __type(value, __u64);
} self_share SEC(".maps");

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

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

static void insert(struct interval *list, int count, struct interval span) {
  int i = count;
  while (i > 0 && list[i - 1].from > span.from) {
    list[i] = list[i - 1];
    i--;
  }
  list[i] = span;
}

SEC("xdp")
int span_self_time(struct xdp_md *ctx) {
  __u8 *end = (void *)(long)ctx->data_end,
       *p = udp_payload((void *)(long)ctx->data, end, 6831);
  if (!p || end - p < 9)
    return 0;
  __u32 begin = be32(p), duration = be32(p + 4), finish = begin + duration;
  int children = p[8], count = 0;
  if (finish <= begin || children > SPANS)
    return 1;
  p += 9;
  struct interval list[SPANS];
  while (children--) {
    if (end - p < 9 || p[8] > end - p - 9)
      return 1;
    struct interval span = {be32(p), be32(p) + be32(p + 4)};
    p += 9 + p[8];
    if (span.from < begin)
      span.from = begin;
    if (span.to > finish)
      span.to = finish;
    if (span.from < span.to)
      insert(list, count++, span);
  }
  __u32 reached = begin, idle = 0;
  for (int i = 0; i < count; i++) {
    if (list[i].from > reached)
      idle += list[i].from - reached;
    if (list[i].to > reached)
      reached = list[i].to;
  }
  idle += finish - reached;
  __u32 tenth = (__u64)idle * 10 / duration;
  __u64 *requests = bpf_map_lookup_elem(&self_share, &tenth);
  if (requests)
    ++*requests;
  return idle % 10000000 * 100 + count;
}

char LICENSE[] SEC("license") = "GPL";
