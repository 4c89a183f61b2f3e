// Spreads new connections over weighted backends in a smooth rotation and rewrites their MAC address.
// packet: 0200000000010200000000020800450000281234400040063c60c0000201c6336407a02801bb102030400000004d50022000c1150000
// returns: 131062

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_BACKENDS 16

struct backend {
  __s64 credit;
  __u16 weight;
  __u16 effective;
  __u8 mac[ETH_ALEN];
  __u8 draining;
};

struct pool {
  struct bpf_spin_lock lock;
  __u32 count;
  struct backend backends[MAX_BACKENDS];
};

struct flow {
  __be32 client;
  __be16 client_port, service_port;
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct pool);
} pools SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 65536);
  __type(key, struct flow);
  __type(value, __u32);
} flows SEC(".maps");

static __always_inline void seed(struct pool *pool) {
  pool->count = 4;
  for (int i = 0; i < 4; i++) {
    struct backend *b = &pool->backends[i];
    *b = (struct backend){.mac = {2, 0, 0, 0, 1, i + 1}};
    b->weight = b->effective = 2 + i * 5 % 7;
  }
}

static __always_inline int rotate(struct pool *pool) {
  int best = -1;
  __u64 total = 0;
  for (__u32 i = 0; i < pool->count; i++) {
    struct backend *b = &pool->backends[i];
    if (b->draining || !b->weight)
      continue;
    b->credit = (__u64)b->credit + b->effective;
    total += b->effective;
    // A backend that has just come back gains its weight slowly.
    if (b->effective < b->weight)
      b->effective++;
    if (best < 0 || b->credit > pool->backends[best].credit)
      best = i;
  }
  if (best >= 0)
    pool->backends[best].credit -= total;
  return best;
}

SEC("xdp")
int smooth_round_robin(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > data_end || tcp->doff < 5 ||
      tcp->dest != bpf_htons(443))
    return 0;
  void *payload = (void *)tcp + tcp->doff * 4;
  if (payload > data_end)
    return 0;
  __u32 zero = 0, chosen;
  struct pool *pool = bpf_map_lookup_elem(&pools, &zero);
  if (!pool)
    return 0;
  struct flow flow = {ip->saddr, tcp->source, tcp->dest};
  __u32 *pinned = bpf_map_lookup_elem(&flows, &flow);
  if (pinned) {
    chosen = *pinned;
  } else if (tcp->syn) {
    bpf_spin_lock(&pool->lock);
    if (!pool->count || pool->count > MAX_BACKENDS)
      seed(pool);
    int best = rotate(pool);
    bpf_spin_unlock(&pool->lock);
    if (best < 0)
      return 1;
    chosen = best;
    bpf_map_update_elem(&flows, &flow, &chosen, BPF_ANY);
  } else {
    return 1;
  }
  if (chosen >= MAX_BACKENDS)
    return 1;
  struct backend *backend = &pool->backends[chosen];
  __builtin_memcpy(eth->h_source, eth->h_dest, ETH_ALEN);
  __builtin_memcpy(eth->h_dest, backend->mac, ETH_ALEN);
  return chosen << 16 | (backend->credit & 0xffff);
}

char LICENSE[] SEC("license") = "GPL";
