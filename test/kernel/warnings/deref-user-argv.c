// The user's argv is indexed directly.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct execve_args {
  __u64 common;
  int nr;
  const char *file;
  const char **argv;
};

SEC("tracepoint/syscalls/sys_enter_execve")
int show_args(struct execve_args *ctx) {
  char arg[48];

  for (int i = 0; i < 4; i++) {
    // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'ctx' is a number, not a pointer that can be followed
    if (bpf_probe_read_user_str(arg, sizeof(arg), ctx->argv[i]) < 0)
      break;
    bpf_printk("argv[%d] = %s", i, arg);
  }
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
