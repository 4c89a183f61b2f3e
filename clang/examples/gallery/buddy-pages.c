// Hands out and takes back power-of-two runs of pages with a buddy tree.
// packet: 02000000000102000000000288b50100010201030100000001010104000401020105
// returns: 1569783

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define ORDER 6
#define PAGES (1 << ORDER)

struct command {
  __u8 allocate, argument;
};
// For each node, by how many orders its largest free run falls short of it.
__u8 shortfall[2 * PAGES];

static int largest(__u32 node, int order) { return order - shortfall[node]; }

static void update_parents(__u32 node, int order) {
  while (node > 1) {
    node /= 2;
    int left = largest(2 * node, order), right = largest(2 * node + 1, order);
    bool whole = left == order && right == order;
    order++;
    shortfall[node] = whole ? 0 : order - (left > right ? left : right);
  }
}

static int allocate(int want) {
  if (largest(1, ORDER) < want)
    return -1;
  __u32 node = 1;
  for (int order = ORDER; order > want; order--)
    node = largest(2 * node, order - 1) >= want ? 2 * node : 2 * node + 1;
  shortfall[node] = want + 1;
  update_parents(node, want);
  return (node << want) - PAGES;
}

static void release(__u32 page) {
  int order = 0;
  for (__u32 node = PAGES + page; node; node /= 2, order++)
    if (largest(node, order) < 0) {
      shortfall[node] = 0;
      update_parents(node, order);
      return;
    }
}

SEC("tc")
int buddy_pages(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  __u32 trail = 0;
  for (struct command *c = data + ETH_HLEN; (void *)(c + 1) <= data_end; c++) {
    if (c->allocate)
      trail = trail * 7 + allocate(c->argument) + 1;
    else if (c->argument < PAGES)
      release(c->argument);
  }
  return trail & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
