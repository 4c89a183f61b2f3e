// A loop follows parent pointers with no limit on the depth.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

struct task_struct {
  int pid;
  struct task_struct *real_parent;
} __attribute__((preserve_access_index));

SEC("lsm/task_alloc")
int BPF_PROG(ancestors, struct task_struct *task) {
  struct task_struct *t = task;

  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: this loop can come round with nothing changed
  while (t->pid > 1) {
    bpf_printk("ancestor %d", t->pid);
    t = t->real_parent;
  }
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
