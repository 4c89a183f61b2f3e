// Copies a packet in whole 16-byte segments, and then what is left over.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 6.1 --returns 56
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 total = 41;

SEC("tc")
int prog(struct __sk_buff *skb) {
  __u8 segment[16] = {};
  __u32 len = total, sum = 0, i;
  if (len > 1500)
    return 0;
  for (i = 0; i < len / sizeof(segment); i++) {
    if (bpf_skb_load_bytes(skb, i * sizeof(segment), segment, sizeof(segment)))
      return 1;
    sum += segment[0];
  }
  __u32 left = len - i * sizeof(segment);
  if (left) {
    if (bpf_skb_load_bytes(skb, i * sizeof(segment), segment, left))
      return 2;
    sum += segment[left - 1];
  }
  return sum;
}

char LICENSE[] SEC("license") = "GPL";
