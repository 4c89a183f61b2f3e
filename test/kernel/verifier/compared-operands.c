// The optimizer tests a difference by comparing its operands, and then drops
// the mask that follows.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 9
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 9

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u64 first = 20, last = 30;
__u32 first32 = 20, last32 = 30;
char out[64], *start, *end;

static __always_inline int copy_all_but_one(__u64 size) {
  if (size >= sizeof(out))
    return 1;
  if (size)
    size--;
  size &= sizeof(out) - 1;
  bpf_probe_read_kernel(out, size, 0);
  return size;
}

SEC("tc") int wide(void *ctx) { return copy_all_but_one(last - first); }

SEC("tc") int narrow(void *ctx) { return copy_all_but_one(last32 - first32); }

SEC("tc") int extended(void *ctx) {
  return copy_all_but_one((__u64)last32 - first32);
}

SEC("tc") int exclusive_or(void *ctx) { return copy_all_but_one(last ^ first); }

SEC("tc") int pointers(void *ctx) {
  *(volatile __u64 *)&start = first;
  *(volatile __u64 *)&end = last;
  asm volatile("" : : : "memory");
  return copy_all_but_one(end - start);
}

SEC("tc") int not_empty(struct __sk_buff *skb) {
  __u64 size = last - first;
  if (size > sizeof(out) || size == 0)
    return 1;
  bpf_skb_load_bytes(skb, 0, out, size);
  return out[9];
}

SEC("tc") int last_element(void *ctx) {
  __u64 size = last - first;
  if (size > sizeof(out) || size == 0)
    return 1;
  out[(size - 1) & (sizeof(out) - 1)] = 9;
  return ((volatile char *)out)[9];
}

char LICENSE[] SEC("license") = "GPL";
