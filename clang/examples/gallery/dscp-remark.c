// Rewrites the DSCP of IPv4 and IPv6 packets by a table and counts each class.
// packet: 020000000001020000000002080045b900381234400040113b8cc0000201c6336407a02813c4002400006120766f6963652073616d706c652c206d6f7265206f72206c657373
// returns: 1184998459

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>
#include <linux/ipv6.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

__u8 new_class[64] = {[10] = 8, [26] = 24, [34] = 32, [46] = 40};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 64);
  __type(key, __u32);
  __type(value, __u64);
} bytes_by_class SEC(".maps");

static __u8 remark(__u8 tos) { return new_class[tos >> 2] << 2 | (tos & 3); }

static void replace16(__sum16 *check, __u16 from, __u16 to) {
  __u32 sum = (__u16)~bpf_ntohs(*check) + (__u16)~from + to;
  sum = (sum & 0xffff) + (sum >> 16);
  *check = bpf_htons(~(sum + (sum >> 16)));
}

SEC("tc")
int dscp_remark(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  struct ethhdr *eth = data;
  if ((void *)(eth + 1) > data_end)
    return 0;

  __u32 tos, detail;
  switch (bpf_ntohs(eth->h_proto)) {
  case ETH_P_IP: {
    struct iphdr *ip = (void *)(eth + 1);
    if ((void *)(ip + 1) > data_end)
      return 0;
    tos = remark(ip->tos);
    replace16(&ip->check, ip->tos, tos);
    ip->tos = tos;
    detail = ip->check;
    break;
  }
  case ETH_P_IPV6: {
    struct ipv6hdr *ip6 = (void *)(eth + 1);
    if ((void *)(ip6 + 1) > data_end)
      return 0;
    tos = remark(ip6->priority << 4 | ip6->flow_lbl[0] >> 4);
    ip6->priority = tos >> 4;
    ip6->flow_lbl[0] = tos << 4 | (ip6->flow_lbl[0] & 15);
    detail = ip6->flow_lbl[0];
    break;
  }
  default:
    return 0;
  }
  __u32 class = tos >> 2;
  __u64 *bytes = bpf_map_lookup_elem(&bytes_by_class, &class);
  if (!bytes)
    return 1;
  *bytes += skb->len;
  return (*bytes << 24 ^ tos << 16 ^ detail) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
