// Learns the gateways and clients that a mesh node announces in its originator message.
// packet: 0200000000010200000000024305000f3200000000070200000000aa0200000000bb00c8003001010008000003e800000064040100200105000000000000020000000101000001000000020000000102000000000000
// returns: 200706

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct address {
  __u8 octet[ETH_ALEN];
};

struct change {
  __u8 flags, reserved[3];
  struct address client;
  __be16 vlan;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 512);
  __type(key, struct address);
  __type(value, struct address);
} clients SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

static int apply_changes(const __u8 *p, int size, const struct address *node) {
  if (size < 4)
    return 0;
  int skip = 4 + 8 * be16(p + 2), applied = 0;
  if (skip > size)
    return 0;
  const struct change *c = (const void *)(p + skip);
  for (int n = (size - skip) / sizeof(*c); n > 0; n--, c++) {
    struct address client = c->client;
    if (client.octet[0] & 1)
      continue;
    if (c->flags & 1)
      bpf_map_delete_elem(&clients, &client);
    else
      bpf_map_update_elem(&clients, &client, node, BPF_ANY);
    applied++;
  }
  return applied;
}

SEC("xdp")
int batman_tvlv(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  __u8 *p = (__u8 *)(eth + 1);
  if (p > end || eth->h_proto != bpf_htons(0x4305))
    return 0;

  __u32 changes = 0, best = 0;
  // Several originator messages may share a frame.
  while (end - p >= 24 && p[0] == 0 && p[1] == 15) {
    struct address node;
    __builtin_memcpy(&node, p + 8, sizeof(node));
    int quality = p[21], left = be16(p + 22);
    p += 24;
    if (left > end - p)
      return 1;
    while (left) {
      if (left < 4 || be16(p + 2) > left - 4)
        return 1;
      int size = be16(p + 2);
      if (p[0] == 1 && size >= 8) {
        __u32 score = (__u64)be32(p + 4) * quality / 255;
        if (score > best)
          best = score;
      } else if (p[0] == 4) {
        changes += apply_changes(p + 4, size, &node);
      }
      p += 4 + size;
      left -= 4 + size;
    }
  }
  return (best << 8 | changes) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
