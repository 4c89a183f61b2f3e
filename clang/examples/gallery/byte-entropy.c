// Estimates the entropy of a frame from a histogram filled with bpf_loop.
// packet: 02000000000102000000000288b5616e206f7264696e6172792073656e74656e636520686173206c6f7720656e74726f7079f5b165224a58b791df6af1d8303e61cdc4bb86c3d1c427103c344c4189eb2f1e7bd5d47e446fcec2a3d811736110e5781bcccea696762e6116c6e9c9
// returns: 23435

#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

struct histogram {
  __u16 count[256];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct histogram);
} histograms SEC(".maps");

struct scan {
  struct xdp_md *ctx;
  struct histogram *h;
  __u32 total;
};

static long count_byte(__u32 i, void *arg) {
  struct scan *scan = arg;
  __u8 byte;
  if (bpf_xdp_load_bytes(scan->ctx, i, &byte, 1))
    return 1;
  scan->h->count[byte]++;
  scan->total++;
  return 0;
}

// In sixteenths of a bit, linear between powers of two.
static __u32 log2_fixed(__u32 x) {
  int whole = 31 - __builtin_clz(x);
  return whole * 16 + ((x << 4 >> whole) - 16);
}

SEC("xdp")
int byte_entropy(struct xdp_md *ctx) {
  __u32 zero = 0;
  struct scan scan = {ctx, bpf_map_lookup_elem(&histograms, &zero)};
  if (!scan.h)
    return 0;
  __builtin_memset(scan.h, 0, sizeof(*scan.h));
  bpf_loop(bpf_xdp_get_buff_len(ctx), count_byte, &scan, 0);
  if (!scan.total)
    return 1;

  __u32 bits = 0;
  for (int i = 0; i < 256; i++) {
    __u32 n = scan.h->count[i];
    if (n)
      bits += n * (log2_fixed(scan.total) - log2_fixed(n));
  }
  return (bits * 256 / scan.total) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
