// Assembly that jumps. Each program returns 13.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 13
// RUN: %bpf-cc -Os -mcpu=v2 %s | kernel-run --from 6.1 --returns 13

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

volatile __u64 ten = 10, cells[4], sink;

#define BUSY()                                                                 \
  bpf_ktime_get_ns();                                                          \
  cells[0] = a, cells[1] = b, cells[2] = c, cells[3] = d

// The output is spilled, on the way that jumps too.
SEC("xdp") int output(void *ctx) {
  __u64 x = ten, a = cells[0], b = cells[1], c = cells[2], d = cells[3];
  bpf_ktime_get_ns();
  asm goto("%0 += 3; if %0 > 5 goto %l[large]" : "+r"(x) : : : large);
  sink = 1;
large:
  BUSY();
  BUSY();
  BUSY();
  return x;
}

// A narrow output takes one more copy.
SEC("xdp") int narrow_output(void *ctx) {
  __u32 x = ten;
  bpf_ktime_get_ns();
  sink = x;
  asm goto("%0 += 3; if %0 > 5 goto %l[large]" : "+r"(x) : : : large);
  sink = 1;
large:
  bpf_ktime_get_ns();
  return x;
}

#define FOUR(X, n) X(n##0) X(n##1) X(n##2) X(n##3)
#define MANY(X)                                                                \
  FOUR(X, 1)                                                                   \
  FOUR(X, 2)                                                                   \
  FOUR(X, 3) FOUR(X, 4) FOUR(X, 5) FOUR(X, 6) FOUR(X, 7) FOUR(X, 8) FOUR(X, 9)
#define LOAD(i) __u64 value##i = from[i];
#define STORE(i) to[i] = value##i;
__u64 from[100] = {[61] = 13}, to[100];

// No load may be repeated behind it to save stack.
SEC("xdp") int clobber(void *ctx) {
  MANY(LOAD)
  asm goto("*(u64 *)(%0 + 0) = %1; if %1 == 0 goto %l[zero]"
           :
           : "r"(&from[61]), "r"(7UL)
           : "memory"
           : zero);
  MANY(STORE)
  return *(volatile __u64 *)&to[61];
zero:
  return 0;
}

// These two functions are copied, and each copy needs a label of its own.
static const char *const names[] = {"\5", "\3", "icmp"};

static __noinline long add_letter(__u32 i, int *sum) {
  asm volatile("if %0 < 9 goto known; %0 = 0; known:" : "+r"(i));
  *sum += names[i][0];
  return 0;
}

SEC("xdp") int called_and_called_back(struct xdp_md *ctx) {
  int sum = 0;
  add_letter(ten, &sum);
  bpf_loop(2, add_letter, &sum, 0);
  return sum;
}

int zeros[16];

static __noinline int add_zeros(int sum) {
  asm volatile("if %0 < 20 goto small; %0 = 0; small:" : "+r"(sum));
#pragma unroll
  for (int i = 0; i < 16; i++)
    sum += bpf_get_prandom_u32() & zeros[i];
  return sum;
}

SEC("xdp") int without_loop(void *ctx) { return add_zeros(ten) + 3; }

SEC("xdp") int with_loop(void *ctx) {
  int sum = add_zeros(ten + 3);
#pragma nounroll
  for (int i = 0; i < 100; i++)
    sum += bpf_get_prandom_u32() & zeros[0];
  return sum;
}

char LICENSE[] SEC("license") = "GPL";
