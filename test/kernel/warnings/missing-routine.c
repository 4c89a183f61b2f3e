// The program calls strtok, which nothing supplies.
//
// RUN: %warns
// RUN: not kernel-run --kernel 6.12 %t.o
#define __TARGET_ARCH_x86
#include <linux/bpf.h>
#include <linux/ptrace.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

char *strtok(char *text, const char *separators);

SEC("kprobe/do_sys_openat2")
int BPF_KPROBE(on_open, int dfd, const char *name) {
  char path[128];

  if (bpf_probe_read_user_str(path, sizeof(path), name) < 0)
    return 0;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: nothing defines the function 'strtok'
  if (strtok(path, "."))
    bpf_printk("config %s", path);
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
