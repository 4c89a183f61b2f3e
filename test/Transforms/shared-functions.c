// For size, an `always_inline` function that a program repeats stays a function,
// and `#pragma unroll` is ignored, but only where no older kernel is lost.
//
// DEFINE: %{ir} = clang --target=bpf -S -emit-llvm -o - %s
// RUN: %{ir} -Oz | FileCheck %s --check-prefixes=CHECK,SHARED,OLD
// RUN: %{ir} -Os | FileCheck %s --check-prefixes=CHECK,SHARED,OLD
// RUN: %{ir} -Oz -mcpu=v4 | FileCheck %s --check-prefixes=CHECK,SHARED,NEW
// RUN: %{ir} -O2 -mcpu=v4 | FileCheck %s --check-prefix=NONE
// RUN: %{ir} -Oz -mcpu=v2 | FileCheck %s --check-prefix=NONE

// NONE-NOT: @mix

#define INLINE static inline __attribute__((always_inline))
#define PROGRAM __attribute__((section("tc"))) int

static long (*random_number)(long) = (void *)7;
static long (*tail_call)(void *, void *, int) = (void *)12;

#define FOUR(x) x, x, x, x

INLINE long mix(long x) {
  FOUR(FOUR(x = random_number(x) ^ x));
  return x;
}

// CHECK-LABEL: define {{.*}} @repeats(
// SHARED-COUNT-2: call {{.*}} @mix(
PROGRAM repeats(void) { return mix(1) + mix(2); }

// CHECK-LABEL: define {{.*}} @only_once(
// CHECK-NOT: call {{.*}} @mix(
// CHECK: ret
PROGRAM only_once(void) { return mix(3); }

// CHECK-LABEL: define {{.*}} @passes_on(
// OLD-NOT: call {{.*}} @mix(
// NEW-COUNT-2: call {{.*}} @mix(
// CHECK: ret
PROGRAM passes_on(void *ctx) {
  tail_call(ctx, ctx, mix(4) + mix(5));
  return 0;
}

INLINE void leave(void *ctx, long x) {
  FOUR(FOUR(x = random_number(x) ^ x));
  tail_call(ctx, ctx, x);
}

INLINE long with_immediate(long x, const int mask) {
  FOUR(FOUR(x = random_number(x) ^ x));
  asm volatile("%0 &= %1" : "+r"(x) : "i"(mask));
  return x;
}

INLINE long *with_pointer(long *x) {
  FOUR(FOUR(*x = random_number(*x)));
  return *x ? x : x + 1;
}

// CHECK-LABEL: define {{.*}} @needs_callers(
// CHECK-NOT: call {{.*}} @{{leave|with_}}
// CHECK: ret
PROGRAM needs_callers(void *ctx) {
  long a[2] = {}, b[2] = {};
  leave(ctx, with_immediate(*with_pointer(a), 7));
  leave(ctx, with_immediate(*with_pointer(b), 15));
  return 0;
}

// CHECK-LABEL: define {{.*}} @rounds(
// OLD-COUNT-8: call
// NEW: call
// NEW-NOT: call
PROGRAM rounds(void) {
  _Pragma("unroll") for (int i = 0; i < 8; i++) random_number(i);
  return 0;
}

// CHECK-LABEL: define {{.*}} @constant_counter(
// CHECK-COUNT-8: call {{.*}} asm
PROGRAM constant_counter(long x) {
  _Pragma("unroll") for (int i = 0; i < 8;
                         i++) asm volatile("%0 += %1" : "+r"(x) : "i"(i));
  return x;
}
