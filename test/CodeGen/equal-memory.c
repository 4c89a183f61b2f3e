// RUN: clang --target=bpfel -O2 -S -o - %s | FileCheck %s

struct address {
  unsigned words[4];
};

// CHECK-LABEL: same_address:
// CHECK-NOT: {{u8|u64|<<=}}
// CHECK-COUNT-8: *(u32 *)
// CHECK-NOT: *(u
// CHECK: exit
int same_address(void) {
  extern struct address first, second;
  return !__builtin_memcmp(&first, &second, sizeof first);
}

// Bytes are compared as they are, and not put together.
// CHECK-LABEL: same_bytes:
// CHECK-NOT: <<=
// CHECK: exit
int same_bytes(char *first, char *second) {
  return !__builtin_memcmp(first, second, 6);
}
