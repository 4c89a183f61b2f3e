// Counts the page faults that a somewhat larger page cache would have avoided.
// packet: 02000000000102000000000288b5070000000100000000000000070000000200000000000000070000000300000000000000070000000400000000000000070000000500000000000000070000000400000001000000070000000100000001000000070000000900000001000000070000000500000001000000
// returns: 12804

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define BUCKETS 12

struct event {
  __u32 inode, index;
  __u8 is_fault;
};

struct page {
  __u32 inode, index;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 65536);
  __type(key, struct page);
  __type(value, __u64);
} shadows SEC(".maps");

__u64 evictions, cold_faults, distances[BUCKETS];
__u32 extra_pages = 4;

static __u32 bucket_of(__u64 distance) {
  __u32 b = 0;
  while (distance && b < BUCKETS - 1) {
    distance >>= 1;
    b++;
  }
  return b;
}

static int step(__u32 i, void *context) {
  struct xdp_md *ctx = *(struct xdp_md **)context;
  struct event e;
  if (bpf_xdp_load_bytes(ctx, ETH_HLEN + i * sizeof(e), &e, sizeof(e)))
    return 1;
  struct page page = {e.inode, e.index};
  if (!e.is_fault) {
    __u64 stamp = ++evictions;
    bpf_map_update_elem(&shadows, &page, &stamp, BPF_ANY);
    return 0;
  }
  __u64 *stamp = bpf_map_lookup_elem(&shadows, &page);
  if (!stamp) {
    cold_faults++;
    return 0;
  }
  distances[bucket_of(evictions - *stamp)]++;
  bpf_map_delete_elem(&shadows, &page);
  return 0;
}

SEC("xdp")
int refault_distance(struct xdp_md *ctx) {
  bpf_loop(128, step, &ctx, 0);
  __u64 avoidable = 0, all = cold_faults;
  __u32 limit = bucket_of(extra_pages);
  for (__u32 b = 0; b < BUCKETS; b++) {
    all += distances[b];
    if (b < limit)
      avoidable += distances[b];
  }
  if (!all)
    return 0;
  return (avoidable * 100 / all << 8 | all % 256) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
