// A small interpreter dispatches with computed goto.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 101

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  static void *const next[] = {&&add, &&shift, &&flip, &&done};
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  __u32 acc = 3;
  goto *next[data[4] & 3];
add:
  acc += data[9];
  if (data[1] & 2)
    goto done;
shift:
  acc <<= 2;
flip:
  acc ^= 0x55;
done:
  return acc;
}

char LICENSE[] SEC("license") = "GPL";
