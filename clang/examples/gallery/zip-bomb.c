// Walks the central directory of a ZIP file, adding up sizes and spotting nested archives.
// packet: 02000000000102000000000288b5504b0102140014000000080000000000000000002c010000d00200000a0000000000000000000000000000000000726561646d652e747874504b010214001400000008000000000000000000282300008c2300000e0008000000000000000000000000000000646174612f696e6e65722e7a69700000000000000000504b010214001400000008000000000000000000e8030000583e0f000900000000000000000000000000000000007a65726f732e62696e504b05060000000003000300b30000000000000002006f6b
// returns: 64553217

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define ENTRY_MAGIC 0x02014b50
#define END_MAGIC 0x06054b50
#define MAX_COMMENT 64
#define MAX_ENTRIES 32
#define MAX_RATIO 200

struct entry {
  __u32 magic;
  __u16 made_by, needed, flags, method, time, date;
  __u32 crc, packed, size;
  __u16 name_length, extra_length, comment_length, disk, internal;
  __u32 external, offset;
} __attribute__((packed));

struct trailer {
  __u32 magic;
  __u16 disk, start_disk, here, entries;
  __u32 size, offset;
  __u16 comment_length;
} __attribute__((packed));

SEC("xdp")
int zip_bomb(struct xdp_md *ctx) {
  int size = bpf_xdp_get_buff_len(ctx);
  struct trailer t;
  int at = size - (int)sizeof(t);
  for (;; at--) {
    if (at < ETH_HLEN || size - at > sizeof(t) + MAX_COMMENT ||
        bpf_xdp_load_bytes(ctx, at, &t, sizeof(t)))
      return 0;
    if (t.magic == END_MAGIC && at + sizeof(t) + t.comment_length == size)
      break;
  }
  if (t.entries > MAX_ENTRIES || t.size > at - ETH_HLEN)
    return 1;

  __u32 pos = at - t.size, nested = 0, inflated = 0;
  __u64 total = 0;
  for (int i = 0; i < t.entries; i++) {
    struct entry e;
    if (bpf_xdp_load_bytes(ctx, pos, &e, sizeof(e)) || e.magic != ENTRY_MAGIC)
      return 1;
    pos += sizeof(e) + e.name_length;
    char ending[4];
    if (e.name_length > sizeof(ending) &&
        !bpf_xdp_load_bytes(ctx, pos - sizeof(ending), ending,
                            sizeof(ending)) &&
        (!__builtin_memcmp(ending, ".zip", 4) ||
         !__builtin_memcmp(ending, ".jar", 4)))
      nested++;
    if (e.size > (__u64)e.packed * MAX_RATIO)
      inflated++;
    total += e.size;
    pos += e.extra_length + e.comment_length;
  }
  return (total / 1024 << 16 | nested << 8 | inflated) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
