// Learns link addresses from the options of IPv6 neighbour discovery messages.
// packet: 02000000000102000000000286dd6000000000283aff20010db800000000000000000000000120010db8000000000000000000000002870000000000000020010db80000000000000000000000090e011122334455660101020000000042
// returns: 733688577

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ipv6.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct neighbor {
  __u8 mac[ETH_ALEN];
  __u16 changes;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, struct in6_addr);
  __type(value, struct neighbor);
} neighbors SEC(".maps");

static __u8 *find_option(__u8 *p, __u8 *end, __u8 type) {
  while (end - p >= 8) {
    int size = p[1] * 8;
    if (size == 0 || size > end - p)
      return NULL;
    if (p[0] == type)
      return p;
    p += size;
  }
  return NULL;
}

SEC("xdp")
int neighbor_cache(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct ipv6hdr *ip6 = (void *)(eth + 1);
  __u8 *icmp = (void *)(ip6 + 1);
  if ((void *)(icmp + 24) > data_end || eth->h_proto != bpf_htons(ETH_P_IPV6))
    return 0;
  if (ip6->nexthdr != 58 || ip6->hop_limit != 255 ||
      (icmp[0] != 135 && icmp[0] != 136))
    return 0;

  // A solicitation tells of its sender, an advertisement of its target.
  int asking = icmp[0] == 135;
  struct in6_addr who;
  __builtin_memcpy(&who, asking ? (void *)&ip6->saddr : icmp + 8, sizeof(who));
  __u8 *option = find_option(icmp + 24, data_end, asking ? 1 : 2);
  if (!option)
    return 1;

  struct neighbor now = {}, *old = bpf_map_lookup_elem(&neighbors, &who);
  __builtin_memcpy(now.mac, option + 2, ETH_ALEN);
  if (old)
    now.changes =
        old->changes + !!__builtin_memcmp(old->mac, now.mac, ETH_ALEN);
  if (bpf_map_update_elem(&neighbors, &who, &now, BPF_ANY))
    return 2;
  __u32 result = now.changes + who.s6_addr[15];
  for (int i = 0; i < ETH_ALEN; i++)
    result = result * 131 + now.mac[i];
  return result & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
