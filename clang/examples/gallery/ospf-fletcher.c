// Computes the Fletcher sums of each advertisement in an OSPF update.
// packet: 02000000000102000000000208004500006c1234400040593bc9c0000201c633640702040058000000000000000000000000000000000000000000000002f5b165224a58b791df6af1d8303e61cd86c3002473a9bef499bbf4dc7bd2a4f2c8af5bd9fd3feb3c9250b7974a9b528b69636321b55e0018f5b16522
// returns: 1041606890

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct lsa {
  __be16 age;
  __u8 options, type;
  __be32 id, router, sequence;
  __be16 checksum, length;
};

static __u16 fletcher(const __u8 *p, __u32 len) {
  __u32 low = 0, high = 0;
  for (const __u8 *stop = p + len; p != stop; p++) {
    low = (low + *p) % 255;
    high = (high + low) % 255;
  }
  return high << 8 | low;
}

SEC("tc")
int ospf_fletcher(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *end = (void *)(long)skb->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP))
    return 0;
  __u8 *ospf = (__u8 *)ip + ip->ihl * 4;
  if (ip->protocol != 89 || (void *)ospf + 28 > end || ospf[1] != 4)
    return 0;

  __u32 count = bpf_ntohl(*(__be32 *)(ospf + 24)), digest = 0;
  void *pos = ospf + 28;
  while (count--) {
    struct lsa *lsa = pos;
    if (end - pos < sizeof(*lsa))
      return 1;
    __u32 len = bpf_ntohs(lsa->length);
    if (len < sizeof(*lsa) || len > end - pos)
      return 2;
    // The age changes in flight, so the checksum leaves it out.
    digest = digest * 65521 + fletcher(pos + 2, len - 2);
    pos += len;
  }
  return digest & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
