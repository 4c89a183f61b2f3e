// Adds varint latency samples to a histogram that halves its resolution to fit them.
// packet: 02000000000102000000000208004500002c1234400040113c51c0000201c6336407a02810df0018000005112a7f9001e8073308c4136421ac02
// returns: 1024
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define BUCKETS 64

struct histogram {
  __u32 shift, total;
  __u32 count[BUCKETS];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct histogram);
} latency SEC(".maps");

static const __u8 *varint(const __u8 *p, const __u8 *end, __u32 *value) {
  *value = 0;
  for (int shift = 0; p < end && shift < 28; shift += 7) {
    *value |= (*p & 0x7f) << shift;
    if (*p++ < 0x80)
      return p;
  }
  return NULL;
}

static void halve(struct histogram *h) {
  for (int i = 0; i < BUCKETS / 2; i++)
    h->count[i] = h->count[2 * i] + h->count[2 * i + 1];
  for (int i = BUCKETS / 2; i < BUCKETS; i++)
    h->count[i] = 0;
  h->shift++;
}

SEC("xdp")
int rescaling_histogram(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(udp + 1) > end || udp->dest != bpf_htons(4319))
    return 0;
  __u8 *p = (__u8 *)(udp + 1);

  __u32 zero = 0;
  struct histogram *h = bpf_map_lookup_elem(&latency, &zero);
  if (!h || h->shift > 22)
    return 0;
  for (const __u8 *at = p; at < end;) {
    __u32 sample;
    at = varint(at, end, &sample);
    if (!at)
      return 1;
    while (sample >> h->shift >= BUCKETS)
      halve(h);
    h->count[sample >> h->shift]++;
    h->total++;
  }
  __u64 rank = (h->total * 9ULL + 9) / 10, below = 0;
  int bucket = 0;
  while (bucket < BUCKETS - 1 && (below += h->count[bucket]) < rank)
    bucket++;
  return (bucket + 1) << h->shift;
}

char LICENSE[] SEC("license") = "GPL";
