// Follows a batch of allocations and frees, keeping the live bytes of each call site.
// packet: 02000000000102000000000288b505000010000000000000400000000300000000200000000000000010000009000000001000000000000000000000000001000030000000000000c80000000300000000700000000000000000000000000100
// returns: 4399177

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define SITES 64

struct record {
  __u64 address;
  __u32 size;
  __u16 site;
  __u8 is_free, reserved;
} __attribute__((packed));

struct block {
  __u32 size, site;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 8192);
  __type(key, __u64);
  __type(value, struct block);
} blocks SEC(".maps");

__u64 live_bytes[SITES];
__u32 stray_frees;

static void apply(const struct record *r) {
  __u64 address = r->address;
  if (!r->is_free) {
    struct block b = {r->size, r->site};
    if (b.site < SITES &&
        !bpf_map_update_elem(&blocks, &address, &b, BPF_NOEXIST))
      live_bytes[b.site] += b.size;
    return;
  }
  struct block *b = bpf_map_lookup_elem(&blocks, &address);
  if (!b) {
    stray_frees++;
    return;
  }
  if (b->site < SITES)
    live_bytes[b->site] -= b->size;
  bpf_map_delete_elem(&blocks, &address);
}

SEC("xdp")
int leak_tracker(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u16 *header = data + ETH_HLEN;
  struct record *records = (void *)(header + 1);
  if ((void *)records > data_end)
    return 0;
  int count = *header;
  if ((void *)(records + count) > data_end)
    return 1;
  for (int i = 0; i < count; i++)
    apply(&records[i]);

  int worst = 0;
  __u64 total = 0;
  for (int i = 0; i < SITES; i++) {
    total += live_bytes[i];
    if (live_bytes[i] > live_bytes[worst])
      worst = i;
  }
  return (total << 10 ^ stray_frees << 6 ^ worst) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
