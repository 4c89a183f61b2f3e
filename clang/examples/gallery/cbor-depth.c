// Validates the nesting of a CBOR item with an explicit stack.
// packet: 02000000000102000000000288b5a3616101616283021903e88243010203f56163a161641a000f4240
// returns: 1330871915

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define MAX_DEPTH 8

SEC("xdp")
int cbor_depth(struct xdp_md *ctx) {
  const __u8 *p = (__u8 *)(long)ctx->data + ETH_HLEN;
  const __u8 *end = (__u8 *)(long)ctx->data_end;

  // How many items each open container still expects.
  __u32 pending[MAX_DEPTH] = {1}, digest = 0;
  int depth = 0, deepest = 0;
  while (depth >= 0) {
    if (pending[depth] == 0) {
      depth--;
      continue;
    }
    pending[depth]--;
    if (p >= end)
      return 1;
    int major = *p >> 5;
    __u64 value = *p++ & 31;
    if (value > 27)
      return 2;
    if (value >= 24) {
      int bytes = 1 << (value - 24);
      if (bytes > end - p)
        return 1;
      for (value = 0; bytes > 0; bytes--)
        value = value << 8 | *p++;
    }
    digest = digest * 31 + value + major;
    if (major >= 2 && major <= 5 && value > end - p)
      return 1;
    if (major == 2 || major == 3) {
      p += value;
    } else if (major == 4 || major == 5) {
      if (++depth == MAX_DEPTH)
        return 3;
      pending[depth] = major == 5 ? 2 * value : value;
      if (depth > deepest)
        deepest = depth;
    } else if (major == 6) {
      pending[depth]++;
    }
  }
  return (digest << 3 | deepest) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
