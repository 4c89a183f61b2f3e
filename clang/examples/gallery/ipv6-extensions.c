// Walks IPv6 extension headers to find the transport ports.
// packet: 02000000000102000000000286dd60012345002a004020010db8000000000000000000a1000120010db80001000000000000000000023c000104000000002c01010c00000000000000000000000011000001000000639c4014e9000a00006869
// returns: 1234896891

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ipv6.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

static bool is_extension(__u8 next) {
  return next == IPPROTO_HOPOPTS || next == IPPROTO_ROUTING ||
         next == IPPROTO_FRAGMENT || next == IPPROTO_DSTOPTS ||
         next == IPPROTO_AH;
}

SEC("tc")
int ipv6_extensions(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *end = (void *)(long)skb->data_end;
  struct ipv6hdr *ip6 = data + ETH_HLEN;
  if (skb->protocol != bpf_htons(ETH_P_IPV6) || (void *)(ip6 + 1) > end)
    return 0;

  void *pos = ip6 + 1;
  __u8 next = ip6->nexthdr;
  __u32 chain = 1;
  while (is_extension(next)) {
    struct ipv6_opt_hdr *ext = pos;
    if (pos + 8 > end)
      return 1;
    if (next == IPPROTO_FRAGMENT) {
      // Only the first fragment has the ports.
      if (bpf_ntohs(*(__be16 *)(pos + 2)) >> 3)
        return 2;
      pos += 8;
    } else if (next == IPPROTO_AH) {
      pos += (ext->hdrlen + 2) * 4;
    } else {
      pos += (ext->hdrlen + 1) * 8;
    }
    chain = chain * 61 + next;
    next = ext->nexthdr;
  }

  __be16 *ports = pos;
  if ((next != IPPROTO_TCP && next != IPPROTO_UDP) || pos + 4 > end)
    return 3;
  return (chain * bpf_ntohs(ports[1]) + bpf_ntohs(ports[0]) + (pos - data)) &
         0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
