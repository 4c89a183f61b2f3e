// Reads the picture size from a baseline H.264 sequence parameter set.
// packet: 02000000000102000000000288b56742001fda014016e4
// returns: 12800721

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct bits {
  const __u8 *data;
  __u32 count, pos;
};

static __u32 read_bit(struct bits *b) {
  __u32 pos = b->pos++;
  return pos < b->count ? b->data[pos / 8] >> (7 - pos % 8) & 1 : 0;
}

static __u32 read_bits(struct bits *b, int n) {
  __u32 value = 0;
  while (n--)
    value = value << 1 | read_bit(b);
  return value;
}

static __u32 read_golomb(struct bits *b) {
  int zeros = 0;
  while (zeros < 31 && !read_bit(b))
    zeros++;
  return (1u << zeros) - 1 + read_bits(b, zeros);
}

SEC("xdp")
int h264_size(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u8 *nal = data + ETH_HLEN;
  if (nal + 4 > end || (nal[0] & 0x1f) != 7 || nal[1] != 66)
    return 0;

  struct bits b = {nal + 4, (end - nal - 4) * 8};
  read_golomb(&b); // Parameter set ID.
  read_golomb(&b); // Width of frame numbers.
  __u32 order = read_golomb(&b);
  if (order == 0)
    read_golomb(&b);
  else if (order != 2)
    return 1;
  __u32 references = read_golomb(&b);
  read_bit(&b);
  __u32 width = (read_golomb(&b) + 1) * 16;
  __u32 height = (read_golomb(&b) + 1) * 16;
  if (b.pos > b.count)
    return 2;
  return (width * 10000 + height + references) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
