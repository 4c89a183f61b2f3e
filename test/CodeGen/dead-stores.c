// Stores to the stack go if nothing reads them, and only then.
//
// RUN: clang --target=bpf -O2 -mcpu=v4 -S -o - %s -DLINUX \
// RUN:   | FileCheck %s --check-prefixes=CHECK,LINUX
// RUN: clang --target=bpf -O2 -mcpu=v4 -S -o - %s \
// RUN:   | FileCheck %s --check-prefixes=CHECK,OTHER

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#ifdef LINUX
char LICENSE[] SEC("license") = "GPL";
#endif

struct event {
  long first, second, third;
};

// CHECK-LABEL: middle:
// LINUX-COUNT-2: (r10 - {{[0-9]+}}) = 0
// LINUX-NOT: (r10 - {{[0-9]+}}) = 0
// CHECK: call 130
void middle(void *ring) {
  struct event event = {};
  event.second = bpf_ktime_get_ns();
  bpf_ringbuf_output(ring, &event, sizeof(event), 0);
}

// CHECK-LABEL: filled:
// LINUX-NOT: = 77
// OTHER: = 77
// CHECK: call 113
long filled(void *address) {
  long value = 77;
  bpf_probe_read_kernel(&value, sizeof(value), address);
  return value;
}

// CHECK-LABEL: filled_in_part:
// CHECK: = 77
long filled_in_part(void *address) {
  long value = 77;
  bpf_probe_read_kernel(&value, 4, address);
  return value;
}

// CHECK-LABEL: filled_on_one_path:
// CHECK: = 77
long filled_on_one_path(void *address) {
  long value = 77;
  if (address)
    bpf_probe_read_kernel(&value, sizeof(value), address);
  bpf_ringbuf_output(address, &value, sizeof(value), 0);
  return 0;
}

// A string may end early.
// CHECK-LABEL: string:
// CHECK: = 77
long string(void *address) {
  long value = 77;
  bpf_probe_read_kernel_str(&value, sizeof(value), address);
  return value;
}

// CHECK-LABEL: own_source:
// CHECK: = 77
long own_source(void) {
  long value = 77;
  bpf_probe_read_kernel(&value, sizeof(value), &value);
  return value;
}

void keep(long *), read_kept(void);

// CHECK-LABEL: escaped:
// CHECK: call keep
// CHECK: = 77
// CHECK: call read_kept
long escaped(void *address) {
  long value;
  keep(&value);
  value = 77;
  read_kept();
  bpf_probe_read_kernel(&value, sizeof(value), address);
  return value;
}
