// Finds the data centre nearest to a client's coordinates in a k-d tree.
// packet: 0200000000010200000000020800450000201234400040113c5dc0000201c63364079c4014b4000c000001e0006e
// returns: 3328098
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define SITES 15

struct site {
  __s16 at[2];
  __u8 present, healthy;
};

struct visit {
  __u32 node;
  __u64 bound;
};
// The children of node i are 2i + 1 and 2i + 2.
struct site sites[SITES] = {{{400, -740}, 1, 1}, {{10, 1030}, 1, 1},
                            {{510, 0}, 1, 1},    {{-230, -460}, 1, 1},
                            {{350, 1390}, 1, 1}, {{470, -1220}, 1, 1},
                            {{500, 80}, 1, 0}};
__u64 assigned[SITES];

static __u8 *udp_data(void *data, void *data_end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = data + sizeof(*eth);
  if ((void *)(ip + 1) > data_end)
    return NULL;
  if (eth->h_proto != bpf_htons(ETH_P_IP) || ip->protocol != IPPROTO_UDP ||
      ip->ihl < 5)
    return NULL;
  struct udphdr *udp = (void *)ip + 4 * ip->ihl;
  if ((void *)(udp + 1) > data_end || bpf_ntohs(udp->dest) != port)
    return NULL;
  return (__u8 *)(udp + 1);
}

static __u64 square(__s64 x) { return x * x; }

SEC("xdp")
int nearest_site(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __be16 *query = (__be16 *)udp_data(data, data_end, 5300);
  if (!query || (void *)(query + 2) > data_end)
    return 0;
  __s16 client[2] = {bpf_ntohs(query[0]), bpf_ntohs(query[1])};
  struct visit stack[8] = {{0, 0}};
  int top = 1, best = -1, visited = 0;
  __u64 nearest = ~0ULL;
  while (top) {
    struct visit v = stack[--top];
    if (v.node >= SITES || !sites[v.node].present || v.bound >= nearest)
      continue;
    const struct site *s = &sites[v.node];
    __u64 d = square(client[0] - s->at[0]) + square(client[1] - s->at[1]);
    if (s->healthy && d < nearest) {
      nearest = d;
      best = v.node;
    }
    int axis = (31 - __builtin_clz(v.node + 1)) % 2,
        across = client[axis] - s->at[axis];
    if (top + 2 > 8)
      return 1;
    stack[top++] =
        (struct visit){2 * v.node + (across < 0 ? 2 : 1), square(across)};
    stack[top++] = (struct visit){2 * v.node + (across < 0 ? 1 : 2), v.bound};
    visited++;
  }
  if (best < 0)
    return 2;
  assigned[best]++;
  return (nearest << 8 | visited << 4 | best) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
