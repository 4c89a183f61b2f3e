// Newer verifiers forget a value's bounds at `if r & mask`, in every register
// and slot that is linked with it. Each program needs a bound after such a test.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 7
// RUN: %bpf-cc -mcpu=v4 %s | kernel-run --from 6.6 --returns 7

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 wanted = 8, seen;
char table[101] = {[8] = 7, [12] = 7};

SEC("tc") int same_register(void *ctx) {
  __u64 at = wanted;
  if (at > 100)
    return 0;
  if (at & 3)
    return 2;
  return table[at];
}

SEC("tc") int with_a_constant_added(void *ctx) {
  __u64 at = wanted;
  if (at > 96)
    return 0;
  __u64 later = at + 4;
  asm volatile("" : "+r"(later));
  if (at & 3)
    return 2;
  return table[later];
}

SEC("tc") int in_a_slot(void *ctx) {
  __u64 at = wanted;
  if (at > 100)
    return 0;
  volatile __u64 slot = at;
  if (slot & 3)
    return 2;
  return table[slot];
}

static __noinline void note_odd(__u64 at) {
  if (at & 3)
    seen = bpf_get_prandom_u32();
}

SEC("tc") int in_the_caller(void *ctx) {
  __u64 at = wanted;
  if (at > 100)
    return 0;
  note_odd(at);
  return table[at];
}

static __noinline __u64 get_checked(void) {
  __u64 at = wanted;
  asm volatile("if %0 <= 100 goto +1; %0 = 0" : "+r"(at));
  return at;
}

SEC("tc") int from_a_callee(void *ctx) {
  __u64 at = get_checked();
  if (at & 3)
    return 2;
  return table[at];
}

SEC("tc") int as_a_size(struct __sk_buff *skb) {
  char bytes[20] = {};
  __u64 size = wanted;
  if (size < 4 || size > sizeof(bytes))
    return 0;
  if (size & 3)
    return 2;
  bpf_skb_load_bytes(skb, 0, bytes, size);
  return bytes[7];
}

char LICENSE[] SEC("license") = "GPL";
