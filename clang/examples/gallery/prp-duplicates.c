// Drops the second copy of a frame sent over two redundant networks and removes the trailer from the first.
// packet: 0200000000010200000000028100806408004500003b1234400040113c42c0000201c6336407a028006600270000627265616b6572203420636c6f7365642c206665656465722032206c6976651267a04188fb
// returns: 19296321

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define PRP_SUFFIX 0x88fb
#define HISTORY 24

struct address {
  __u8 bytes[ETH_ALEN];
};

struct node {
  __u16 recent[HISTORY];
  __u32 next;
  __u32 count;
  __u64 frames[2];
};

struct trailer {
  __be16 sequence;
  __be16 lan_and_size;
  __be16 suffix;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 512);
  __type(key, struct address);
  __type(value, struct node);
} nodes SEC(".maps");

static bool remember(struct node *node, __u16 sequence) {
  if (node->count > HISTORY || node->next >= HISTORY)
    node->count = node->next = 0;
  __u32 at = node->next;
  for (__u32 i = 0; i < node->count; i++) {
    at = at ? at - 1 : HISTORY - 1;
    if (node->recent[at] == sequence)
      return false;
  }
  node->recent[node->next] = sequence;
  node->next = (node->next + 1) % HISTORY;
  if (node->count < HISTORY)
    node->count++;
  return true;
}

SEC("xdp")
int prp_duplicates(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  if ((void *)(eth + 1) > data_end)
    return 0;
  __be16 *type = data + offsetof(struct ethhdr, h_proto);
  while (*type == bpf_htons(ETH_P_8021Q) || *type == bpf_htons(ETH_P_8021AD)) {
    type += 2;
    if ((void *)(type + 1) > data_end)
      return 0;
  }
  long size = data_end - (void *)(type + 1);
  if (size < (long)sizeof(struct trailer))
    return 0;
  struct trailer *trailer = data_end - sizeof(*trailer);
  __u16 field = bpf_ntohs(trailer->lan_and_size), lan = field >> 12;
  if (trailer->suffix != bpf_htons(PRP_SUFFIX) || (field & 0xfff) != size ||
      (lan != 0xa && lan != 0xb))
    return 0;

  struct address source;
  __builtin_memcpy(source.bytes, eth->h_source, ETH_ALEN);
  struct node *node = bpf_map_lookup_elem(&nodes, &source);
  if (!node) {
    struct node fresh = {};
    bpf_map_update_elem(&nodes, &source, &fresh, BPF_NOEXIST);
    node = bpf_map_lookup_elem(&nodes, &source);
    if (!node)
      return 0;
  }
  node->frames[lan - 0xa]++;
  __u16 sequence = bpf_ntohs(trailer->sequence);
  if (!remember(node, sequence) ||
      bpf_xdp_adjust_tail(ctx, -(int)sizeof(*trailer)))
    return 1;
  return sequence << 12 | size;
}

char LICENSE[] SEC("license") = "GPL";
