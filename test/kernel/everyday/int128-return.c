// Returns a 128-bit address from a static function that is not inlined.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 4026793983

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

static __noinline unsigned __int128 prefix_mask(int bits) {
  return ~(unsigned __int128)0 << (128 - bits);
}

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 64 > end)
    return 0;
  unsigned __int128 m = prefix_mask(data[40] + 30);
  return (__u32)(m >> 40) ^ (__u32)(m >> 100);
}

char LICENSE[] SEC("license") = "GPL";
