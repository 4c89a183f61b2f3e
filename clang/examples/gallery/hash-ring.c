// Finds the healthy owner of a flow on a consistent-hashing ring, bounding its load.
// packet: 0200000000010200000000020800450000281234400040063c60c0000201c6336407a02801bb102030400000004d5002200000000000
// returns: 16777760

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_POINTS 256
#define SERVERS 8

struct point {
  __u32 position, server;
};

struct server {
  __be32 address;
  __u32 healthy, load;
};

__u32 point_count = 6;
struct point ring[MAX_POINTS] = {{0x10000000, 0}, {0x38000000, 1},
                                 {0x61000000, 2}, {0x90000000, 1},
                                 {0xb4000000, 0}, {0xe0000000, 2}};
struct server servers[SERVERS] = {
    {0x0100000a, 1, 40}, {0x0200000a, 0, 0}, {0x0300000a, 1, 9}};

static __u32 first_at_or_after(__u32 position, __u32 count) {
  __u32 low = 0, high = count;
  while (low < high) {
    __u32 middle = low + (high - low) / 2;
    if (ring[middle].position < position)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

SEC("xdp")
int hash_ring(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  struct tcphdr *tcp = (void *)(ip + 1);
  if ((void *)(tcp + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->ihl != 5 || ip->protocol != IPPROTO_TCP || !tcp->syn)
    return 0;
  __u32 count = point_count, healthy = 0;
  __u64 total = 1;
  for (int i = 0; i < SERVERS; i++)
    if (servers[i].healthy) {
      healthy++;
      total += servers[i].load;
    }
  if (!healthy || count > MAX_POINTS)
    return 1;
  __u64 ceiling = total * 5 / (4 * healthy) + 1;

  __u32 start =
      first_at_or_after((ip->saddr + tcp->source) * 0x9e3779b1u, count);
  for (__u32 step = 0; step < count; step++) {
    __u32 id = ring[(start + step) % count].server;
    if (id >= SERVERS || !servers[id].healthy || servers[id].load >= ceiling)
      continue;
    __sync_fetch_and_add(&servers[id].load, 1);
    return 1 << 24 | step << 16 | id << 8 | ceiling % 256;
  }
  return 2;
}

char LICENSE[] SEC("license") = "GPL";
