// A program under the MIT licence calls the GPL-only bpf_probe_read_kernel.
//
// RUN: %warns
// RUN: %rejected
#define __TARGET_ARCH_x86
#include <linux/bpf.h>
#include <linux/ptrace.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

struct file {
  unsigned int f_flags;
} __attribute__((preserve_access_index));

__u64 appends;

SEC("kprobe/vfs_write")
int BPF_KPROBE(on_write, struct file *file) {
  unsigned int flags = 0;

  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: bpf_probe_read_kernel() is only for programs under the GPL
  bpf_probe_read_kernel(&flags, sizeof(flags), &file->f_flags);
  if (flags & 02000)
    appends++;
  return 0;
}

char LICENSE[] SEC("license") = "MIT";
