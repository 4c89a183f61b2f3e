// A cursor is checked against a length; both live in a map value.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 1011
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct parser {
  __u32 pos, len;
  char buf[64];
};
struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct parser);
} scratch SEC(".maps");

static __noinline int next(struct parser *p) {
  return p->pos < p->len ? p->buf[p->pos++] : -1;
}

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u32 zero = 0;
  struct parser *p = bpf_map_lookup_elem(&scratch, &zero);
  if (!p || bpf_xdp_load_bytes(ctx, 10, p->buf, 32))
    return 0;
  p->pos = 0;
  p->len = 32;
  int first = next(p);
  return first * 100 + next(p);
}

char LICENSE[] SEC("license") = "GPL";
