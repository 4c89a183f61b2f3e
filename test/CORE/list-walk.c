// The first element of a list and the later ones share the relocated access,
// though the optimizer has made a choice of their addresses.
//
// RUN: clang --target=bpf -O2 -g -S -o - %s -mllvm -bpf-verify=off | FileCheck %s

struct task_struct {
  int pid;
  struct task_struct *real_parent;
} __attribute__((preserve_access_index));

static long (*report)(long) = (void *)6;

// One load before the loop, and two in it.
// CHECK-COUNT-3: = *(u32 *)
// CHECK-NOT: = *(u32 *)
__attribute__((section("lsm/task_alloc"))) int walk(unsigned long *arguments) {
  struct task_struct *task = (void *)arguments[0];
  while (task->pid > 1) {
    report(task->pid);
    task = task->real_parent;
  }
  return 0;
}
