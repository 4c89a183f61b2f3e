// A choice between two CO-RE values is no load from a choice of addresses.
//
// RUN: %bpf-cc -mcpu=v2 %s > %t.o && bpf-run %t.o | FileCheck %s
// RUN: %bpf-cc -mcpu=v3 %s > %t.o && bpf-run %t.o | FileCheck %s

// CHECK: 48

struct record {
  int first, second;
  long third;
} __attribute__((preserve_access_index));

__attribute__((noinline)) unsigned offset_of(int is_second) {
  struct record *r = 0;
  unsigned second = __builtin_preserve_field_info(r->second, 0),
           third = __builtin_preserve_field_info(r->third, 0);
  return is_second ? second : third;
}

long test_offsets(void) {
  volatile int yes = 1, no = 0;
  return offset_of(yes) * 10 + offset_of(no);
}
