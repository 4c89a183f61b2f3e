// The last use of a weak function goes late, and its symbol stays.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 2

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

extern int no_such_function(int) __weak __ksym;

struct task_struct {
  int pid;
} __attribute__((preserve_access_index));

SEC("xdp") int unlogged(void *ctx) {
  struct task_struct *task = bpf_get_current_task_btf();
  int pid = no_such_function ? task->pid : 0;
  (void)pid;
  return 2;
}

char LICENSE[] SEC("license") = "GPL";
