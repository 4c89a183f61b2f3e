// A hidden function may get an arena's pointer from another file. The kernel
// narrows an addition that sees one, so that may not stand for another.
//
// RUN: clang --target=bpf -O2 -mcpu=v3 -S -o - %s | FileCheck %s

// CHECK-COUNT-2: += 8

unsigned long large;
union {
  char *pointer;
  unsigned long number;
} slot;

__attribute__((visibility("hidden"))) void step(char *p, int is_pointer) {
  if (is_pointer) {
    *p = 1;
    slot.pointer = p + 8;
  } else {
    slot.number = large + 8;
  }
}
