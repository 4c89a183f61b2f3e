// A global function takes and returns structs, and BTF says how. Each program
// returns 1 if its result is right.
//
// RUN: %bpf-cc %s > %t.o
// RUN: btf-graph dump %t.o | FileCheck %s
// RUN: kernel-run %t.o --returns 1 --program small
// RUN: kernel-run %t.o --returns 1 --from 5.12
// RUN: %bpf-cc -O0 %s | kernel-run --returns 1 --from 5.12
//
// Also across files.
// RUN: %bpf-cc -DONLY_FUNCTIONS %s > %t.functions.o
// RUN: %bpf-cc -DONLY_PROGRAMS %s > %t.programs.o
// RUN: bpftool gen object %t.linked.o %t.functions.o %t.programs.o
// RUN: kernel-run %t.linked.o --returns 1 --from 5.12

// CHECK-DAG: func swap(ctx: *struct xdp_md, ports: unsigned int) -> unsigned int global
// CHECK-DAG: func grey(level: int) -> unsigned int global
// CHECK-DAG: func spread(__result: *struct triple, base: long) -> unsigned int global

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct ports {
  __u16 from, to;
};
struct colour {
  __u8 red, green, blue;
};
struct triple {
  long values[3];
};

struct ports swap(struct xdp_md *ctx, struct ports ports);
struct colour grey(int level);
struct triple spread(long base);

#ifndef ONLY_PROGRAMS
__noinline struct ports swap(struct xdp_md *ctx, struct ports ports) {
  return (struct ports){ports.to, ports.from + (ctx->rx_queue_index > 999)};
}
__noinline struct colour grey(int level) {
  return (struct colour){level, level + 1, level + 2};
}
__noinline struct triple spread(long base) {
  return (struct triple){{base, base * 2, base * 3}};
}
#endif

#ifndef ONLY_FUNCTIONS
int five = 5;

SEC("xdp") int small(struct xdp_md *ctx) {
  struct ports ports = swap(ctx, (struct ports){five, 80});
  return ports.from == 80 && ports.to == 5 && grey(five).blue == 7;
}

SEC("xdp") int large(struct xdp_md *ctx) {
  return spread(five).values[2] == 15;
}

char LICENSE[] SEC("license") = "GPL";
#endif
