// For size, a loop under `#pragma unroll` stays a loop in a program that only a
// kernel with loops would load anyway. So does a long fill.
//
// DEFINE: %{cc} = clang --target=bpf -Oz -S -o - %s
// RUN: %{cc} -emit-llvm | FileCheck %s
// RUN: %{cc} | FileCheck %s --check-prefix=FILL

char licence[] __attribute__((section("license"))) = "GPL";
static long (*step)(long) = (void *)7;
static long (*other)(long) = (void *)8;

#define INLINE static inline __attribute__((always_inline))
#define PROGRAM(Kind) __attribute__((section(Kind))) long

INLINE long three_steps(long x) {
#pragma unroll
  for (int i = 0; i < 3; i++)
    x = step(x) ^ i;
  return x;
}

INLINE long repeat(long x, int times) {
  for (int i = 0; i < times; i++)
    x = other(x);
  return x;
}

// CHECK-LABEL: @with_a_loop(
// CHECK:       inttoptr (i64 7
// CHECK-NOT:   inttoptr (i64 7
PROGRAM("kprobe/a") with_a_loop(long x) { return three_steps(repeat(x, 50)); }

// CHECK-LABEL:   @without(
// CHECK-COUNT-3: inttoptr (i64 7
PROGRAM("kprobe/b") without(long x) { return three_steps(x); }

// The caller's constant does away with the other loop.
// CHECK-LABEL:   @loses_its_loop(
// CHECK-COUNT-3: inttoptr (i64 7
PROGRAM("kprobe/c") loses_its_loop(long x) { return three_steps(repeat(x, 0)); }

// CHECK-LABEL: @of_a_new_kind(
// CHECK:       inttoptr (i64 7
// CHECK-NOT:   inttoptr (i64 7
PROGRAM("fentry/d") of_a_new_kind(long x) { return three_steps(x); }

static long shared(long x);

// CHECK-LABEL: @shares_with_a_loop(
// CHECK:       call {{.*}} @[[ROLLED:shared[.0-9]*]](
PROGRAM("kprobe/e") shares_with_a_loop(long x) { return shared(repeat(x, 50)); }

// CHECK:       define {{.*}} @[[ROLLED]](
// CHECK:       inttoptr (i64 7
// CHECK-NOT:   inttoptr (i64 7
static __attribute__((noinline)) long shared(long x) { return three_steps(x); }

// CHECK-LABEL: @shares_without(
// CHECK:       call {{.*}} @[[UNROLLED:shared[.0-9]*]](
PROGRAM("kprobe/f") shares_without(long x) { return shared(x); }

long table[16];

// FILL-LABEL: fills_with_a_loop:
// FILL:       [[AGAIN:LBB[0-9_]+]]:
// FILL:       *(u64 *)(r{{[0-9]}} + 0) =
// FILL:       goto {{\.?}}[[AGAIN]]
PROGRAM("kprobe/g") fills_with_a_loop(long x) {
  __builtin_memset(table, 0, sizeof table);
  return repeat(x, 50);
}

// FILL-LABEL: fills_without:
// FILL-NOT:   goto
// FILL:       exit
PROGRAM("kprobe/h") fills_without(long x) {
  __builtin_memset(table, 0, sizeof table);
  return x;
}

// CHECK:         define {{.*}} @[[UNROLLED]](
// CHECK-COUNT-3: inttoptr (i64 7
