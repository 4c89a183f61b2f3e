// Keeps the set of VLANs that a neighbour registers through MVRP vectors.
// packet: 02000000000102000000000288f50001020007006436bc6c000208002a00000000
// returns: 458761

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum event { NEW, JOIN_IN, IN, JOIN_EMPTY, EMPTY, LEAVE };

struct vlans {
  __u64 bits[64];
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct vlans);
} registered SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static void apply(struct vlans *set, int vlan, enum event event) {
  __u64 bit = 1ULL << vlan % 64;
  if (event == LEAVE)
    set->bits[vlan / 64] &= ~bit;
  else if (event == NEW || event == JOIN_IN || event == JOIN_EMPTY)
    set->bits[vlan / 64] |= bit;
}

SEC("xdp")
int mvrp_vlans(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  __u8 *p = (__u8 *)(eth + 1);
  if (p > end || eth->h_proto != bpf_htons(0x88f5))
    return 0;

  __u32 zero = 0;
  struct vlans *set = bpf_map_lookup_elem(&registered, &zero);
  if (!set || end - p < 3 || p[1] != 1 || p[2] != 2)
    return 0;
  int events = 0;
  for (p += 3; end - p >= 4 && be16(p);) {
    int count = be16(p) & 0x1fff, first = be16(p + 2);
    p += 4;
    if ((count + 2) / 3 > end - p || first + count > 4095)
      return 1;
    for (int i = 0; i < count; i++) {
      static const __u8 weight[] = {36, 6, 1};
      apply(set, first + i, p[i / 3] / weight[i % 3] % 6);
    }
    events += count;
    p += (count + 2) / 3;
  }
  int members = 0;
  for (int i = 0; i < 64; i++)
    for (__u64 word = set->bits[i]; word; word &= word - 1)
      members++;
  return members << 16 | events;
}

char LICENSE[] SEC("license") = "GPL";
