// Looks up the longest matching prefix in a binary trie held in an array.
// packet: 02000000000102000000000208004500001d1234400040113c60c0000201c63364079c4000090009000078
// returns: 524640317

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define NODES 256

// Node 0 is the root, so a child of 0 means none.
struct node {
  __u16 child[2];
  __u32 next_hop;
};

struct node trie[NODES] = {{{0, 1}, 100}, {{2, 3}, 0},  {{0, 0}, 200},
                           {{4, 0}, 300}, {{5, 0}, 0},  {{6, 7}, 400},
                           {{0, 0}, 500}, {{0, 0}, 600}};

static __u32 lookup(__u32 address, int *length) {
  const struct node *n = &trie[0];
  __u32 hop = n->next_hop;
  *length = 0;
  for (int bit = 31; bit >= 0; bit--) {
    __u16 next = n->child[address >> bit & 1];
    if (next == 0 || next >= NODES)
      break;
    n = &trie[next];
    if (n->next_hop) {
      hop = n->next_hop;
      *length = 32 - bit;
    }
  }
  return hop;
}

SEC("xdp")
int route_trie(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP))
    return 0;
  if (ip->ttl <= 1)
    return 1;

  int length;
  __u32 hop = lookup(bpf_ntohl(ip->daddr), &length);
  __u32 check = ip->check + bpf_htons(0x0100);
  ip->check = check + (check >= 0xffff);
  ip->ttl--;
  return (hop << 20 ^ length << 16 ^ ip->check) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
