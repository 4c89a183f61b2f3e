// A kprobe dereferences its kernel pointer argument directly.
//
// RUN: %warns
// RUN: %rejected
#define __TARGET_ARCH_x86
#include <linux/bpf.h>
#include <linux/ptrace.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_endian.h>
#include <bpf/bpf_tracing.h>

struct sock_common {
  __u16 skc_dport;
} __attribute__((preserve_access_index));
struct sock {
  struct sock_common __sk_common;
} __attribute__((preserve_access_index));

SEC("kprobe/tcp_connect")
int BPF_KPROBE(on_connect, struct sock *sk) {
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'sk' is a number, not a pointer that can be followed
  __u16 port = sk->__sk_common.skc_dport;

  bpf_printk("connect to port %u", bpf_ntohs(port));
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
