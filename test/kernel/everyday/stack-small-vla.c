// Uses a variable-length array whose size is at most 16.
// Linux 5.10 wants a buffer of variable size filled before a helper writes it.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 6.1 --returns 20

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("tc")
int prog(struct __sk_buff *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  __u32 n = (data[7] & 15) + 1;
  __u8 buf[n];
  if (bpf_skb_load_bytes(ctx, 20, buf, n))
    return 1;
  return buf[0];
}

char LICENSE[] SEC("license") = "GPL";
