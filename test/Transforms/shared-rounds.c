// For size, a program that may have calls but no loops calls a function for
// each round of a loop under `#pragma unroll`.
//
// RUN: clang --target=bpf -mcpu=v3 -Oz -g -S -emit-llvm -o - %s \
// RUN:   | opt -passes=verify -S | FileCheck %s
// RUN: clang --target=bpf -mcpu=v2 -Oz -S -o - %s \
// RUN:   | FileCheck %s --check-prefix=NONE
// RUN: clang --target=bpf -mcpu=v3 -O2 -S -o - %s \
// RUN:   | FileCheck %s --check-prefix=NONE

// NONE-NOT: .round

static long (*step)(long) = (void *)7;
static long (*fill)(void *, long) = (void *)16;
static long (*tail_call)(void *, void *, int) = (void *)12;
static long *(*lookup)(void *, void *) = (void *)1;

#define PROGRAM __attribute__((section("tc"))) long
#define FOUR(x) x x x x
#define WORK(x) FOUR(FOUR(x = step(x) * 3;))
#define TIMES(count) _Pragma("unroll") for (int i = 0; i < (count); i++)

// No round is told its number, since only the limit asks for it.
// CHECK-LABEL:   @repeats(
// CHECK-COUNT-5: call {{.*}} @repeats.round(ptr {{[^,]*}}){{( #.*)?}}, !dbg
// CHECK-NOT:     call {{.*}} @repeats.round
PROGRAM repeats(long x) {
  TIMES(5) { WORK(x) }
  return x;
}

// CHECK-LABEL: @counts(
// CHECK:       call {{.*}} @counts.round({{.*}} 0)
// CHECK:       br i1
// CHECK:       call {{.*}} @counts.round({{.*}} 1)
// CHECK:       call {{.*}} @counts.round({{.*}} 2)
PROGRAM counts(long x) {
  TIMES(3) {
    WORK(x)
    if (step(i))
      break;
  }
  return x;
}

// CHECK-LABEL:   @short_body(
// CHECK-COUNT-8: inttoptr (i64 7
PROGRAM short_body(long x) {
  TIMES(8) x = step(x);
  return x;
}

// CHECK-LABEL: @beside_a_tail_call(
// CHECK-NOT:   .round
PROGRAM beside_a_tail_call(void *context, long x) {
  TIMES(3) { WORK(x) }
  return tail_call(context, (void *)x, 0);
}

// In memory, nothing would know that it points to a map's value.
// CHECK-LABEL: @carries_a_pointer(
// CHECK-NOT:   .round
PROGRAM carries_a_pointer(long x) {
  long *value = lookup(0, 0);
  TIMES(3) {
    WORK(x)
    *value = x;
    value = lookup(0, value);
  }
  return *value;
}

// An old verifier would not know its bounds in the next round.
// CHECK-LABEL: @carries_an_offset(
// CHECK-NOT:   .round
PROGRAM carries_an_offset(long x) {
  long *value = lookup(0, 0), offset = 0;
  TIMES(3) {
    WORK(x)
    value[offset] = x;
    offset += x & 1;
  }
  return x;
}

// The verifier refuses such a store into the frame of a caller.
// CHECK-LABEL: @stores_an_address(
// CHECK-NOT:   .round
// CHECK:       ret i64
PROGRAM stores_an_address(long x) {
  void *latest;
  TIMES(3) {
    long own = x;
    latest = &own;
    WORK(x)
    fill(&latest, x);
  }
  return x;
}
