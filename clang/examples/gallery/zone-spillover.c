// Applies a report of healthy hosts per priority tier and spills traffic to lower tiers as the upper ones fail.
// packet: 0200000000010200000000020800450000291234400040113c54c0000201c6336407a0281f0a00150000040a13000c0f01051f14ffff0f
// returns: 5900

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define TIERS 8
#define OVERPROVISION 140

struct plan {
  __u32 tiers;
  __u32 share[TIERS];
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct plan);
} plans SEC(".maps");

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

static __u32 count_healthy(const __u8 *bitmap, __u32 hosts) {
  __u32 healthy = 0;
  for (__u32 i = 0; i < hosts; i++)
    healthy += bitmap[i / 8] >> i % 8 & 1;
  return healthy;
}

SEC("xdp")
int zone_spillover(struct xdp_md *ctx) {
  __u8 *end = (void *)(long)ctx->data_end,
       *p = udp_payload((void *)(long)ctx->data, end, 7946);
  if (!p || p == end)
    return 0;
  struct plan plan = {.tiers = *p++};
  if (!plan.tiers || plan.tiers > TIERS)
    return 1;
  __u32 health[TIERS], total = 0;
  for (__u32 t = 0; t < plan.tiers; t++) {
    if (p == end)
      return 1;
    __u32 hosts = *p++, bytes = (hosts + 7) / 8;
    if (bytes > end - p)
      return 1;
    health[t] = hosts ? count_healthy(p, hosts) * OVERPROVISION / hosts : 0;
    if (health[t] > 100)
      health[t] = 100;
    total += health[t];
    p += bytes;
  }
  if (!total)
    return 2;
  if (total > 100)
    total = 100;
  __u32 left = 100;
  for (__u32 t = 0; t < plan.tiers && left; t++) {
    __u32 share = health[t] * 100 / total;
    plan.share[t] = share < left ? share : left;
    left -= plan.share[t];
  }
  __u32 first = 0;
  while (first < plan.tiers - 1 && !health[first])
    first++;
  plan.share[first] += left;
  __u32 zero = 0;
  bpf_map_update_elem(&plans, &zero, &plan, BPF_ANY);
  __u32 summary = 0;
  for (__u32 t = plan.tiers; t-- > 0;)
    summary = summary * 101 + plan.share[t];
  return summary & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
