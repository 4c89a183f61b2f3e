// A string is copied by words wherever the target is aligned for them.
//
// RUN: clang --target=bpf -O2 -S -o - %s | FileCheck %s

struct record {
  int number;
  char text[12];
};

// CHECK-LABEL: aligned:
// CHECK-COUNT-3: *(u32 *)(r1 +
// CHECK-NEXT: exit
void aligned(struct record *r) { __builtin_memcpy(r->text, "hello world", 12); }

// CHECK-LABEL: anywhere:
// CHECK-COUNT-12: *(u8 *)(r1 +
void anywhere(char *text) { __builtin_memcpy(text, "hello world", 12); }
