// Gives up if both of two map lookups fail.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 2
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 2

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 4);
  __type(key, __u32);
  __type(value, __u32);
} primary SEC(".maps");
struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 4);
  __type(key, __u32);
  __type(value, __u32);
} fallback SEC(".maps");

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  __u32 key = data[2];
  __u32 *a = bpf_map_lookup_elem(&primary, &key);
  __u32 *b = bpf_map_lookup_elem(&fallback, &key);
  return !a && !b ? 1 : 2;
}

char LICENSE[] SEC("license") = "GPL";
