// A sockops program assigns the congestion window directly.
// The optimizer merges the two stores, which leaves only the switch's line.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("sockops")
int big_window(struct bpf_sock_ops *ops) {
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: sockops programs are not allowed a write of 4 bytes at offset 76 of the context; the kernel
  switch (ops->op) {
  case BPF_SOCK_OPS_TIMEOUT_INIT:
    ops->reply = 10;
    break;
  case BPF_SOCK_OPS_ACTIVE_ESTABLISHED_CB:
    ops->snd_cwnd = 40;
    break;
  }
  return 1;
}

char LICENSE[] SEC("license") = "GPL";
