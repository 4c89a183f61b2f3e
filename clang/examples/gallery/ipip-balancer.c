// Picks a backend by weight for a TCP flow and wraps the packet in IP-in-IP.
// packet: 0200000000010200000000020800450000341234400040063c54c0000201c6336407a02801bb102030400000004d5018200000000000736f6d652072657175657374
// returns: 50361676

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_BACKENDS 32

struct backend {
  __be32 address;
  __u16 weight;
};

struct {
  __u32 count;
  struct backend backends[MAX_BACKENDS];
} pool = {3, {{0x0100000a, 5}, {0x0200000a, 1}, {0x0300000a, 10}}};

static struct backend *choose(__u32 hash) {
  __u32 count = pool.count, total = 0;
  if (count > MAX_BACKENDS)
    return NULL;
  for (__u32 i = 0; i < count; i++)
    total += pool.backends[i].weight;
  if (!total)
    return NULL;
  __u32 ticket = hash % total;
  for (struct backend *b = pool.backends; b < pool.backends + count; b++) {
    if (ticket < b->weight)
      return b;
    ticket -= b->weight;
  }
  return NULL;
}

SEC("xdp")
int ipip_balancer(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->ihl < 5 || ip->protocol != IPPROTO_TCP)
    return 0;
  __be16 *ports = (void *)ip + ip->ihl * 4;
  if ((void *)(ports + 2) > data_end)
    return 0;
  struct backend *b = choose((ip->saddr ^ ports[0]) * 2654435761u >> 8);
  if (!b)
    return 1;

  struct ethhdr link = *eth;
  struct iphdr outer = {.version = 4,
                        .ihl = 5,
                        .ttl = 64,
                        .protocol = IPPROTO_IPIP,
                        .tot_len =
                            bpf_htons(bpf_ntohs(ip->tot_len) + sizeof(outer)),
                        .saddr = ip->daddr,
                        .daddr = b->address};
  __u16 words[10];
  __u32 sum = 0;
  __builtin_memcpy(words, &outer, sizeof(words));
  for (int i = 0; i < 10; i++)
    sum += words[i];
  while (sum >> 16)
    sum = (sum & 0xffff) + (sum >> 16);
  outer.check = ~sum;

  if (bpf_xdp_adjust_head(ctx, -(int)sizeof(outer)) ||
      bpf_xdp_store_bytes(ctx, 0, &link, sizeof(link)) ||
      bpf_xdp_store_bytes(ctx, sizeof(link), &outer, sizeof(outer)))
    return 2;
  return (outer.daddr ^ outer.check) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
