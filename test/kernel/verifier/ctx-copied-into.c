// A copy into the context, or a comparison with it, holds its whole offset,
// though an earlier block has computed the address.
//
// RUN: %bpf-cc %s | kernel-run

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __type(key, __u32);
  __type(value, __u32[4]);
  __uint(max_entries, 8);
} backends SEC(".maps");

SEC("cgroup/connect6") int connect6(struct bpf_sock_addr *ctx) {
  __u32 key = ctx->user_ip6[0];
  __u32 *backend = bpf_map_lookup_elem(&backends, &key);
  if (backend)
    __builtin_memcpy(ctx->user_ip6, backend, 16);
  return 1;
}

__u32 blocked[4];

SEC("cgroup/connect6") int compared(struct bpf_sock_addr *ctx) {
  return !ctx->user_ip6[0] || __builtin_memcmp(ctx->user_ip6, blocked, 16);
}

char LICENSE[] SEC("license") = "GPL";
