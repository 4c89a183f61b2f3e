// What BTF or the kernel cannot express degrades, and the program still loads.
// RUN: %bpf-cc -std=gnu23 %s > %t.o
// RUN: btf-graph dump %t.o | FileCheck %s
// RUN: kernel-run %t.o --returns 15

struct {
  _Complex float complex;
  typeof(nullptr) null;
} odd;
// CHECK-DAG: var odd: {{.*}} {complex: [8]unsigned char @0, null: *void @64}

enum later;
struct incomplete;
typedef void nothing;
enum later *forward;
nothing (*callback)(struct incomplete);
// CHECK-DAG: enum later size=4 {}
// CHECK-DAG: var callback: *fn([0]unsigned char) -> void

struct __attribute__((packed)) {
  char c;
  float misaligned;
} packed;
// CHECK-DAG: var packed: {{.*}} misaligned: [4]unsigned char @8}

struct {
  enum : long { BIG = 1L << 35 } wide : 40;
} enum_bits;
// CHECK-DAG: var enum_bits: {{.*}} {wide: unsigned long @0:40}

struct far {
  int bits : 3;
  char gap[1 << 21];
  int last;
} *far;
// CHECK-DAG: struct far size=2097160 {gap: [2097152]char @8, last: int @16777248}

struct {
  int rx$bytes, größe;
} names = {1, 2};
int in$global = 4;
static volatile int in$static = 8;
// CHECK-DAG: var names: {{.*}} {rx_24_bytes: int @0, gr_C3__B6__C3__9F_e: int @32}
// CHECK-DAG: var in_24_global: int global

struct {
} empty __attribute__((section(".data")));
char alone[0] __attribute__((section(".data.alone")));
// CHECK-DAG: var empty: struct size=0 {} global
// CHECK-DAG: datasec .data {names size=8, in_24_static size=4}

static __attribute__((noinline)) int sum(int, int x) {
  return x + in$global + in$static;
}
// CHECK-DAG: func sum(__arg1: int, x: int) -> int static

__attribute__((section("xdp"))) int prog(void *) {
  return sum(0, names.rx$bytes + names.größe);
}
