// A signed length is capped from above only.
//
// RUN: %warns
// RUN: %rejected
#define __TARGET_ARCH_x86
#include <linux/bpf.h>
#include <linux/ptrace.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

char captured[256];

SEC("uprobe")
int BPF_KPROBE(on_send, void *conn, const void *buf, int len) {
  if (len > 256)
    len = 256;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'len' is the size for bpf_probe_read_user(), and can be 0 to 4294967295
  if (bpf_probe_read_user(captured, len, buf))
    return 0;
  bpf_printk("captured %d bytes", len);
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
