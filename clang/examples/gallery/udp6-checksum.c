// Verifies the checksum of a UDP datagram over IPv6 and counts the outcomes.
// packet: 02000000000102000000000286dd600000000033114020010db800000000000000000000000120010db80001000000000000000000079c40119400338897616e206f6464206e756d626572206f66207061796c6f616420627974657320666f6c6c6f77732068657265
// returns: 34967

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ipv6.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum outcome { GOOD, BAD, ABSENT, TRUNCATED, OUTCOMES };

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, OUTCOMES);
  __type(key, __u32);
  __type(value, __u64);
} outcomes SEC(".maps");

static __u32 add_bytes(__u32 sum, const void *from, int len) {
  const __u8 *p = from;
  for (; len > 1; len -= 2, p += 2)
    sum += p[0] << 8 | p[1];
  if (len)
    sum += p[0] << 8;
  return sum;
}

static enum outcome verify(struct ipv6hdr *ip, struct udphdr *udp, void *end) {
  int len = bpf_ntohs(udp->len);
  if (len < sizeof(*udp) || len > 1500 || (void *)udp + len > end)
    return TRUNCATED;
  if (!udp->check)
    return ABSENT;
  __u32 sum = len + IPPROTO_UDP;
  sum = add_bytes(sum, &ip->saddr, sizeof(ip->saddr));
  sum = add_bytes(sum, &ip->daddr, sizeof(ip->daddr));
  sum = add_bytes(sum, udp, len);
  while (sum > 0xffff)
    sum = (sum & 0xffff) + (sum >> 16);
  return sum == 0xffff ? GOOD : BAD;
}

SEC("tc")
int udp6_checksum(struct __sk_buff *skb) {
  if (skb->protocol != bpf_htons(ETH_P_IPV6) ||
      bpf_skb_pull_data(skb, skb->len))
    return 0;
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  struct ipv6hdr *ip = data + ETH_HLEN;
  struct udphdr *udp = (void *)(ip + 1);
  if ((void *)(udp + 1) > data_end || ip->nexthdr != IPPROTO_UDP)
    return 0;
  __u32 outcome = verify(ip, udp, data_end);
  __u64 *count = bpf_map_lookup_elem(&outcomes, &outcome);
  if (count)
    ++*count;
  return outcome == GOOD ? bpf_ntohs(udp->check) : outcome;
}

char LICENSE[] SEC("license") = "GPL";
