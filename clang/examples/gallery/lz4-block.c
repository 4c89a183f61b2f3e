// Decompresses a small LZ4 block into a map.
// packet: 02000000000102000000000288b54f616263640400053278797a0a0050646f6e652e
// returns: 1454187468

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct output {
  __u8 bytes[512];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct output);
} outputs SEC(".maps");

static int read_length(const __u8 **in, const __u8 *end, int len) {
  if (len < 15)
    return len;
  __u8 more;
  do {
    if (*in == end)
      return -1;
    more = *(*in)++;
    len += more;
  } while (more == 255);
  return len;
}

static int decompress(const __u8 *in, const __u8 *end, __u8 *out, int size) {
  int n = 0;
  while (in < end) {
    __u8 token = *in++;
    int literals = read_length(&in, end, token >> 4);
    if (literals < 0 || literals > end - in || literals > size - n)
      return -1;
    while (literals--)
      out[n++] = *in++;
    if (end - in < 2)
      break;
    int distance = in[0] | in[1] << 8;
    in += 2;
    int match = read_length(&in, end, token & 15);
    if (match < 0 || distance == 0 || distance > n || match + 4 > size - n)
      return -1;
    // Byte by byte, because the match may overlap its own output.
    for (int i = 0; i < match + 4; i++, n++)
      out[n] = out[n - distance];
  }
  return n;
}

SEC("xdp")
int lz4_block(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u32 zero = 0;
  struct output *out = bpf_map_lookup_elem(&outputs, &zero);
  if (!out)
    return 0;
  int n = decompress(data + ETH_HLEN, end, out->bytes, sizeof(out->bytes));
  if (n < 0)
    return 1;
  __u32 hash = n;
  for (int i = 0; i < n; i++)
    hash = hash * 31 + out->bytes[i];
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
