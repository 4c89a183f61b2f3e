// Merges the sparse buckets of an exponential histogram into a coarser one and reads its 90th percentile.
// packet: 02000000000102000000000208004500002d1234400040113c50c0000201c6336407a02810df00190000050308040a060304140308011e28020d03
// returns: 11205

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define BUCKETS 64
#define SCALE 2

struct histogram {
  __u64 counts[BUCKETS];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct histogram);
} merged SEC(".maps");

static int zigzag(__u8 **p, __u8 *end, __s64 *out) {
  __u32 value = 0;
  for (int shift = 0; shift < 32 && *p < end; shift += 7) {
    __u8 byte = *(*p)++;
    value |= (__u32)(byte & 0x7f) << shift;
    if (byte < 0x80) {
      *out = (__s64)(value >> 1) ^ -(__s64)(value & 1);
      return 1;
    }
  }
  return 0;
}

static int percentile(const struct histogram *h, int percent) {
  __u64 total = 0, below = 0;
  for (int i = 0; i < BUCKETS; i++)
    total += h->counts[i];
  int i = 0;
  while (i < BUCKETS - 1 && (below += h->counts[i]) * 100 < total * percent)
    i++;
  return i;
}

SEC("xdp")
int histogram_merge(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  __u8 *p = (__u8 *)(udp + 1);
  if (p > end || udp->dest != bpf_htons(4319))
    return 0;
  if (end - p < 2 || p[0] < SCALE || p[0] > 8)
    return 1;
  __u32 zero = 0;
  struct histogram *h = bpf_map_lookup_elem(&merged, &zero);
  if (!h)
    return 0;
  int shift = p[0] - SCALE, spans = p[1];
  __s64 index = 0, count = 0;
  __u64 added = 0;
  p += 2;
  while (spans--) {
    __s64 gap, delta;
    if (!zigzag(&p, end, &gap) || p == end)
      return 1;
    index += gap;
    for (int n = *p++; n > 0; n--, index++) {
      if (!zigzag(&p, end, &delta) || (count += delta) < 0)
        return 1;
      __s64 bucket = index < 0 ? 0 : index >> shift;
      h->counts[bucket < BUCKETS ? bucket : BUCKETS - 1] += count;
      added += count;
    }
  }
  return added % 1000000 * 100 + percentile(h, 90);
}

char LICENSE[] SEC("license") = "GPL";
