// The integer from bpf_get_current_task is dereferenced as a pointer.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct task_struct {
  int tgid;
  struct task_struct *real_parent;
} __attribute__((preserve_access_index));

static __always_inline int parent_pid(void) {
  struct task_struct *task = (void *)bpf_get_current_task();

  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'task' is a number, not a pointer that can be followed
  return task->real_parent->tgid;
}

SEC("tracepoint/sched/sched_process_exec")
int on_exec(void *ctx) {
  bpf_printk("child of %d", parent_pid());
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
