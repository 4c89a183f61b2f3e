// RUN: clang --target=bpf -O2 -mcpu=v3 -S -o - %s | FileCheck %s

long table[4];

// CHECK-LABEL: registers:
// CHECK: r[[#]] += 1
// CHECK: w[[#]] += 2
// CHECK: w3 += 3
int registers(int a) {
  asm volatile("%0 += 1" : "+r"(a));
  asm volatile("%0 += 2" : "+w"(a));
  register int named asm("w3") = a;
  asm volatile("%0 += 3" : "+w"(named));
  return named;
}

// CHECK-LABEL: operands:
// CHECK: r0 = table+8 ll
// CHECK: r0 = -5
// CHECK: r0 = *(u64 *)(r1 + 16)
// CHECK: r0 = *(u64 *)(r10 - 8)
void operands(long *p) {
  long local = 1;
  asm volatile("r0 = %0 ll; r0 = %n1" : : "i"(&table[1]), "n"(5) : "r0");
  asm volatile("r0 = *(u64 *)%0" : : "m"(p[2]) : "r0");
  asm volatile("r0 = *(u64 *)%0" : : "m"(local) : "r0");
}

// CHECK-LABEL: frame_pointer:
// CHECK-NOT: *(u64 *)
// CHECK: r0 = r10
long frame_pointer(void) {
  register long fp asm("r10");
  asm volatile("" : "=r"(fp));
  return fp;
}

void work(void);

// CHECK-LABEL: may_gotos:
// CHECK: may_goto {{\.?}}LBB
// CHECK: call work
// CHECK-NOT: may_goto {{\.?}}LBB
// CHECK: exit
void may_gotos(void) {
  asm goto("may_goto %l0" : : : : skip);
  work();
skip:
  asm goto("may_goto %l0" : : : : next);
next:;
}

// CHECK-LABEL: naked:
// CHECK: exit
// CHECK-NOT: {{exit|call}}
// CHECK: .size naked
__attribute__((naked)) void naked(void) { asm("r0 = 0; exit"); }

// A loader finds a map by its own symbol, not by a local alias.
// RUN: clang --target=bpf -O2 -mcpu=v3 -S -emit-llvm -o - %s | llc | FileCheck %s --check-prefix=SYMBOL
// SYMBOL: r0 = table+8 ll
