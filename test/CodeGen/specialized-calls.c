// The kernel keeps state for each call of some functions, such as the offset of
// a node. Calls with different arguments must stay different instructions.
//
// DEFINE: %{calls} = clang --target=bpf -O2 -S -o - %s
// RUN: %{calls} -DNAME=bpf_list_add | FileCheck %s
// RUN: %{calls} -DNAME=bpf_of_a_later_kernel | FileCheck %s
// RUN: %{calls} -DNAME=bpf_task_release | FileCheck %s --check-prefix=PLAIN
// RUN: %stock-clang --target=bpf -O2 -S -emit-llvm -o - %s -DNAME=bpf_list_add \
// RUN:   | llc | FileCheck %s --check-prefix=LATE

extern int NAME(void *head, void *node) __attribute__((section(".ksyms")));
static long (*const note)(long) = (void *)7;
static void *(*const this_cpu_ptr)(void *) = (void *)154;

// CHECK-LABEL: two_differ:
// CHECK-COUNT-2: call bpf_
// LATE-LABEL: two_differ:
// LATE-COUNT-2: call bpf_
// LATE-LABEL: one_differs:
// PLAIN-LABEL: two_differ:
// PLAIN: call bpf_
// PLAIN-NOT: call bpf_
// PLAIN-LABEL: one_differs:
void two_differ(char *heads, char *item, int which) {
  if (which) {
    note(1);
    NAME(heads, item + 24);
  } else {
    note(2);
    note(3);
    NAME(heads + 16, item);
  }
}

// The optimizer would merge these itself.
// CHECK-LABEL: one_differs:
// CHECK-COUNT-2: call bpf_
void one_differs(void *head, void *first, void *second, int which) {
  if (which)
    NAME(head, first);
  else
    NAME(head, second);
}

// CHECK-LABEL: per_cpu:
// CHECK-COUNT-2: call 154
void *per_cpu(void *variable, void *allocated, int which) {
  if (which)
    return this_cpu_ptr(variable);
  return this_cpu_ptr(allocated);
}
