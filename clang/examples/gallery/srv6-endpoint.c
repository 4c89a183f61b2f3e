// Advances an SRv6 packet to its next segment.
// packet: 02000000000102000000000286dd6001234500382b4020010db8000000000000000000a1000120010db80001000000000000000000023b06040202000000f5b165224a58b791df6af1d8303e61cdc4bb86c3d1c427103c344c4189eb2f1e7bd5d47e446fcec2a3d811736110e578
// returns: 1262508740

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ipv6.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct segment_header {
  __u8 next, length, type, segments_left, last_entry, flags;
  __be16 tag;
  struct in6_addr segments[];
};

SEC("xdp")
int srv6_endpoint(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct ipv6hdr *ip6 = (void *)(eth + 1);
  struct segment_header *srh = (void *)(ip6 + 1);
  if ((void *)(srh + 1) > end || eth->h_proto != bpf_htons(ETH_P_IPV6) ||
      ip6->nexthdr != IPPROTO_ROUTING || srh->type != 4)
    return 0;
  if ((void *)srh + (srh->length + 1) * 8 > end)
    return 1;
  if (srh->last_entry >= srh->length / 2 ||
      srh->segments_left > srh->last_entry + 1)
    return 2;
  if (srh->segments_left == 0 || ip6->hop_limit <= 1)
    return 3;

  ip6->hop_limit--;
  srh->segments_left--;
  ip6->daddr = srh->segments[srh->segments_left];

  __u32 hash = ip6->hop_limit;
  for (int i = 0; i < 4; i++)
    hash = hash * 31 + ip6->daddr.in6_u.u6_addr32[i];
  for (int i = srh->segments_left; i >= 0; i--)
    hash += srh->segments[i].in6_u.u6_addr8[15];
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
