// Only the IPv4 member of an address union is filled before it is sent.
//
// RUN: %warns
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct peer {
  __u32 port;
  union {
    __u32 v4;
    __u32 v6[4];
  } addr;
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 18);
} peers SEC(".maps");

SEC("cgroup/connect4")
int log_connect(struct bpf_sock_addr *ctx) {
  struct peer p;

  p.port = ctx->user_port;
  p.addr.v4 = ctx->user_ip4;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: the end of 'p.addr' is never set, and is sent to user space
  bpf_ringbuf_output(&peers, &p, sizeof(p), 0);
  return 1;
}

char LICENSE[] SEC("license") = "GPL";
