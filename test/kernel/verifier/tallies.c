// Comparisons that are added up are computed without jumps, unless the verifier
// needs what those teach it.
//
// RUN: %bpf-cc -mllvm -bpf-verify=off %s | kernel-run --returns 1
// RUN: %bpf-cc -mllvm -bpf-verify=off -mcpu=v2 %s | kernel-run --returns 1

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "GPL";

unsigned char kinds[4] = {4, 6, 4, 0}, copy[64];
__u32 inputs[8], table[16] = {[3] = 1};
__u64 place = 3;

SEC("tc") int falling_step(struct __sk_buff *skb) {
  __u64 length = 0;
#pragma nounroll
  for (int i = 0; i < 4; i++)
    length += kinds[i] == 4 ? 4 : 16;
  bpf_skb_load_bytes(skb, 0, copy, length);
  return length == 40;
}

SEC("tc") int errors(struct __sk_buff *skb) {
  __u64 index = place;
  int count = index >= 16;
#pragma unroll
  for (int i = 1; i < 8; i++)
    count += inputs[i] > 100 * i;
  if (count) {
    skb->mark = count;
    return 2;
  }
  return table[index];
}

SEC("tc") int not_zero(struct __sk_buff *skb) {
  __u32 count = 0;
#pragma nounroll
  for (int i = 0; i < 4; i++)
    count += kinds[i] != 0;
  if (!count)
    return 0;
  return !bpf_skb_load_bytes(skb, 0, copy, count * 4);
}

// Numbers that are only printed or masked need no bounds.
SEC("tc") int many_bits(struct __sk_buff *skb) {
  __u32 bits = 0;
#pragma unroll
  for (int i = 0; i < 24; i++) {
    __u32 value = ((volatile __u32 *)table)[i & 15];
    bits |= (value > 100) << i;
    bpf_printk("%u %u", value, copy[value & 63]);
  }
  if (!bits)
    return 1;
  skb->mark = bits;
  return 0;
}
