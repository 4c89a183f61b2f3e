// Peels VLAN tags and MPLS labels, and hashes them with the inner address.
// packet: 02000000000102000000000288a80064810020c88847003e8040007d004000bb81404500001d1234400040113c60c0000201c63364079c4000010009000078
// returns: 1594216090

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_LABELS 8

struct vlan_tag {
  __be16 tci, proto;
};

SEC("xdp")
int vlan_mpls(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  if ((void *)(eth + 1) > end)
    return 0;

  void *pos = eth + 1;
  __u16 proto = bpf_ntohs(eth->h_proto);
  __u32 hash = 0;
  while (proto == ETH_P_8021Q || proto == ETH_P_8021AD) {
    struct vlan_tag *tag = pos;
    if ((void *)(tag + 1) > end)
      return 1;
    hash = hash * 4099 + (bpf_ntohs(tag->tci) & 0xfff);
    proto = bpf_ntohs(tag->proto);
    pos = tag + 1;
  }

  __u32 labels[MAX_LABELS];
  int depth = 0;
  if (proto == ETH_P_MPLS_UC) {
    __u32 entry;
    do {
      if (pos + 4 > end || depth == MAX_LABELS)
        return 2;
      entry = bpf_ntohl(*(__be32 *)pos);
      labels[depth++] = entry >> 12;
      pos += 4;
    } while (!(entry & 0x100));
  }
  while (depth > 0)
    hash = hash * 31 + labels[--depth];

  struct iphdr *ip = pos;
  if ((void *)(ip + 1) <= end && ip->version == 4)
    hash ^= ip->daddr;
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
