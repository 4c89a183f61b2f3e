// A 280-byte struct is filled only after a global function with a 280-byte buffer has returned.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 6.1 --returns 60
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct state {
  __u8 key[280];
};
struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 4);
  __type(key, __u32);
  __type(value, struct state);
} states SEC(".maps");

__noinline int derive(struct xdp_md *ctx) {
  __u8 work[280] = {};
  bpf_xdp_load_bytes(ctx, 0, work + 100, 64);
  return work[110] + work[150];
}

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u32 id = derive(ctx);
  struct state s = {};
  s.key[0] = id;
  bpf_map_update_elem(&states, &id, &s, BPF_ANY);
  return id;
}

char LICENSE[] SEC("license") = "GPL";
