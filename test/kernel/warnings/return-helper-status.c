// A connect hook returns a helper's status as its verdict.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, __u64);
  __type(value, __u32);
} attempts SEC(".maps");

SEC("cgroup/connect4")
int remember(struct bpf_sock_addr *ctx) {
  __u64 cookie = bpf_get_socket_cookie(ctx);
  __u32 addr = ctx->user_ip4;
  int err = bpf_map_update_elem(&attempts, &cookie, &addr, BPF_ANY);

  if (err)
    // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: note: the program leaves here
    return err;
  return 1;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: the result can be {{[0-9]+}} to 4294967295, but a program in 'cgroup/connect4' must return 0 to 1
}

char LICENSE[] SEC("license") = "GPL";
