// A program is loaded with its own copy of what it calls, so its only call is
// inlined. A tail call stays in its function, to whose caller it comes back.
//
// RUN: clang --target=bpf -O2 -o - -S -emit-llvm %s | FileCheck %s --implicit-check-not=@report

static long (*const output)(long) = (void *)7;
static long (*const tail_call)(void *, void *, int) = (void *)12;

#define FIVE(x) x, x, x, x, x
#define WORK(kind) FIVE(FIVE(output(output(output(kind)))))

static void report(long kind) { WORK(kind); }

static void pass_on(void *ctx, long kind) {
  WORK(kind);
  tail_call(ctx, ctx, 0);
}

#define PROGRAM(name, call)                                                    \
  __attribute__((section("tc"))) int name(void *ctx) {                         \
    call;                                                                      \
    return 0;                                                                  \
  }

PROGRAM(first, report(1))
PROGRAM(second, report(2))
// CHECK-COUNT-2: call {{.*}} @pass_on(
PROGRAM(third, pass_on(ctx, 3))
PROGRAM(fourth, pass_on(ctx, 4))
