// The low half of a pointer is a number.
//
// RUN: %bpf-cc -mcpu=v3 -Werror %s | kernel-run --returns 1

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, __u64);
} map SEC(".maps");

__u32 buckets[64], low, one = 1;

SEC("xdp") int hashed(struct xdp_md *ctx) {
  buckets[(__u32)(long)ctx * 0x61C88647u >> 26] = 1;
  return 1;
}

SEC("xdp") int misalignment(struct xdp_md *ctx) {
  low = ctx->data & 3;
  return 1;
}

SEC("xdp") int as_key(struct xdp_md *ctx) {
  __u32 key = 0;
  __u64 *value = bpf_map_lookup_elem(&map, &key);
  if (!value)
    return 0;
  key = one ? (__u32)(long)value : 0;
  *value = !!bpf_map_lookup_elem(&map, &key);
  return 1;
}

SEC("xdp") int last_index(struct xdp_md *ctx) {
  low = (char *)(long)ctx->data_end - (char *)(long)ctx->data - 1;
  return 1;
}

__noinline int start_of(struct __sk_buff *skb) {
  __u32 data = skb->data;
  bpf_get_prandom_u32();
  return data;
}

SEC("tc") int returned(struct __sk_buff *skb) {
  low = start_of(skb);
  return 1;
}

char LICENSE[] SEC("license") = "GPL";
