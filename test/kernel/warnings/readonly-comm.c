// A helper writes into a constant that lives in .rodata.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

const volatile char target_comm[16] = "nginx";
__u64 hits;

SEC("tracepoint/syscalls/sys_enter_accept4")
int on_accept(void *ctx) {
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: '(void *)target_comm' points into '.rodata', which is read-only
  bpf_get_current_comm((void *)target_comm, sizeof(target_comm));
  if (target_comm[0] == 'n')
    hits++;
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
