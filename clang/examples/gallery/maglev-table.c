// Rebuilds a Maglev lookup table from a list of backends and counts the moved slots.
// packet: 0200000000010200000000020800450000301234400040113c4dc0000201c63364079c401b58001c00000a0000010a0000020a0000030a0000070a000009
// returns: 45117
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define TABLE_SIZE 61
#define MAX_BACKENDS 8

struct cursor {
  __u32 address;
  __u16 position, skip;
};
__u32 lookup[TABLE_SIZE];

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

static __u32 mix(__u32 x, __u32 seed) {
  x = (x ^ seed) * 0x85ebca6b;
  x ^= x >> 15;
  x *= 0x2c1b3c6d;
  return x ^ x >> 13;
}

SEC("xdp")
int maglev_table(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __be32 *list = (__be32 *)udp_data(data, data_end, 7000);
  if (!list)
    return 0;
  struct cursor backends[MAX_BACKENDS];
  int n = 0;
  for (; n < MAX_BACKENDS && (void *)(list + n + 1) <= data_end; n++) {
    __u32 address = bpf_ntohl(list[n]);
    backends[n] = (struct cursor){address, mix(address, 1) % TABLE_SIZE,
                                  mix(address, 2) % (TABLE_SIZE - 1) + 1};
  }
  if (!n)
    return 1;

  bool taken[TABLE_SIZE] = {};
  __u32 moved = 0, probes = 0;
  for (int filled = 0; filled < TABLE_SIZE; filled++) {
    struct cursor *b = &backends[filled % n];
    // The size is prime, so every skip visits every slot.
    while (taken[b->position]) {
      b->position = (b->position + b->skip) % TABLE_SIZE;
      probes++;
    }
    taken[b->position] = true;
    if (lookup[b->position] != b->address) {
      lookup[b->position] = b->address;
      moved++;
    }
  }
  return probes << 8 | moved;
}

char LICENSE[] SEC("license") = "GPL";
