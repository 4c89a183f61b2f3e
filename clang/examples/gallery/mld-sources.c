// Keeps the table of source-specific multicast subscriptions from MLDv2 reports.
// packet: 02000000000102000000000286dd6000000000680001fe800000000000000000000000000001ff0200000000000000000000000000163a000502000001008f0000000000000205000002ff3e000000000000000000000000000120010db800000000000000000000000120010db800000000000000000000000206000001ff3e000000000000000000000000000120010db8000000000000000000000001
// returns: 201

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ipv6.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct record {
  __u8 type, aux_words;
  __be16 sources;
  struct in6_addr group;
  struct in6_addr source[];
};

struct subscription {
  struct in6_addr group, source;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, struct subscription);
  __type(value, __u64);
} subscriptions SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

SEC("xdp")
int mld_sources(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct ipv6hdr *ip6 = (void *)(eth + 1);
  __u8 *p = (__u8 *)(ip6 + 1);
  if (p > end || eth->h_proto != bpf_htons(ETH_P_IPV6) || ip6->hop_limit != 1)
    return 0;
  int next = ip6->nexthdr;
  while (next == IPPROTO_HOPOPTS || next == IPPROTO_DSTOPTS) {
    if (p + 8 > end)
      return 1;
    next = p[0];
    p += (p[1] + 1) * 8;
  }
  if (next != IPPROTO_ICMPV6 || p + 8 > end || p[0] != 143)
    return 0;
  int records = be16(p + 6), joined = 0, left = 0;
  __u64 now = bpf_ktime_get_ns();
  for (p += 8; records > 0; records--) {
    struct record *r = (void *)p;
    if ((__u8 *)(r + 1) > end)
      return 1;
    int count = bpf_ntohs(r->sources);
    p = (__u8 *)&r->source[count] + r->aux_words * 4;
    if (p > end)
      return 1;
    for (int i = 0; i < count; i++) {
      struct subscription key = {r->group, r->source[i]};
      switch (r->type) {
      case 1:
      case 3:
      case 5:
        joined += !bpf_map_update_elem(&subscriptions, &key, &now, BPF_ANY);
        break;
      case 6:
        left += !bpf_map_delete_elem(&subscriptions, &key);
        break;
      }
    }
  }
  return joined * 100 + left;
}

char LICENSE[] SEC("license") = "GPL";
