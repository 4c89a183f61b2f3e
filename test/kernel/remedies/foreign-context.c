// A section whose name begins like "tc" need not hold a classifier. These two
// fields lie where that has the bounds of its packet.
//
// RUN: %bpf-cc -mllvm -bpf-verify=error -DCONTEXT='struct probe' %s > %t.o
// RUN: bpf-run %t.o test | FileCheck %s
// RUN: %bpf-cc -DCONTEXT=void %s > %t.o
// RUN: bpf-run %t.o test | FileCheck %s

// CHECK: test returns 7

struct probe {
  char head[76];
  unsigned next, unacknowledged;
} sample = {.next = 0, .unacknowledged = 0x90000000};

__attribute__((section("tcp_probe"), noinline)) int is_behind(CONTEXT *ctx) {
  struct probe *probe = ctx;
  return probe->unacknowledged + 1000 < probe->next;
}

int test(void) { return 7 + is_behind(&sample); }
