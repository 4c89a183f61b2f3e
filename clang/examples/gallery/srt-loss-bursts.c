// Builds a histogram of the bursts of loss that SRT receivers report.
// packet: 0200000000010200000000020800450000441234400040113c39c0000201c6336407a02823280030000080030000000000000001e2400000abcd00000064800000700000007f000000908000010000000102
// returns: 86035

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define BUCKETS 12

struct bursts {
  __u64 count[BUCKETS];
  __u64 packets;
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct bursts);
} histogram SEC(".maps");

// Returns where the payload starts, or 0 if the packet is for someone else.
static __u32 payload_offset(struct __sk_buff *skb, __u16 port) {
  struct iphdr ip;
  struct udphdr udp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_UDP || ip.ihl < 5)
    return 0;
  __u32 offset = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, offset, &udp, sizeof(udp)) ||
      udp.dest != bpf_htons(port))
    return 0;
  return offset + sizeof(udp);
}

static int next_word(struct __sk_buff *skb, __u32 *offset, __u32 *word) {
  __be32 wire;
  if (bpf_skb_load_bytes(skb, *offset, &wire, 4))
    return 0;
  *offset += 4;
  *word = bpf_ntohl(wire);
  return 1;
}

SEC("tc")
int srt_loss_bursts(struct __sk_buff *skb) {
  __u32 offset = payload_offset(skb, 9000), zero = 0, first;
  struct bursts *h = bpf_map_lookup_elem(&histogram, &zero);
  if (!h || !offset || !next_word(skb, &offset, &first) ||
      first >> 16 != 0x8003)
    return 0;
  offset += 12;
  __u32 lost = 0, seen = 0;
  while (next_word(skb, &offset, &first)) {
    __u32 last = first;
    if (first >> 31 && (!next_word(skb, &offset, &last) || last >> 31))
      return 1;
    __u32 run = ((last - first) & 0x7fffffff) + 1;
    int bucket = 0;
    for (__u32 n = run; n > 1 && bucket < BUCKETS - 1; n /= 2)
      bucket++;
    h->count[bucket]++;
    seen |= 1 << bucket;
    lost += run;
  }
  h->packets += lost;
  return (lost & 0xffff) << BUCKETS | seen;
}

char LICENSE[] SEC("license") = "GPL";
