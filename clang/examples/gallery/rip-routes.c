// Learns distance-vector routes from a RIPv2 response.
// packet: 0200000000010200000000020800450000701234400040113c0dc0000201c633640702080208005c000002020000000200000a010000ffff00000000000000000001000200000a020300ffffff00c000020900000004000200000a010000ffff0000000000000000001000020000ac100000fff000000000000000000002
// returns: 3408641

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define UNREACHABLE 16
#define MAX_ENTRIES 25

struct rip_entry {
  __be16 family, tag;
  __be32 address, mask, next_hop, metric;
};

struct rip {
  __u8 command, version;
  __u16 zero;
  struct rip_entry entries[];
};

struct prefix {
  __u32 address, length;
};

struct route {
  __be32 gateway;
  __u32 metric;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, struct prefix);
  __type(value, struct route);
} routes SEC(".maps");

static void *udp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->ihl < 5 || ip->protocol != IPPROTO_UDP)
    return NULL;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > end || udp->dest != bpf_htons(port))
    return NULL;
  return udp + 1;
}

SEC("xdp")
int rip_routes(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct rip *rip = udp_payload(data, data_end, 520);
  if (!rip || (void *)(rip + 1) > data_end || rip->command != 2 ||
      rip->version != 2)
    return 0;
  struct iphdr *ip = data + ETH_HLEN;
  int count = (data_end - (void *)rip->entries) / sizeof(struct rip_entry);
  if (count > MAX_ENTRIES)
    return 1;

  int learned = 0, withdrawn = 0, bits = 0;
  for (int i = 0; i < count; i++) {
    struct rip_entry *e = &rip->entries[i];
    __u32 mask = bpf_ntohl(e->mask), metric = bpf_ntohl(e->metric);
    if (e->family != bpf_htons(2) || metric > UNREACHABLE ||
        (~mask & (~mask + 1)))
      continue;
    struct prefix key = {bpf_ntohl(e->address) & mask,
                         __builtin_popcount(mask)};
    struct route offer = {e->next_hop ? e->next_hop : ip->saddr, metric + 1};
    struct route *old = bpf_map_lookup_elem(&routes, &key);
    bool same_gateway = old && old->gateway == offer.gateway;
    if (offer.metric >= UNREACHABLE) {
      if (same_gateway && !bpf_map_delete_elem(&routes, &key))
        withdrawn++;
    } else if (!old || same_gateway || offer.metric < old->metric) {
      bpf_map_update_elem(&routes, &key, &offer, BPF_ANY);
      learned++;
      bits += key.length;
    }
  }
  return bits << 16 | learned << 8 | withdrawn;
}

char LICENSE[] SEC("license") = "GPL";
