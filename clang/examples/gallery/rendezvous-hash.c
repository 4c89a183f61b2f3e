// Chooses the healthy backend with the highest weighted score for a flow.
// packet: 0200000000010200000000020800450000201234400040113c5dc0000201c63364079c401f90000c000070696e67
// returns: 857704239

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_BACKENDS 32

struct backend {
  __u32 address;
  __u16 weight;
  __u8 healthy;
};

struct pool {
  __u32 count;
  struct backend backends[MAX_BACKENDS];
};

struct pool pool = {4,
                    {{0x0a000001, 10, 1},
                     {0x0a000002, 30, 0},
                     {0x0a000003, 20, 1},
                     {0x0a000004, 15, 1}}};

static __u32 mix(__u64 x) {
  x = (x ^ x >> 31) * 0x9e3779b97f4a7c15;
  x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9;
  return x >> 32;
}

SEC("xdp")
int rendezvous_hash(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP))
    return 0;
  if (pool.count > MAX_BACKENDS)
    return 1;

  struct backend *best = NULL;
  __u64 best_score = 0;
  for (__u32 i = 0; i < pool.count; i++) {
    struct backend *b = &pool.backends[i];
    if (!b->healthy)
      continue;
    __u64 score = (__u64)mix((__u64)ip->saddr << 32 | b->address) * b->weight;
    if (!best || score > best_score) {
      best = b;
      best_score = score;
    }
  }
  if (!best)
    return 2;
  ip->daddr = bpf_htonl(best->address);
  return (best_score ^ best->address) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
