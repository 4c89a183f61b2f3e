// Ejects the backends whose success rate, in a health report, is far below the mean.
// packet: 0200000000010200000000020800450000451234400040113c38c0000201c6336407a0281f0a00310000080000c800010300c800020600c800000900c8005a0c00c800030f00c800011200c800021500c80004
// returns: 1686017
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define BACKENDS 32
#define MIN_REQUESTS 20

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, BACKENDS);
  __type(key, __u32);
  __type(value, __u32);
} ejections SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static __u32 square_root(__u64 n) {
  __u64 x = n, y = (n + 1) / 2;
  while (y < x) {
    x = y;
    y = (x + n / x) / 2;
  }
  return x;
}

SEC("xdp")
int outlier_ejection(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(udp + 1) > end || udp->dest != bpf_htons(7946))
    return 0;
  __u8 *p = (__u8 *)(udp + 1);

  if (p == end)
    return 0;
  int records = *p++, n = 0;
  if (records > BACKENDS || records * 5 > end - p)
    return 1;
  struct {
    __u16 id, rate;
  } hosts[BACKENDS];
  __u32 sum = 0;
  for (; records--; p += 5) {
    __u32 requests = be16(p + 1), failures = be16(p + 3);
    if (requests < MIN_REQUESTS || failures > requests)
      continue;
    hosts[n].id = p[0];
    hosts[n].rate = (requests - failures) * 10000 / requests;
    sum += hosts[n++].rate;
  }
  if (n < 5)
    return 2;
  int mean = sum / n;
  __u64 squares = 0;
  for (int i = 0; i < n; i++)
    squares += (hosts[i].rate - mean) * (hosts[i].rate - mean);
  int threshold = mean - (int)square_root(squares / n) * 19 / 10, ejected = 0;
  for (int i = 0; i < n; i++) {
    __u32 id = hosts[i].id;
    __u32 *count = bpf_map_lookup_elem(&ejections, &id);
    if (!count)
      continue;
    if (hosts[i].rate < threshold && ejected < n / 4) {
      ++*count;
      ejected++;
    } else if (*count) {
      --*count;
    }
  }
  return threshold < 0 ? 2 : threshold << 8 | ejected;
}

char LICENSE[] SEC("license") = "GPL";
