// Walks the top-level fields of a Protocol Buffers message.
// packet: 02000000000102000000000288b508960112067769646765741d0102030421f5b165224a58b79128ffffffff0f
// returns: 854267276

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

static const __u8 *varint(const __u8 *p, const __u8 *end, __u64 *out) {
  __u64 value = 0;
  for (int shift = 0; shift < 64 && p < end; shift += 7) {
    __u8 byte = *p++;
    value |= (__u64)(byte & 0x7f) << shift;
    if (!(byte & 0x80)) {
      *out = value;
      return p;
    }
  }
  return NULL;
}

SEC("xdp")
int protobuf_fields(struct xdp_md *ctx) {
  const __u8 *p = (__u8 *)(long)ctx->data + ETH_HLEN;
  const __u8 *end = (__u8 *)(long)ctx->data_end;
  __u64 digest = 0;

  while (p < end) {
    __u64 tag, value = 0, skip = 0;
    if (!(p = varint(p, end, &tag)))
      return 1;
    switch (tag & 7) {
    case 0:
      p = varint(p, end, &value);
      break;
    case 1:
      skip = 8;
      break;
    case 2:
      p = varint(p, end, &skip);
      break;
    case 5:
      skip = 4;
      break;
    default:
      return 2;
    }
    if (!p || skip > end - p)
      return 3;
    p += skip;
    digest = digest * 1009 + (tag >> 3) + value + skip;
  }
  return digest % 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
