// Hashes with the high half of a 64 by 64 bit product.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 2444727507

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  unsigned __int128 p =
      (unsigned __int128)*(__u64 *)(data + 8) * 0x9e3779b97f4a7c15ULL;
  return (__u64)(p >> 64) ^ (__u64)p;
}

char LICENSE[] SEC("license") = "GPL";
