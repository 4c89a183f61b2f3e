// Swaps the source prefix of an IPv6 packet without changing its checksums.
// packet: 02000000000102000000000286dd60000000000d11ff20010db800000000000000000000000120010db80000000000000000000000020fa00035000d00017175657279
// returns: 459269105

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ipv6.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct mapping {
  __u16 inside[4], outside[4];
  __u8 words;
};

struct mapping mappings[8] = {
    {{0xfd00, 1, 2}, {0x2001, 0xdb8, 0xa}, 3},
    {{0x2001, 0xdb8, 0}, {0x2001, 0xdb8, 0xbeef}, 3},
};

static __u16 add1c(__u16 a, __u16 b) {
  __u32 sum = a + b;
  return sum + (sum >> 16);
}

static int covers(const __u16 *prefix, const __be16 *address, int words) {
  for (int i = 0; i < words; i++)
    if (bpf_ntohs(address[i]) != prefix[i])
      return 0;
  return 1;
}

SEC("tc")
int nptv6(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  struct ipv6hdr *ip6 = data + ETH_HLEN;
  if (skb->protocol != bpf_htons(ETH_P_IPV6) || (void *)(ip6 + 1) > data_end)
    return 0;
  __be16 *address = ip6->saddr.s6_addr16;

  for (int n = 0; n < 8; n++) {
    struct mapping *m = &mappings[n];
    int words = m->words;
    if (words < 1 || words > 4 || !covers(m->inside, address, words))
      continue;
    __u16 delta = 0;
    for (int i = 0; i < words; i++) {
      delta = add1c(delta, add1c(m->inside[i], ~m->outside[i]));
      address[i] = bpf_htons(m->outside[i]);
    }
    // The word after the prefix absorbs the difference.
    __u16 fixed = add1c(bpf_ntohs(address[words]), delta);
    address[words] = fixed == 0xffff ? 0 : bpf_htons(fixed);

    __u32 result = n;
    for (int i = 0; i < 8; i++)
      result = result * 31 + address[i];
    return result & 0x7fffffff;
  }
  return 1;
}

char LICENSE[] SEC("license") = "GPL";
