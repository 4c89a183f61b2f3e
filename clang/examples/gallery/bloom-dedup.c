// Drops repeated message IDs with a Bloom filter of configurable size.
// packet: 02000000000102000000000288b5f5b165224a58b791df6af1d8303e61cdc4bb86c3d1c427103c344c4189eb2f1e7bd5d47e446fcec2a3d811736110e578f5b165224a58b791df6af1d8303e61cd457c769f39d8644199c0e5bdbcfbc85b37ce91cbde1fc1b0
// returns: 196653

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define MAX_BITS 8192

struct filter {
  __u8 bits[MAX_BITS / 8];
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct filter);
} filters SEC(".maps");

__u32 filter_bits = 6007;
__u32 hash_count = 5;

static bool test_and_add(struct filter *f, __u64 id, __u32 size, __u32 k) {
  __u64 mixed = id * 0x9e3779b97f4a7c15;
  __u32 h1 = mixed >> 32, h2 = mixed | 1;
  bool present = true;
  for (__u32 i = 0; i < k; i++) {
    __u32 bit = (h1 + i * h2) % size;
    if (!(f->bits[bit / 8] & 1 << bit % 8))
      present = false;
    f->bits[bit / 8] |= 1 << bit % 8;
  }
  return present;
}

SEC("xdp")
int bloom_dedup(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;
  __u32 zero = 0, size = filter_bits, k = hash_count;
  struct filter *f = bpf_map_lookup_elem(&filters, &zero);
  if (!f || size == 0 || size > MAX_BITS || k > 16)
    return 0;

  __u32 repeats = 0, load = 0;
  for (__u64 *id = data + ETH_HLEN; (void *)(id + 1) <= end; id++)
    repeats = repeats << 1 | test_and_add(f, *id, size, k);
  for (__u32 i = 0; i < (size + 7) / 8; i++)
    load += __builtin_popcount(f->bits[i]);
  return (repeats << 13 | load) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
