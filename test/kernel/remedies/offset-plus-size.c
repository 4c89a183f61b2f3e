// Appends two pieces of variable length to a buffer, each after checking that offset + length fits.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 6.1 --returns 50
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct record {
  __u8 text[256];
};
struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct record);
} scratch SEC(".maps");
__u32 lengths[2] = {7, 12};

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u32 zero = 0, used = 0;
  struct record *r = bpf_map_lookup_elem(&scratch, &zero);
  if (!r)
    return 0;
  for (int i = 0; i < 2; i++) {
    __u32 len = lengths[i];
    if (len == 0 || len > sizeof(r->text) || used + len > sizeof(r->text))
      return 1;
    bpf_xdp_load_bytes(ctx, 20 * i + 10, r->text + used, len);
    used += len;
  }
  return used + r->text[8];
}

char LICENSE[] SEC("license") = "GPL";
