// Ranks each response size among all earlier ones with a Fenwick tree.
// packet: 02000000000102000000000288b578008403400078052c012c015000e80300022800bc0214055a00dc0080024d0114005704c20120034b00d4035802
// returns: 178180

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define SLOTS 256
#define GRAIN 8

struct tree {
  __u32 sums[SLOTS + 1];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct tree);
} trees SEC(".maps");

static void add(struct tree *t, __u32 slot) {
  for (__u32 i = slot + 1; i <= SLOTS; i += i & -i)
    t->sums[i]++;
}

static __u32 below(const struct tree *t, __u32 slot) {
  __u32 sum = 0;
  for (__u32 i = slot; i; i &= i - 1)
    sum += t->sums[i];
  return sum;
}

static __u32 slot_of_rank(const struct tree *t, __u32 rank) {
  __u32 at = 0;
  for (__u32 step = SLOTS; step; step /= 2)
    if (at + step <= SLOTS && t->sums[at + step] <= rank) {
      at += step;
      rank -= t->sums[at];
    }
  return at;
}

SEC("xdp")
int fenwick_rank(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u32 zero = 0, outliers = 0;
  struct tree *t = bpf_map_lookup_elem(&trees, &zero);
  if (!t)
    return 0;
  for (__u16 *size = data + ETH_HLEN; (void *)(size + 1) <= data_end; size++) {
    __u32 slot = *size / GRAIN;
    if (slot >= SLOTS)
      slot = SLOTS - 1;
    __u64 total = below(t, SLOTS);
    if (total >= 4 && below(t, slot) * 10ULL >= total * 8)
      outliers++;
    add(t, slot);
  }
  return slot_of_rank(t, below(t, SLOTS) / 4 * 3) * GRAIN << 8 | outliers % 256;
}

char LICENSE[] SEC("license") = "GPL";
