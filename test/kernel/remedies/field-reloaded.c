// Checks a cursor in a map value, stores a byte through it, and uses the cursor again.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 6.1 --returns 40
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct log {
  __u32 pos;
  __u8 text[60];
};
struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct log);
} logs SEC(".maps");

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u32 zero = 0;
  struct log *l = bpf_map_lookup_elem(&logs, &zero);
  if (!l || l->pos > sizeof(l->text) - 9)
    return 0;
  bpf_xdp_load_bytes(ctx, 30, &l->text[l->pos], 8);
  l->text[l->pos + 8] = ';';
  l->pos += 9;
  return l->pos + l->text[1];
}

char LICENSE[] SEC("license") = "GPL";
