// Finds the keys on which two replicas differ with an invertible Bloom table.
// packet: 02000000000102000000000288b50b00000016000000210000002c00000037000000420000004d0000005800000063000000d2040000e110000028030000
// returns: 769
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define HASHES 3
#define PER_HASH 7
#define CELLS (HASHES * PER_HASH)

struct cell {
  __s32 count;
  __u32 keys, checks;
};
__u32 local_keys[16] = {11, 22, 33, 44, 66, 77, 88, 99, 808, 500};

struct {
  __uint(type, BPF_MAP_TYPE_QUEUE);
  __uint(max_entries, 64);
  __type(value, __u32);
} wanted SEC(".maps");

static __u32 scramble(__u32 key, __u32 salt) {
  key = (key + salt * 0x9e3779b9) * 0x7feb352d;
  key ^= key >> 15;
  key *= 0x846ca68b;
  return key ^ key >> 16;
}

static void toggle(struct cell *cells, __u32 key, int sign) {
  for (int h = 0; h < HASHES; h++) {
    struct cell *c = &cells[h * PER_HASH + scramble(key, h) % PER_HASH];
    c->count += sign;
    c->keys ^= key;
    c->checks ^= scramble(key, HASHES);
  }
}

SEC("xdp")
int set_difference(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct cell cells[CELLS] = {};
  for (__u32 *key = data + ETH_HLEN; (void *)(key + 1) <= data_end; key++)
    toggle(cells, *key, 1);
  for (int i = 0; i < 16 && local_keys[i]; i++)
    toggle(cells, local_keys[i], -1);

  __u32 missing = 0, extra = 0;
  bool peeled = true;
  while (peeled && missing + extra < CELLS) {
    peeled = false;
    for (int i = 0; i < CELLS; i++) {
      struct cell c = cells[i];
      if ((c.count != 1 && c.count != -1) ||
          c.checks != scramble(c.keys, HASHES))
        continue;
      toggle(cells, c.keys, -c.count);
      peeled = true;
      if (c.count > 0) {
        bpf_map_push_elem(&wanted, &c.keys, BPF_EXIST);
        missing++;
      } else
        extra++;
    }
  }
  for (int i = 0; i < CELLS; i++)
    if (cells[i].count || cells[i].keys)
      return 1;
  return missing << 8 | extra;
}

char LICENSE[] SEC("license") = "GPL";
