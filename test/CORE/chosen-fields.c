// Each arm that chooses a field loads it, and no second test follows.
//
// RUN: clang --target=bpf -O2 -g -S -o - %s | FileCheck %s

// CHECK-LABEL: argument:
// CHECK-COUNT-3: {{^[[:space:]]+if }}
// CHECK-NOT: {{^[[:space:]]+if }}

struct pt_regs {
  long dx, si, di;
} __attribute__((preserve_access_index));

__attribute__((section("kprobe"))) long argument(struct pt_regs *regs) {
  static volatile int which;
  switch (which) {
  case 0:
    return regs->di;
  case 1:
    return regs->si;
  case 2:
    return regs->dx;
  }
  return 0;
}
