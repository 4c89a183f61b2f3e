// A pointer from a map may lead to the program's own memory, which changes
// between two reads. Each variant has one way for the address to get there.
//
// RUN: %bpf-cc -DADDRESS='own ? (void *)&head : spare.next' %s | kernel-run --returns 12
// RUN: %bpf-cc -DADDRESS='find_head()' %s | kernel-run --returns 12
// RUN: %bpf-cc -DADDRESS=given -DPARAMETER='long *given' -DARGUMENT='(void *)&head' %s \
// RUN:   | kernel-run --from 6.1 --returns 12

#include <linux/bpf.h>
#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

#ifndef PARAMETER
#define PARAMETER void
#define ARGUMENT
#endif

char licence[] SEC("license") = "GPL";

struct list_head {
  struct list_head *next, *prev;
} __attribute__((preserve_access_index));

struct {
  void *next, *prev;
} head, spare, nodes[2] = {{(void *)1}, {(void *)2}};
struct list_head *start;
volatile int own = 1;

static __noinline void *find_head(void) { return own ? &head : &spare; }

__noinline int remember(PARAMETER) {
  start = (void *)(ADDRESS);
  return 0;
}

// The compiler cannot tell what this is the address of.
static void *hide(void *address) {
  barrier_var(address);
  return address;
}

SEC("tc") int follow(void *ctx) {
  void *one = hide(&nodes[0]), *two = hide(&nodes[1]);
  remember(ARGUMENT);
  struct list_head *list = start;
  head.next = one;
  long before = (long)BPF_CORE_READ(list, next, next);
  head.next = two;
  return before * 10 + (long)BPF_CORE_READ(list, next, next);
}
