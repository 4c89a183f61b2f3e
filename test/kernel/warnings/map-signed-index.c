// A signed descriptor is only checked from above before it indexes an array.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct close_args {
  __u64 common;
  int nr;
  long fd;
};

__u32 closes[256];

SEC("tracepoint/syscalls/sys_enter_close")
int on_close(struct close_args *ctx) {
  int fd = ctx->fd;

  if (fd >= 256)
    return 0;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'fd' is added to a pointer, and can be -8589934592 to 1020
  closes[fd]++;
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
