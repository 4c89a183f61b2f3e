// Clears a 4 KB map value.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 7

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct event {
  __u64 id;
  char text[4088];
};
struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct event);
} scratch SEC(".maps");

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u32 key = 0;
  struct event *e = bpf_map_lookup_elem(&scratch, &key);
  if (!e)
    return 1;
  e->text[4000] = 5;
  bpf_get_prandom_u32();
  __builtin_memset(e, 0, sizeof(*e));
  bpf_get_prandom_u32();
  return e->text[4000] + 7;
}

char LICENSE[] SEC("license") = "GPL";
