// Returns a two-word struct from a static function that is not inlined.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 805

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct split {
  __u64 quot, rem;
};

static __noinline struct split divide(__u64 a, __u64 b) {
  return (struct split){a / b, a % b};
}

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 64 > end)
    return 0;
  struct split s = divide(data[61], data[7]);
  return s.quot * 100 + s.rem;
}

char LICENSE[] SEC("license") = "GPL";
