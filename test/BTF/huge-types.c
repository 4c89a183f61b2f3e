// BTF counts members and enumerators in 16 bits. The rest are left out.
// RUN: %bpf-cc %s > %t.o
// RUN: btf-graph dump %t.o | FileCheck %s
// RUN: kernel-run %t.o --returns 65536
// RUN: not %bpf-cc -DRELOCATE %s 2>&1 >/dev/null | FileCheck %s --check-prefix=ERROR

// CHECK: enum code size=4 {a00000000 = 0, {{.*}}, a33333332 = 65534}
// CHECK: struct wide size=65537 {a00000000: char @0, {{.*}}, a33333332: char @524272}

#define X1(p) p##0, p##1, p##2, p##3
#define X2(p) X1(p##0), X1(p##1), X1(p##2), X1(p##3)
#define X3(p) X2(p##0), X2(p##1), X2(p##2), X2(p##3)
#define X4(p) X3(p##0), X3(p##1), X3(p##2), X3(p##3)
#define X5(p) X4(p##0), X4(p##1), X4(p##2), X4(p##3)
#define X6(p) X5(p##0), X5(p##1), X5(p##2), X5(p##3)
#define X7(p) X6(p##0), X6(p##1), X6(p##2), X6(p##3)
#define X8(p) X7(p##0), X7(p##1), X7(p##2), X7(p##3)

enum code { X8(a), LAST } code = LAST;
struct wide {
  char X8(a), last;
} *wide;

__attribute__((section("xdp"))) int prog(void *ctx) {
#ifdef RELOCATE
  return __builtin_preserve_field_info(wide->last, 0);
  // ERROR: huge-types.c:{{[0-9]+}}:{{[0-9]+}}: {{.*}}cannot relocate this access
#endif
  return code;
}
