// Counts a flow in a count-min sketch and estimates its bytes.
// packet: 02000000000102000000000208004500003a1234400040113c43c0000201c63364079c40232800260000f5b165224a58b791df6af1d8303e61cdc4bb86c3d1c427103c344c412f1e
// returns: 604795633

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define ROWS 4
#define COLUMNS 509

struct sketch {
  __u32 cell[ROWS][COLUMNS];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct sketch);
} sketches SEC(".maps");

static __u32 hash_bytes(const void *key, int len, __u32 seed) {
  const __u8 *p = key;
  __u32 h = 2166136261u ^ seed;
  while (len--)
    h = (h ^ *p++) * 16777619;
  return h;
}

SEC("xdp")
int count_min(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP))
    return 0;
  __u32 zero = 0;
  struct sketch *s = bpf_map_lookup_elem(&sketches, &zero);
  if (!s)
    return 1;

  __u32 key[3] = {ip->saddr, ip->daddr, ip->protocol};
  __u32 estimate = ~0u, trail = 0;
  for (int row = 0; row < ROWS; row++) {
    __u32 column = hash_bytes(key, sizeof(key), row * 0x9e3779b9) % COLUMNS;
    s->cell[row][column] += end - data;
    if (s->cell[row][column] < estimate)
      estimate = s->cell[row][column];
    trail = trail * COLUMNS + column;
  }
  return (trail + estimate) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
