// Each kind of C type, in both byte orders.
// RUN: %bpf-cc %s > %t.o
// RUN: btf-graph dump %t.o | FileCheck %s --match-full-lines
// RUN: %bpf-cc --target=bpfeb %s | btf-graph dump | FileCheck %s --match-full-lines
// RUN: kernel-run %t.o --returns 2

char c;
_Bool b;
unsigned __int128 wide;
double d;
// CHECK-DAG: int char size=1 bits=8 signed
// CHECK-DAG: int _Bool size=1 bits=8 bool
// CHECK-DAG: int unsigned __int128 size=16 bits=128 unsigned
// CHECK-DAG: float double size=8

typedef long long s64;
enum plain { ONE = 1, TOP = 0xffffffff } plain;
enum __attribute__((packed)) tiny { MINUS = -1 } tiny;
enum fixed : s64 { FAR = -0x100000000 } fixed;
// CHECK-DAG: enum plain size=4 {ONE = 1, TOP = 4294967295}
// CHECK-DAG: enum tiny size=1 signed {MINUS = -1}
// CHECK-DAG: enum64 fixed size=8 signed {FAR = -4294967296}

typedef int vector __attribute__((vector_size(16)));
const volatile short grid[2][3];
int *restrict pointer;
_Atomic int counter;
vector lanes;
int (*callback)(const char *, ...);
// CHECK-DAG: var grid: [2][3]const volatile short global
// CHECK-DAG: var pointer: restrict *int global
// CHECK-DAG: var counter: int global
// CHECK-DAG: typedef vector = [4]int
// CHECK-DAG: var callback: *fn(*const char, ...) -> int global

union opaque;
struct record {
  char low : 3;
  int : 2;
  int high : 9;
  union {
    int a;
    union opaque *b;
  };
  char rest[];
} record;
// CHECK-DAG: struct record size=16 {low: char @0:3, high: int @5:9, _: union size=8 {a: int @0, b: *union opaque @0} @64, rest: [0]char @128}
// CHECK-DAG: fwd union opaque

__attribute__((section("xdp"))) int prog(void *ctx) { return 2; }
