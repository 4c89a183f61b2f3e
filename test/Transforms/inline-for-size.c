// Each program is loaded with its own copy of the functions that it calls. So
// -Oz inlines one that each program calls once, and keeps one that is repeated.
//
// RUN: %bpf-cc -Oz -S -emit-llvm %s | FileCheck %s --implicit-check-not=@once

volatile unsigned level, counts[8][8];

#define COUNT(index)                                                           \
  if (level < 8)                                                               \
    counts[level][index]++;                                                    \
  else                                                                         \
    counts[7][7]++

static void once(unsigned index) { COUNT(index); }
static void repeated(unsigned index) { COUNT(index); }

// CHECK-LABEL: define {{.*}} @first(
// CHECK-COUNT-2: call {{.*}} @repeated(
__attribute__((section("tc"))) int first(void) {
  once(1);
  repeated(2);
  repeated(3);
  return 0;
}

// CHECK-LABEL: define {{.*}} @second(
__attribute__((section("tc"))) int second(void) {
  once(4);
  return 0;
}

// libbpf could not link a call of another program.
// CHECK-LABEL: define {{.*}} @third(
// CHECK-NOT: call {{.*}} @second(
// CHECK: ret
__attribute__((section("tc"))) int third(void) { return second() + 1; }
