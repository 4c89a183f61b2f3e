// Converts a Windows file name from UTF-16 to UTF-8 for an audit record.
// packet: 02000000000102000000000288b524005200e900730075006d00e9002000655c746bf86620003dd800de2e0064006f00630078000000000000000000
// returns: 4380

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define MAX_UNITS 64
#define NAME_SIZE 128
#define REPLACEMENT 0xfffd

struct record {
  __u32 length;
  __u8 name[NAME_SIZE];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} records SEC(".maps");

static int encode(__u32 c, __u8 *out) {
  if (c < 0x80) {
    out[0] = c;
    return 1;
  }
  int len = c < 0x800 ? 2 : c < 0x10000 ? 3 : 4;
  for (int i = len - 1; i > 0; i--) {
    out[i] = 0x80 | (c & 0x3f);
    c >>= 6;
  }
  out[0] = 0xf00 >> len | c;
  return len;
}

SEC("xdp")
int utf16_name(struct xdp_md *ctx) {
  __u16 size, units[MAX_UNITS];
  if (bpf_xdp_load_bytes(ctx, ETH_HLEN, &size, sizeof(size)) || !size ||
      size % 2 || size > sizeof(units) ||
      bpf_xdp_load_bytes(ctx, ETH_HLEN + 2, units, size))
    return 0;
  struct record *r = bpf_ringbuf_reserve(&records, sizeof(*r), 0);
  if (!r)
    return 1;

  int count = size / 2, len = 0, characters = 0;
  for (int i = 0; i < count; i++) {
    __u32 c = units[i];
    if (c >= 0xd800 && c < 0xdc00 && i + 1 < count &&
        (units[i + 1] & 0xfc00) == 0xdc00)
      c = 0x10000 + ((c - 0xd800) << 10) + (units[++i] - 0xdc00);
    else if (c >= 0xd800 && c < 0xe000)
      c = REPLACEMENT;
    if (len + 4 > NAME_SIZE) {
      bpf_ringbuf_discard(r, 0);
      return 2;
    }
    len += encode(c, r->name + len);
    characters++;
  }
  r->length = len;
  bpf_ringbuf_submit(r, 0);
  return characters << 8 | len;
}

char LICENSE[] SEC("license") = "GPL";
