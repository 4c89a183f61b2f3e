// Nothing may be subtracted from a pointer to the stack, and a negated constant
// is unknown to the verifier. `container_of` negates a relocated one.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 9
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 9

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct iphdr {
  __u8 ttl, protocol;
} __attribute__((preserve_access_index));

__u64 header[3];

SEC("tc")
int from_a_member(struct __sk_buff *ctx) {
  bpf_skb_load_bytes(ctx, 1, header, sizeof(header));
  char *member = (char *)header + 9;
  asm volatile("" : "+r"(member));
  struct iphdr *ip = (void *)(member - (long)&((struct iphdr *)0)->protocol);
  return ip->ttl;
}

SEC("tc")
int from_the_end(struct __sk_buff *ctx) {
  __u8 buffer[16] = {};
  bpf_skb_load_bytes(ctx, 0, buffer, sizeof(buffer));
  int sum = 0;
#pragma clang loop unroll(disable)
  for (long i = 10; i < 12; i++)
    sum += buffer[15 - i];
  return sum;
}

char LICENSE[] SEC("license") = "GPL";
