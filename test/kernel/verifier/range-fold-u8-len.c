// Accepts a length byte between 4 and 40 and passes it to a helper as the size.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 51
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 51

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("tc")
int prog(struct __sk_buff *ctx) {
  __u8 buf[40] = {};
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  __u8 len = data[9];
  if (len < 4 || len > sizeof(buf))
    return 1;
  if (bpf_skb_load_bytes(ctx, 20, buf, len))
    return 2;
  return buf[3] + buf[8] + buf[9];
}

char LICENSE[] SEC("license") = "GPL";
