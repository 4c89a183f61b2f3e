// Records the groups and sources that an IGMPv3 report joins.
// packet: 020000000001020000000002080046000038123440004002a74fc0000201c633640794040000220000000000000201000002e80101010a0000010a00000204000000ef020304
// returns: 1461797903

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct group_record {
  __u8 type, aux_words;
  __be16 source_count;
  __be32 group;
  __be32 sources[];
};

struct channel {
  __be32 group, source;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, struct channel);
  __type(value, __be32);
} members SEC(".maps");

SEC("tc")
int igmp_snoop(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *end = (void *)(long)skb->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP))
    return 0;
  __u8 *igmp = (__u8 *)ip + ip->ihl * 4;
  if (ip->protocol != IPPROTO_IGMP || (void *)igmp + 8 > end || igmp[0] != 0x22)
    return 0;

  __be32 host = ip->saddr;
  __u32 digest = 0;
  struct group_record *r = (void *)igmp + 8;
  for (int left = igmp[6] << 8 | igmp[7]; left > 0; left--) {
    if ((void *)(r + 1) > end)
      return 1;
    int count = bpf_ntohs(r->source_count);
    void *next = r->sources + count + r->aux_words;
    if (next > end)
      return 1;
    for (int i = 0; i < count; i++) {
      struct channel c = {r->group, r->sources[i]};
      if (!bpf_map_update_elem(&members, &c, &host, BPF_ANY))
        digest = digest * 7 + bpf_ntohl(c.source);
    }
    digest = digest * 31 + bpf_ntohl(r->group) + r->type;
    r = next;
  }
  return digest & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
