// Sums the words of an IP header, after one of two checks of the header that follows it.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 50392
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 20 > end)
    return 0;
  __u32 words = (data[7] & 15) * 2, sum = 0;
  __u8 *l4 = data + words * 2;
  if (words < 10)
    return 0;
  if (data[9] == 6 && l4 + 20 <= end)
    sum = l4[16];
  else if (data[9] == 9 && l4 + 8 <= end)
    sum = l4[6];
  else
    return 0;
  for (__u32 i = 0; i < words; i++)
    sum += ((__u16 *)data)[i];
  return sum;
}

char LICENSE[] SEC("license") = "GPL";
