// Adds a negative one-byte member of a weak constant struct to a result.
// RUN: %bpf-cc -mcpu=v4 %s | kernel-run --from 6.6 --returns 995

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__weak const struct {
  signed char nice;
  __u8 weight;
  int bias;
} defaults = {-5, 20, -70000};

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  long long v = defaults.bias;
  v += data[3];
  return (v < 0 ? 1000 : 2000) + defaults.nice;
}

char LICENSE[] SEC("license") = "GPL";
