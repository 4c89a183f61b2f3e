// Forwards an IPv4 packet by a table of static routes with equal-cost next hops.
// packet: 02000000000102000000000208004500002e1234400040113c4fc0000201c63364079c400fa0001a0000666f7277617264206d652c20706c65617365
// returns: 402739005

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define ROUTES 16
#define NEIGHBORS 8
#define PATHS 4

struct route {
  __u32 network;
  __u8 length, paths;
  __u8 via[PATHS];
};

struct neighbor {
  __u8 mac[ETH_ALEN], own_mac[ETH_ALEN];
  __u16 mtu;
  __u64 packets;
};

struct route routes[ROUTES] = {
    {0, 0, 1, {0}}, {0xc6330000, 16, 1, {1}}, {0xc6336400, 24, 2, {1, 2}}};
struct neighbor neighbors[NEIGHBORS] = {
    {{2, 0, 0, 0, 1, 1}, {2, 0, 0, 0, 0, 1}, 1500},
    {{2, 0, 0, 0, 2, 1}, {2, 0, 0, 0, 0, 2}, 1500},
    {{2, 0, 0, 0, 3, 1}, {2, 0, 0, 0, 0, 3}, 9000}};

static const struct route *lookup(__u32 address) {
  const struct route *best = NULL;
  for (int i = 0; i < ROUTES; i++) {
    const struct route *r = &routes[i];
    if (!r->paths || r->paths > PATHS || r->length > 32)
      continue;
    __u32 mask = r->length ? ~0u << (32 - r->length) : 0;
    if ((address & mask) == r->network && (!best || r->length > best->length))
      best = r;
  }
  return best;
}

SEC("xdp")
int static_router(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->ttl <= 1)
    return 0;
  const struct route *r = lookup(bpf_ntohl(ip->daddr));
  if (!r)
    return 1;
  __u32 hash = (ip->saddr ^ ip->daddr ^ ip->protocol) * 2654435761u >> 16;
  __u8 via = r->via[hash % r->paths];
  if (via >= NEIGHBORS)
    return 1;
  struct neighbor *n = &neighbors[via];
  if (bpf_ntohs(ip->tot_len) > n->mtu)
    return 2;

  __u32 check = ip->check + bpf_htons(0x0100);
  ip->check = check + (check >= 0xffff);
  ip->ttl--;
  __builtin_memcpy(eth->h_dest, n->mac, ETH_ALEN);
  __builtin_memcpy(eth->h_source, n->own_mac, ETH_ALEN);
  __sync_fetch_and_add(&n->packets, 1);
  return r->length << 24 | via << 16 | ip->check;
}

char LICENSE[] SEC("license") = "GPL";
