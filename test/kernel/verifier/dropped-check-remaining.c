// Works out the space left after an offset and checks it before using it as a
// helper size.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 17
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 17

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 total = 30, used = 12;

SEC("tc")
int prog(struct __sk_buff *ctx) {
  __u8 buf[48] = {};
  __u64 t = total, u = used;
  if (t > sizeof(buf) || u >= t)
    return 1;
  __u64 left = t - u;
  if (left > sizeof(buf))
    return 2;
  if (left < 1)
    return 3;
  if (bpf_skb_load_bytes(ctx, 0, buf, left))
    return 4;
  return buf[17] + buf[18];
}

char LICENSE[] SEC("license") = "GPL";
