// Finds the next hop towards a node of a small mesh from its link costs.
// packet: 02000000000102000000000288b500050800010700020900040e01020a01030f02040203050604050900000000000000000000000000000000000000
// returns: 5122

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define NODES 8
#define FAR 0xffff

struct link {
  __u8 a, b, cost;
};

struct update {
  __u8 source, target, count;
  struct link links[];
};

// A cost of zero means that there is no link.
__u8 costs[NODES][NODES];

SEC("xdp")
int shortest_path(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct update *u = data + ETH_HLEN;
  if ((void *)(u + 1) > data_end || (void *)(u->links + u->count) > data_end)
    return 0;
  int source = u->source, target = u->target;
  if (source >= NODES || target >= NODES || source == target)
    return 1;
  for (int i = 0; i < u->count; i++) {
    struct link l = u->links[i];
    if (l.a < NODES && l.b < NODES)
      costs[l.a][l.b] = costs[l.b][l.a] = l.cost;
  }

  __u16 distance[NODES];
  __u8 first_hop[NODES] = {};
  bool done[NODES] = {};
  for (int i = 0; i < NODES; i++)
    distance[i] = FAR;
  distance[source] = 0;
  for (int round = 0; round < NODES; round++) {
    int near = -1;
    for (int i = 0; i < NODES; i++)
      if (!done[i] && (near < 0 || distance[i] < distance[near]))
        near = i;
    if (near < 0 || distance[near] == FAR || near == target)
      break;
    done[near] = true;
    for (int i = 0; i < NODES; i++) {
      int cost = costs[near][i];
      if (cost && distance[near] + cost < distance[i]) {
        distance[i] = distance[near] + cost;
        first_hop[i] = near == source ? i : first_hop[near];
      }
    }
  }
  return distance[target] == FAR ? 2
                                 : distance[target] << 8 | first_hop[target];
}

char LICENSE[] SEC("license") = "GPL";
