// Forwards an IPv6 packet one hop along a compressed RPL source route.
// packet: 02000000000102000000000286dd6000000000182b4020010db800000000000000000000000120010db80000000000000000000000023b020303ec8000000003000400000a050000000000000000
// returns: 3032
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ipv6.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct route_header {
  __u8 next, length, type, left;
  __u8 elided, padding, reserved[2];
  __u8 addresses[];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 256);
  __type(key, struct in6_addr);
  __type(value, __u32);
} neighbors SEC(".maps");

static int is_hop(const __u8 *self, const __u8 *suffix, int elided) {
  for (int i = elided; i < 16; i++)
    if (self[i] != suffix[i - elided])
      return 0;
  return 1;
}

SEC("xdp")
int rpl_source_route(struct xdp_md *ctx) {
  struct ethhdr *eth = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;
  struct ipv6hdr *ip = (void *)(eth + 1);
  struct route_header *rh = (void *)(ip + 1);
  if ((void *)(rh + 1) > end || eth->h_proto != bpf_htons(ETH_P_IPV6) ||
      ip->nexthdr != 43 || rh->type != 3 || !rh->left)
    return 0;
  int size = rh->length * 8, inner = rh->elided >> 4, final = rh->elided & 15;
  if ((void *)(rh->addresses + size) > end)
    return 1;
  int room = size - (rh->padding >> 4) - (16 - final);
  if (room < 0 || room % (16 - inner))
    return 1;
  int hops = room / (16 - inner) + 1;
  if (rh->left > hops || ip->hop_limit <= 1)
    return 2;
  __u8 *target = (__u8 *)&ip->daddr;
  int next = hops - rh->left;
  for (int i = next; i < hops; i++)
    if (is_hop(target, rh->addresses + i * (16 - inner),
               i == hops - 1 ? final : inner))
      return 3;
  __u8 *slot = rh->addresses + next * (16 - inner);
  for (int i = next == hops - 1 ? final : inner; i < 16; i++, slot++) {
    __u8 old = target[i];
    target[i] = *slot;
    *slot = old;
  }
  rh->left--;
  ip->hop_limit--;
  struct in6_addr key = ip->daddr;
  __u32 *port = bpf_map_lookup_elem(&neighbors, &key);
  return (port ? *port % 64 : 0) * 100000 + target[15] * 1000 + hops * 10 +
         rh->left;
}

char LICENSE[] SEC("license") = "GPL";
