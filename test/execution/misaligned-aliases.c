// To allow a misaligned access says nothing of what it overlaps.
//
// RUN: clang --target=bpf -O2 -mcpu=v3 -c %s -o %t.o \
// RUN:   -Xclang -target-feature -Xclang +allows-misaligned-mem-access
// RUN: bpf-run %t.o | FileCheck %s
// CHECK: test returns 5{{$}}

struct header {
  unsigned length : 16, kind : 8, flags : 8;
} headers[4];
volatile int entry = 0, position = 2, kind = 5;

int test(void) {
  struct header *header = &headers[entry & 3];
  unsigned char *byte = (unsigned char *)headers + (position & 15);
  unsigned char wanted = kind;
  *byte = 77;
  header->kind = wanted;
  return *byte;
}
