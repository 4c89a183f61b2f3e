// A helper is told to write more than the stack buffer holds.
//
// RUN: %warns
// RUN: %rejected
#define __TARGET_ARCH_x86
#include <linux/bpf.h>
#include <linux/ptrace.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

#define PATH_LEN 256

SEC("kprobe/do_sys_openat2")
int BPF_KPROBE(on_open, int dfd, const char *name) {
  char path[64];

  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'path' has no room on the stack for bpf_probe_read_user_str()'s write of 256 bytes
  if (bpf_probe_read_user_str(path, PATH_LEN, name) < 0)
    return 0;
  bpf_printk("open %s", path);
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
