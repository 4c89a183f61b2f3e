// Learns MAC addresses in an open-addressing table and looks up the egress.
// packet: 02000000000102000000000288b50007
// returns: 757907463

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define SLOTS 251

struct station {
  __u8 mac[ETH_ALEN];
  __u16 port;
};

struct table {
  struct station slot[SLOTS];
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct table);
} tables SEC(".maps");

// Returns the slot of the address, or the free one where it belongs.
static struct station *probe(struct table *t, const __u8 *mac) {
  __u32 i = 0;
  for (int b = 0; b < ETH_ALEN; b++)
    i = i * 131 + mac[b];
  i %= SLOTS;
  for (int tries = 0; tries < SLOTS; tries++) {
    struct station *s = &t->slot[i];
    if (!s->port || !__builtin_memcmp(s->mac, mac, ETH_ALEN))
      return s;
    if (++i == SLOTS)
      i = 0;
  }
  return NULL;
}

SEC("xdp")
int mac_learning(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  __be16 *switch_tag = (void *)(eth + 1);
  __u32 zero = 0;
  struct table *t = bpf_map_lookup_elem(&tables, &zero);
  if (!t || (void *)(switch_tag + 1) > end || !*switch_tag)
    return 0;

  struct station *from = probe(t, eth->h_source);
  if (!from)
    return 1;
  __builtin_memcpy(from->mac, eth->h_source, ETH_ALEN);
  from->port = bpf_ntohs(*switch_tag);

  struct station *to = probe(t, eth->h_dest);
  if (!to)
    return 2;
  return (from - t->slot) << 22 | (to - t->slot) << 14 |
         (from->port + to->port) % 16384;
}

char LICENSE[] SEC("license") = "GPL";
