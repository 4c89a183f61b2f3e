// A helper is not asked again what it has just answered.
//
// RUN: clang --target=bpf -O2 -g -S -o - %s | FileCheck %s
// RUN: clang --target=bpf -O2 -g -S -o - %s -mllvm -bpf-keep-probe-reads \
// RUN:   | FileCheck %s --check-prefix=KEPT
// RUN: %bpf-cc -Werror %s | kernel-run --from 6.12 --returns 1
// RUN: %bpf-cc -Werror -mcpu=v2 -mllvm -bpf-min-kernel=6.2 %s \
// RUN:   | kernel-run --from 6.12 --returns 1

#include <linux/bpf.h>
#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "GPL";

struct task_struct {
  int pid, tgid;
  unsigned flags;
  struct task_struct *group_leader, *real_parent;
} __attribute__((preserve_access_index));

struct task_struct___old {
  struct task_struct *leader_of_group;
} __attribute__((preserve_access_index));

static __always_inline struct task_struct *current(void) {
  return (void *)bpf_get_current_task();
}

long sink[4];

// CHECK-LABEL: shared_link:
// CHECK-COUNT-3: call 113
// CHECK-NOT: call 113
// KEPT-LABEL: shared_link:
// KEPT-COUNT-4: call 113
// KEPT-LABEL: shared_choice:
SEC("tc") int shared_link(void *ctx) {
  sink[0] = BPF_CORE_READ(current(), group_leader, pid);
  sink[1] = BPF_CORE_READ(current(), group_leader, tgid);
  return sink[0] && sink[0] == sink[1];
}

static __always_inline struct task_struct *leader(struct task_struct *task) {
  struct task_struct___old *old = (void *)task;
  if (bpf_core_field_exists(old->leader_of_group))
    return BPF_CORE_READ(old, leader_of_group);
  return BPF_CORE_READ(task, group_leader);
}

// CHECK-LABEL: shared_choice:
// CHECK-COUNT-3: call 113
// CHECK-NOT: call 113
SEC("tc") int shared_choice(void *ctx) {
  struct task_struct *first = leader(current());
  sink[0] = BPF_CORE_READ(first, pid);
  struct task_struct *second = leader(current());
  sink[1] = BPF_CORE_READ(second, tgid);
  return sink[0] && sink[0] == sink[1];
}

// CHECK-LABEL: unused_read:
// CHECK-NOT: call 113
SEC("tc") int unused_read(void *ctx) {
  (void)BPF_CORE_READ(current(), group_leader, pid);
  return 1;
}

// CHECK-LABEL: one_query:
// CHECK: call 14
// CHECK-NOT: call 14
SEC("tc") int one_query(void *ctx) {
  sink[0] = bpf_get_current_pid_tgid() >> 32;
  sink[1] = (__u32)bpf_get_current_pid_tgid();
  return sink[0] == BPF_CORE_READ(current(), tgid) &&
         sink[1] == BPF_CORE_READ(current(), pid);
}

#define MAP(name, kind)                                                        \
  struct {                                                                     \
    __uint(type, kind);                                                        \
    __uint(max_entries, 2);                                                    \
    __type(key, __u32);                                                        \
    __type(value, long);                                                       \
  } name SEC(".maps")
MAP(array, BPF_MAP_TYPE_PERCPU_ARRAY);
MAP(table, BPF_MAP_TYPE_HASH);

static __always_inline long *entry(void *map, __u32 key) {
  return bpf_map_lookup_elem(map, &key);
}

// CHECK-LABEL: one_lookup:
// CHECK-COUNT-2: call 1{{$}}
// CHECK-NOT: call 1{{$}}
SEC("tc") int one_lookup(void *ctx) {
  long *first = entry(&array, 0), *other = entry(&array, 1);
  if (!first || !other)
    return 0;
  *first = 5;
  *other = 6;
  long *again = entry(&array, 0);
  return again && *again == 5;
}

// CHECK-LABEL: deleted_entry:
SEC("tc") int deleted_entry(void *ctx) {
  __u32 key = 0;
  bpf_map_update_elem(&table, &key, sink, BPF_ANY);
  if (!entry(&table, 0))
    return 0;
  bpf_map_delete_elem(&table, &key);
  return !entry(&table, 0);
}

// The program may watch for a change.
// CHECK-LABEL: counted_again:
// CHECK-COUNT-6: call 113
SEC("tc") int counted_again(void *ctx) {
  sink[0] = BPF_CORE_READ(current(), group_leader, pid);
  unsigned before = BPF_CORE_READ(current(), flags);
  sink[1] = BPF_CORE_READ(current(), group_leader, tgid);
  return BPF_CORE_READ(current(), flags) == before;
}

// CHECK-LABEL: counted_with_xor:
// CHECK-COUNT-6: call 113
SEC("tc") int counted_with_xor(void *ctx) {
  sink[0] = BPF_CORE_READ(current(), group_leader, pid);
  unsigned before = BPF_CORE_READ(current(), pid) * 2;
  sink[1] = BPF_CORE_READ(current(), group_leader, tgid);
  return !((before & 1 << 31) | (before ^ BPF_CORE_READ(current(), pid) * 2));
}

// CHECK-LABEL: counted_by_difference:
// CHECK-COUNT-6: call 113
SEC("tc") int counted_by_difference(void *ctx) {
  sink[0] = BPF_CORE_READ(current(), group_leader, pid);
  unsigned before = BPF_CORE_READ(current(), pid);
  sink[1] = BPF_CORE_READ(current(), group_leader, tgid);
  return !((before & 1 << 31) | (BPF_CORE_READ(current(), pid) - before));
}

// CHECK-LABEL: after_barrier:
// CHECK-COUNT-4: call 113
SEC("tc") int after_barrier(void *ctx) {
  sink[0] = BPF_CORE_READ(current(), group_leader, pid);
  barrier();
  sink[1] = BPF_CORE_READ(current(), group_leader, tgid);
  return sink[0] == sink[1];
}

struct list_head {
  struct list_head *next, *prev;
} __attribute__((preserve_access_index));

// CHECK-LABEL: own_memory:
struct list_head nodes[3];
struct list_head *volatile head;

static __always_inline int follow(struct list_head *start) {
  nodes[1].prev = (void *)1;
  nodes[2].prev = (void *)2;
  nodes[0].next = &nodes[1];
  long first = (long)BPF_CORE_READ(start, next, prev);
  nodes[0].next = &nodes[2];
  return first == 1 && (long)BPF_CORE_READ(start, next, prev) == 2;
}

SEC("tc") int own_memory(void *ctx) { return follow(nodes); }

SEC("tc") int own_memory_by_number(void *ctx) {
  head = nodes;
  return follow(head);
}

struct list_head *volatile second, *volatile third;

__noinline int link_nodes(void) {
  head = nodes;
  second = &nodes[1];
  third = &nodes[2];
  nodes[1].prev = (void *)1;
  nodes[2].prev = (void *)2;
  return 0;
}

SEC("tc") int own_memory_from_callee(void *ctx) {
  link_nodes();
  struct list_head *start = head;
  *(void *volatile *)nodes = second;
  long first = (long)BPF_CORE_READ(start, next, prev);
  *(void *volatile *)nodes = third;
  return first == 1 && (long)BPF_CORE_READ(start, next, prev) == 2;
}
