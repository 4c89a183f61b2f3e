// What Clang 23 passes on the stack, or returns in two registers, goes through a
// block, since no kernel takes those of a global function. Each program returns
// 1 if its result is right.
//
// RUN: %bpf-cc %s -o %t.o 2>&1 | count 0
// RUN: btf-graph dump %t.o | FileCheck %s
// RUN: kernel-run %t.o --returns 1 --from 5.12
// RUN: %bpf-cc -O0 %s | kernel-run --returns 1 --from 5.12
//
// Also across files.
// RUN: %bpf-cc -DONLY_FUNCTIONS %s > %t.functions.o
// RUN: %bpf-cc -DONLY_PROGRAMS %s > %t.programs.o
// RUN: bpftool gen object %t.linked.o %t.functions.o %t.programs.o
// RUN: kernel-run %t.linked.o --returns 1 --from 5.12

// CHECK-DAG: func weigh(ctx: *struct xdp_md, a: long, b: long, c: long, __block5: *[32]unsigned char) -> long global
// CHECK-DAG: func widen(high: long, low: long, __block3: *[16]unsigned char) -> unsigned int global

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct pair {
  long first, second;
};
struct box {
  int width, height, depth;
};
struct quad {
  long values[4];
};

long weigh(struct xdp_md *ctx, long a, long b, long c, long d, int e,
           signed char f, long g);
long straddle(long a, long b, long c, long d, struct pair last);
__int128 widen(long high, long low);
struct box grow(long a, long b, long c, long d, int by, struct box old);
struct quad gather(long a, long b, long c, long d, long e);

#ifndef ONLY_PROGRAMS
__noinline long weigh(struct xdp_md *ctx, long a, long b, long c, long d, int e,
                      signed char f, long g) {
  return (ctx->rx_queue_index == 0) + a + 2 * b + 3 * c + 4 * d + 5 * e +
         6 * f + 7 * g;
}

__noinline long straddle(long a, long b, long c, long d, struct pair last) {
  return a + b + c + d + 100 * last.first + 1000 * last.second;
}

__noinline __int128 widen(long high, long low) {
  return (__int128)high << 64 | (unsigned long)low;
}

__noinline struct box grow(long a, long b, long c, long d, int by,
                           struct box old) {
  return (struct box){old.width + a + b, old.height + c + d, old.depth * by};
}

__noinline struct quad gather(long a, long b, long c, long d, long e) {
  return (struct quad){{a + b, c, d, e}};
}
#endif

#ifndef ONLY_FUNCTIONS
volatile long one = 1;

SEC("xdp") int eight_arguments(struct xdp_md *ctx) {
  return weigh(ctx, one, 2, 3, one + 3, -5 * one, -6 * one, 7) == 19;
}

SEC("xdp") int split_struct(struct xdp_md *ctx) {
  return straddle(one, 2, 3, 4, (struct pair){one + 4, 6}) == 6510;
}

SEC("xdp") int wide_result(struct xdp_md *ctx) {
  __int128 both = widen(one + 2, -one);
  return (long)(both >> 64) == 3 && (long)both == -1;
}

SEC("xdp") int small_struct_result(struct xdp_md *ctx) {
  struct box grown = grow(one, 2, 3, 4, 5, (struct box){10, 20 * one, 30});
  return grown.width == 13 && grown.height == 27 && grown.depth == 150;
}

SEC("xdp") int large_struct_result(struct xdp_md *ctx) {
  struct quad all = gather(one, 2, 4, 5, one + 5);
  return all.values[0] == 3 && all.values[2] == 5 && all.values[3] == 6;
}
#endif
