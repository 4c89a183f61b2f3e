// Arms that copy different constants to one place end in the same stores.
// Sharing all of those would keep every constant live at once, on the stack.
//
// RUN: clang --target=bpf -O2 -mcpu=v3 -S -o - %s | FileCheck %s

// CHECK-NOT: r10

#define TEN(text) text text text text text text text text text text
static const char first[] = TEN("abcdefg"), second[] = TEN("1234567");

void describe(char *out, int which) {
  if (which)
    __builtin_memcpy(out, first, sizeof(first));
  else
    __builtin_memcpy(out, second, sizeof(second));
}
