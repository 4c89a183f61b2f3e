// What a loader may leave out is named only on the paths that use it.
//
// RUN: clang --target=bpf -O2 -S -o - %s | FileCheck %s

static long (*const helper)(const void *) = (void *)7;
extern const int weak_symbol __attribute__((weak, section(".ksyms")));
long trace[8] __attribute__((section(".data.trace")));

// CHECK-LABEL: kernel_symbol:
// CHECK-NOT: weak_symbol
// CHECK: if
// CHECK: = weak_symbol ll
// CHECK: if
// CHECK: = weak_symbol ll
void kernel_symbol(volatile int *enabled) {
  if (*enabled)
    helper(&weak_symbol);
  if (*enabled)
    helper(&weak_symbol);
}

// CHECK-LABEL: data_section:
// CHECK-NOT: trace
// CHECK: if
// CHECK: = trace ll
void data_section(volatile int *enabled) {
#pragma clang loop unroll(disable)
  for (int i = 0; i < 8; i++) {
    if (!*enabled)
      break;
    trace[i] = i;
  }
}

// CHECK-LABEL: on_every_path:
// CHECK: = trace ll
// CHECK-NOT: trace
// CHECK: .Lfunc_end
void on_every_path(int which) {
  if (which)
    trace[0] = helper(0);
  trace[1] = 1;
}
