// Applies the joins and prunes of a PIM message to the multicast forwarding state.
// packet: 02000000000102000000000208004500005a1234400040673bcdc0000201c6336407230000000100c00002fe000200d201000020e801010100020001010004200a000001010004200a000002010004200a00000101000020e801010200010000010004200a000003
// returns: 769

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct header {
  __u8 type, reserved;
  __be16 checksum;
  __u8 upstream[6], pad, groups;
  __be16 hold;
};

struct encoded {
  __u8 family, encoding, flags, mask;
  __be32 address;
};

struct group {
  struct encoded address;
  __be16 joins, prunes;
};

struct channel {
  __be32 source, group;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 4096);
  __type(key, struct channel);
  __type(value, __u64);
} routes SEC(".maps");

SEC("tc")
int pim_join(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  struct iphdr *ip = data + ETH_HLEN;
  if ((void *)(ip + 1) > data_end || skb->protocol != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_PIM)
    return 0;
  struct header *h = (void *)ip + ip->ihl * 4;
  if ((void *)(h + 1) > data_end || h->type != 0x23)
    return 0;
  __u64 expiry = bpf_ktime_get_ns() + bpf_ntohs(h->hold) * 1000000000ULL;
  void *next = h + 1;
  __u32 joined = 0, pruned = 0;
  for (int g = 0; g < h->groups; g++) {
    struct group *group = next;
    if ((void *)(group + 1) > data_end || group->address.family != 1)
      return 1;
    __u32 joins = bpf_ntohs(group->joins),
          total = joins + bpf_ntohs(group->prunes);
    struct encoded *source = (void *)(group + 1);
    for (__u32 s = 0; s < total; s++, source++) {
      if ((void *)(source + 1) > data_end || source->mask != 32)
        return 1;
      bool any_source = source->flags & 2;
      struct channel c = {any_source ? 0 : source->address,
                          group->address.address};
      if (s < joins)
        joined += !bpf_map_update_elem(&routes, &c, &expiry, BPF_ANY);
      else
        pruned += !bpf_map_delete_elem(&routes, &c);
    }
    next = source;
  }
  return joined << 8 | pruned;
}

char LICENSE[] SEC("license") = "GPL";
