// Two fields of a caller's are stored in their order if the second publishes
// the first.
//
// RUN: clang --target=bpf -O2 -mcpu=v4 -S -o - %s | FileCheck %s

// CHECK: publish:
// CHECK: *(u32 *)(r1 + 0) =
// CHECK: store_release

struct box {
  int value, ready;
};
__attribute__((aligned(8))) struct box shared;

static __attribute__((noinline)) void publish(struct box *box) {
  box->value = 42;
  __atomic_store_n(&box->ready, 1, __ATOMIC_RELEASE);
}

int both(void) {
  struct box own;
  publish(&shared);
  publish(&own);
  return own.value;
}
