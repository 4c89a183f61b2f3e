// Variables, functions and the sections that list them.
// RUN: %bpf-cc %s | btf-graph dump > %t
// RUN: FileCheck %s --match-full-lines --implicit-check-not=unused < %t
// RUN: %bpf-cc -O0 %s | btf-graph dump | FileCheck %s --check-prefix=FUNCTIONS

#define SEC(name) __attribute__((section(name)))

int zero;
__attribute__((weak)) int overridable = 1;
const volatile short setting = 2;
extern int LINUX_KERNEL_VERSION SEC(".kconfig");
extern const void runqueues SEC(".ksyms") __attribute__((weak));
extern int linked, unused_variable;
// CHECK-DAG: var zero: int global
// CHECK-DAG: var overridable: int global
// CHECK-DAG: var add.calls: int static
// CHECK-DAG: var linked: int extern
// CHECK-DAG: var runqueues: const void extern
// CHECK-DAG: datasec .bss {zero size=4, add.calls size=4}
// CHECK-DAG: datasec .data {overridable size=4, table size=8}
// CHECK-DAG: datasec .rodata {setting size=2}
// CHECK-DAG: datasec .kconfig {LINUX_KERNEL_VERSION size=4}
// CHECK-DAG: datasec .ksyms {kfunc size=0, runqueues size=1}

extern int kfunc(long key) SEC(".ksyms");
extern void in_table(void), unused_function(void);
extern int source_name(void) asm("symbol_name");
void (*table[])(void) = {in_table};
// CHECK-DAG: func kfunc(long) -> int extern
// CHECK-DAG: func in_table() -> void extern
// CHECK-DAG: func symbol_name() -> int extern

// The prototype is the source's, whatever the optimizer drops.
static __attribute__((noinline)) int add(int step, int ignored) {
  static int calls;
  return calls += step;
}
// CHECK-DAG: func add(step: int, ignored: int) -> int static
// FUNCTIONS: func add(step: int, ignored: int) -> int static

int prog(void *ctx) {
  return add(linked, 0) + kfunc((long)&runqueues) + LINUX_KERNEL_VERSION +
         source_name();
}
// CHECK-DAG: func prog(ctx: *void) -> int global
// FUNCTIONS: func prog(ctx: *void) -> int global
