// Frames may take 256 bytes below a tail call and 512 in all, each rounded up.
// These have no room for padding.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 2

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_PROG_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, __u32);
} stages SEC(".maps");

#define READ(type, name)                                                       \
  type name;                                                                   \
  bpf_skb_load_bytes(skb, 0, &name, sizeof(name));
#define READ_FIVE(type, name)                                                  \
  READ(type, name##0)                                                          \
  READ(type, name##1)                                                          \
  READ(type, name##2) READ(type, name##3) READ(type, name##4)

typedef __u32 Header[5];
typedef char Name[16];
typedef char Odd[3];

static __noinline int next_stage(struct __sk_buff *skb) {
  bpf_tail_call(skb, &stages, 0);
  return skb->mark + 2;
}

SEC("tc") int below_a_tail_call(struct __sk_buff *skb) {
  READ_FIVE(Header, a) READ_FIVE(Header, b);
  return next_stage(skb);
}

#define READ_PAIR(n) READ(Odd, odd##n) READ(Name, name##n)

SEC("tc") int between_variables(struct __sk_buff *skb) {
  READ_PAIR(0) READ_PAIR(1) READ_PAIR(2) READ_PAIR(3) READ_PAIR(4);
  READ_PAIR(5) READ_PAIR(6) READ_PAIR(7) READ_PAIR(8) READ_PAIR(9);
  return next_stage(skb);
}

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 2);
  __type(key, __u32);
  __type(value, __u64[2]);
} values SEC(".maps");

volatile __u32 first, second;

// Four values live through the calls, so nothing need be spilled.
SEC("tc") int without_a_spill(struct __sk_buff *skb) {
  char buffer[216];
  bpf_skb_load_bytes(skb, 0, buffer, sizeof(buffer));
  __u32 a = first, b = second, sum = 0, keys[2] = {0, 1};
  __u64 *value = bpf_map_lookup_elem(&values, &keys[0]);
  __u64 *other = bpf_map_lookup_elem(&values, &keys[1]);
  if (!value)
    value = other;
  if (value)
    sum = value[0] + value[1];
  return (next_stage(skb) + sum * 31) ^ (a * 3) ^ b;
}

__noinline int large(struct __sk_buff *skb) {
  char buffer[288];
  bpf_skb_load_bytes(skb, 0, buffer, sizeof(buffer));
  return skb->mark + 2;
}

SEC("tc") int in_a_chain(struct __sk_buff *skb) {
  READ_FIVE(Header, a) READ_FIVE(Header, b);
  return large(skb);
}

char LICENSE[] SEC("license") = "GPL";
