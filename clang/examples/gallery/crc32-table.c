// Computes the CRC-32 of a frame with a table that it builds on first use.
// packet: 02000000000102000000000288b5f5b165224a58b791df6af1d8303e61cdc4bb86c3d1c427103c344c4189eb2f1e7bd5d47e446fcec2a3d811736110e5781bcccea696762e6116c6e9c92d99bf358c2e0718822ce47ca8c74107e66cb0e4b2b3f4d58d82ca63c96e
// returns: 150669354

#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

struct crc_table {
  __u32 ready;
  __u32 entry[256];
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct crc_table);
} tables SEC(".maps");

static void build(struct crc_table *t) {
  for (__u32 i = 0; i < 256; i++) {
    __u32 c = i;
    for (int bit = 0; bit < 8; bit++)
      c = c & 1 ? 0xedb88320 ^ c >> 1 : c >> 1;
    t->entry[i] = c;
  }
  t->ready = 1;
}

SEC("xdp")
int crc32_table(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u32 zero = 0;
  struct crc_table *t = bpf_map_lookup_elem(&tables, &zero);
  if (!t)
    return 0;
  if (!t->ready)
    build(t);

  __u32 crc = ~0u;
  for (__u8 *p = data; p < end; p++)
    crc = t->entry[(crc ^ *p) & 0xff] ^ crc >> 8;
  return ~crc & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
