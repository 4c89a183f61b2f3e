// A subprogram indexes its own frame, or its caller's. After `index += pointer`
// the verifier would look in the program's.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 7
// RUN: %bpf-cc -mcpu=v1 %s | kernel-run --returns 7

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 word = 7 << 24;

static __noinline int own(struct __sk_buff *skb) {
  __u8 bytes[64];
  __u64 index = word >> 24;
  if (index > 63)
    return 1;
  bpf_skb_load_bytes(skb, 0, bytes, sizeof(bytes));
  return bytes[index];
}

static __noinline int pick(__u8 *bytes) {
  return bytes[word >> 24 & 63] + bytes[0];
}

static __noinline int lent(struct __sk_buff *skb) {
  __u8 bytes[64];
  bpf_skb_load_bytes(skb, 0, bytes, sizeof(bytes));
  return pick(bytes);
}

SEC("tc") int own_frame(struct __sk_buff *skb) { return own(skb); }
SEC("tc") int callers_frame(struct __sk_buff *skb) { return lent(skb); }

char LICENSE[] SEC("license") = "GPL";
