// Twenty 32-bit values wait in the frame during a call. They fit only in four
// bytes each: alone, in a chain, and below a tail call.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 1050
// RUN: %bpf-cc -mcpu=v1 %s | kernel-run --returns 1050

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_PROG_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, __u32);
} stages SEC(".maps");

volatile __u32 next = 1, total;

#define FIVE(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4)
#define EACH(F) FIVE(F, a) FIVE(F, b) FIVE(F, c) FIVE(F, d)
#define TAKE(name) __u32 name = next++;
#define ADD(name) total += name * 5;

#define PROGRAM(name, size, call)                                              \
  SEC("tc") int name(struct __sk_buff *skb) {                                  \
    char buffer[size];                                                         \
    bpf_skb_load_bytes(skb, 0, buffer, size);                                  \
    EACH(TAKE)                                                                 \
    call;                                                                      \
    EACH(ADD)                                                                  \
    return total;                                                              \
  }

static __noinline void read_more(struct __sk_buff *skb) {
  char buffer[256];
  bpf_skb_load_bytes(skb, 0, buffer, sizeof(buffer));
}

static __noinline int next_stage(struct __sk_buff *skb) {
  bpf_tail_call(skb, &stages, 0);
  return skb->mark;
}

PROGRAM(alone, 424, bpf_get_prandom_u32())
PROGRAM(in_a_chain, 168, read_more(skb))
PROGRAM(below_a_tail_call, 136, total = next_stage(skb))

// Only the low halves of the two pointers are needed, but they stay whole.
SEC("tc") int with_pointers(struct __sk_buff *skb) {
  char buffer[400];
  bpf_skb_load_bytes(skb, 0, buffer, sizeof(buffer));
  long data = skb->data, end = skb->data_end;
  asm volatile("" : "+r"(data), "+r"(end));
  EACH(TAKE)
  bpf_get_prandom_u32();
  EACH(ADD)
  asm volatile(""
               :
               :
               : "r6", "r7", "r8", "r9", "r0", "r1", "r2", "r3", "r4", "r5");
  next = end - data;
  return total;
}

char LICENSE[] SEC("license") = "GPL";
