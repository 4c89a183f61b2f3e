// Scores a packet with a small forest of decision trees.
// packet: 0200000000010200000000020800450000491234400040063c3fc0000201c63364079c4001bd000003e8000007d05018100000000000f5b165224a58b791df6af1d8303e61cdc4bb86c3d1c427103c344c4189eb2f1e7e
// returns: 3095577

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define TREES 3
#define NODES 32

enum feature { LENGTH, TTL, PROTOCOL, SOURCE_PORT, DEST_PORT, FEATURES };

// A node whose feature is negative is a leaf, and its value is the score.
struct node {
  __s8 feature;
  __u8 below, above;
  int value;
};

struct node forest[TREES][NODES] = {
    {{DEST_PORT, 1, 2, 1024},
     {TTL, 3, 4, 32},
     {-1, 0, 0, 5},
     {-1, 0, 0, 900},
     {-1, 0, 0, 310}},
    {{LENGTH, 1, 2, 64}, {-1, 0, 0, 700}, {-1, 0, 0, -45}},
    {{PROTOCOL, 1, 2, 7},
     {SOURCE_PORT, 2, 3, 1024},
     {-1, 0, 0, 1},
     {-1, 0, 0, 77}}};

static int evaluate(const struct node *tree, const int *features) {
  int i = 0;
  while (tree[i].feature >= 0) {
    if (tree[i].feature >= FEATURES)
      return 0;
    int next = features[tree[i].feature] < tree[i].value ? tree[i].below
                                                         : tree[i].above;
    // Children follow their parent, which rules out cycles.
    if (next <= i || next >= NODES)
      return 0;
    i = next;
  }
  return tree[i].value;
}

SEC("xdp")
int decision_forest(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP))
    return 0;
  __be16 *ports = (void *)ip + ip->ihl * 4;
  if ((void *)(ports + 2) > end)
    return 0;

  int features[FEATURES] = {end - data, ip->ttl, ip->protocol,
                            bpf_ntohs(ports[0]), bpf_ntohs(ports[1])};
  __u32 score = 0;
  for (int t = 0; t < TREES; t++)
    score = score * 100 + evaluate(forest[t], features);
  return score & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
