// Checks the low half of a 64-bit word, calls a helper, and then indexes with
// it.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 1234
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 1234

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u64 handle = 0x700000005;
__u64 slots[10] = {[5] = 1234};
struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 16);
  __type(key, __u32);
  __type(value, __u64);
} seen SEC(".maps");

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u64 h = handle;
  __u32 slot = h, key = h >> 32;
  if (slot >= 10)
    return 1;
  __u64 *s = bpf_map_lookup_elem(&seen, &key);
  if (!s)
    return 2;
  *s = h;
  return slots[slot];
}

char LICENSE[] SEC("license") = "GPL";
