// Keeps order prices sorted in a skip list and finds the best one under a limit.
// packet: 02000000000102000000000288b580020000f40100007800000084030000620200004a010000090300008a0200001400000062020000e0010000e8030000
// returns: 156162

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define LEVELS 4
#define NODES 128

// Node 0 is the head, and a link of 0 ends a level.
struct node {
  __u32 price, orders;
  __u8 next[LEVELS];
};
struct node nodes[NODES];
__u32 node_count;

static __u32 seek(__u32 price, __u8 *before) {
  __u32 at = 0;
  for (int level = LEVELS - 1; level >= 0; level--) {
    for (int hops = 0; hops < NODES; hops++) {
      __u32 next = nodes[at].next[level];
      if (!next || next >= NODES || nodes[next].price > price)
        break;
      at = next;
    }
    before[level] = at;
  }
  return at;
}

static void insert(__u32 price) {
  __u8 before[LEVELS];
  __u32 at = seek(price, before);
  if (at && nodes[at].price == price) {
    nodes[at].orders++;
    return;
  }
  if (node_count >= NODES - 1)
    return;
  __u32 id = ++node_count, coins = price * 2654435761u >> 24;
  nodes[id] = (struct node){price, 1};
  for (int level = 0; level < LEVELS; level++, coins >>= 1) {
    nodes[id].next[level] = nodes[before[level]].next[level];
    nodes[before[level]].next[level] = id;
    if (!(coins & 1))
      break;
  }
}

SEC("xdp")
int skip_list(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u32 *limit = data + ETH_HLEN;
  if ((void *)(limit + 1) > data_end)
    return 0;
  for (__u32 *price = limit + 1; (void *)(price + 1) <= data_end; price++)
    insert(*price);
  __u8 before[LEVELS];
  __u32 best = seek(*limit, before);
  return best ? (nodes[best].price << 8 | nodes[best].orders) & 0x7fffffff : 1;
}

char LICENSE[] SEC("license") = "GPL";
