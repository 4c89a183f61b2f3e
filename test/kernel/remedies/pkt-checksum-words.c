// Sums a datagram in 16-bit words up to the packet's end, then the odd byte.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 6.1 --returns 57810
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 42 > end)
    return 0;
  __u16 *word = (__u16 *)(data + 34);
  __u32 sum = 0;
  for (int i = 0; i < 740; i++) {
    if ((__u8 *)(word + 1) > end)
      break;
    sum += *word++;
  }
  if ((__u8 *)word + 1 == end)
    sum += *(__u8 *)word;
  return (sum & 0xffff) + (sum >> 16);
}

char LICENSE[] SEC("license") = "GPL";
