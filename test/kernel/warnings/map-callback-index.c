// A bpf_loop callback indexes a short global array with a mask that is too wide.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 ports[48];

struct search {
  __u32 port, found;
};

static long match(__u32 i, struct search *s) {
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'ports[i & 63]' may lie outside the 192 bytes of '.bss': its offset can be 0 to 252, and a read of 4 bytes needs 0 to 188
  if (ports[i & 63] != s->port)
    return 0;
  s->found = 1;
  return 1;
}

SEC("cgroup/connect4")
int allow_ports(struct bpf_sock_addr *ctx) {
  struct search s = {.port = ctx->user_port};

  bpf_loop(64, match, &s, 0);
  return s.found ? 1 : 0;
}

char LICENSE[] SEC("license") = "GPL";
