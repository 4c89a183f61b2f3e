// Tracks the remote end points of a maintenance domain from their continuity checks.
// packet: 0200000000010200000000028902a001044600000010002a04076361727269657202066576632d313200000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000200010204000101030003aabbcc00
// returns: 2754114

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct peer_key {
  char association[20];
  __u32 id;
};

struct peer {
  __u32 sequence;
  __u8 port, interface, defect, level;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 256);
  __type(key, struct peer_key);
  __type(value, struct peer);
} peers SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

SEC("xdp")
int cfm_continuity(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  __u8 *p = (__u8 *)(eth + 1);
  if (p > end || eth->h_proto != bpf_htons(0x8902))
    return 0;

  if (end - p < 74 || p[1] != 1 || p[3] < 70 || p[3] > end - p - 4)
    return 0;
  struct peer_key key = {.id = be16(p + 8) & 0x1fff};
  struct peer now = {
      .sequence = be32(p + 4), .defect = p[2] >> 7, .level = p[0] >> 5};

  // The domain's name is left out when its format is 1.
  __u8 *names = p + 10;
  int at = names[0] == 1 ? 1 : 2 + names[1];
  if (at + 2 > 48)
    return 1;
  int size = names[at + 1];
  if (at + 2 + size > 48 || size > (int)sizeof(key.association))
    return 1;
  for (int i = 0; i < size; i++)
    key.association[i] = names[at + 2 + i];

  for (p += 4 + p[3]; p < end && *p; p += 3 + be16(p + 1)) {
    if (end - p < 3 || be16(p + 1) > end - p - 3)
      return 1;
    if (be16(p + 1) != 1)
      continue;
    if (*p == 2)
      now.port = p[3];
    else if (*p == 4)
      now.interface = p[3];
  }
  struct peer *old = bpf_map_lookup_elem(&peers, &key);
  int missed = old && now.sequence != old->sequence + 1;
  bpf_map_update_elem(&peers, &key, &now, BPF_ANY);
  return key.id << 16 | size << 8 | now.port << 5 | now.interface << 1 | missed;
}

char LICENSE[] SEC("license") = "GPL";
