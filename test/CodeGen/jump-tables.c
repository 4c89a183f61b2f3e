// Jump tables need a new kernel and loader, so they must be asked for.
// DEFINE: %{cc} = clang --target=bpf -O2 -S -o - %s
// RUN: %{cc} -mcpu=v4 | FileCheck %s --check-prefix=NONE
// RUN: %{cc} -mcpu=v3 -mllvm -bpf-min-kernel=6.19 | FileCheck %s --check-prefix=NONE
// RUN: %{cc} -mcpu=v4 -mllvm -bpf-min-kernel=6.19 -mllvm -disable-gotox | FileCheck %s --check-prefix=NONE
// RUN: %{cc} -mcpu=v4 -mllvm -bpf-min-kernel=6.19 | FileCheck %s
// RUN: %{cc} -mcpu=v4 -mllvm -bpf-min-jump-table-entries=4 | FileCheck %s
// RUN: difftest compare %s --cpu v4 --cflags='-mllvm -bpf-min-kernel=6.19'
// RUN: difftest compare %s --opt O2
// RUN: %bpf-cc -mcpu=v4 %s | kernel-run --from 6.6 --program program --returns 1100
// RUN: %bpf-cc -mcpu=v4 -mllvm -bpf-min-kernel=6.19 %s > %t.o
// RUN: kernel-run --from 6.19 --program program --returns 1100 %t.o
// RUN: not kernel-run --from 6.19 --libbpf system %t.o | FileCheck %s --check-prefix=OLD-LIBBPF

// OLD-LIBBPF: unloadable: {{.*}} in section '.jumptables'

// NONE-NOT: {{gotox|jumptables}}
// CHECK: = [[TABLE:BPF.JT.[0-9]+.0]] ll
// CHECK: gotox r
// CHECK: .section .jumptables,"",@progbits
// CHECK: .globl [[TABLE]]
// CHECK-COUNT-14: .quad {{\.?}}LBB{{[0-9_]+}}-.text
// CHECK-NEXT: .size [[TABLE]], 112

volatile unsigned cells[16] = {[11] = 100};

static __attribute__((noinline)) unsigned dispatch(unsigned op) {
#define CASE(N)                                                                \
  case N:                                                                      \
    return cells[N] * N;
  switch (op) {
  case 0:
    cells[0] = 9;
    return 1;
    CASE(1);
    CASE(2);
    CASE(3);
    CASE(4);
    CASE(5);
    CASE(6);
    CASE(7);
    CASE(8);
    CASE(9);
    CASE(10);
    CASE(11);
    CASE(12);
    CASE(13);
  }
  return 77;
}

unsigned long long test_each(void) {
  unsigned long long hash = 0;
  for (unsigned op = 0; op != 16; ++op)
    cells[op] = op + 2;
  for (unsigned op = 0; op != 16; ++op)
    hash = hash * 131 + dispatch(op);
  return hash;
}

#ifdef __bpf__
__attribute__((section("xdp"))) int program(void) {
  return dispatch(cells[0] + 11);
}
#endif
